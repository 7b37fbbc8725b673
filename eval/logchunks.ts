import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { findFailures } from "../src/log/find-failures.js";
import { firstErrorLine, lastErrorLine } from "./baselines.js";

const caseSchema = z.object({
  /** `language/repository/outcome/job.log` */
  id: z.string(),
  /** The marked chunk, as inclusive lines from 1. */
  ranges: z.array(z.tuple([z.number(), z.number()])),
  log: z.string(),
});
type Case = z.infer<typeof caseSchema>;

export function readLogChunks(corpusDirectory: string): Case[] {
  return gunzipSync(readFileSync(join(corpusDirectory, "logchunks.jsonl.gz")))
    .toString()
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => caseSchema.parse(JSON.parse(line)));
}

/** Scores the fallback on LogChunks (Brandt, Panichella, Zaidman and Beller, MSR 2020). */
export function measureLogChunks(corpusDirectory: string): void {
  const cases = readLogChunks(corpusDirectory);
  const missesOf = (causeLine: (log: string) => number) =>
    cases.filter(({ log, ranges }) => {
      const line = causeLine(log);
      return !ranges.some(([first, last]) => first <= line && line <= last);
    });
  const share = (missed: Case[]) => {
    const hits = cases.length - missed.length;
    return `${((100 * hits) / cases.length).toFixed(1)}% (${hits}/${cases.length})`;
  };

  const misses = missesOf((log) => findFailures(log).failures[0]?.cause?.line ?? 0);
  console.table({
    "LogChunks: cause inside the marked chunk": {
      "buildbot-triage": share(misses),
      "first error line": share(missesOf((log) => firstErrorLine(log.split("\n")) + 1)),
      "last error line": share(missesOf((log) => lastErrorLine(log.split("\n")) + 1)),
    },
  });
  printMisses(misses);
}

function printMisses(misses: Case[]): void {
  const jobs = new Map<string, string[]>();
  for (const { id } of misses) {
    const [, repository = id, , job = id] = id.split("/");
    jobs.set(repository, [...(jobs.get(repository) ?? []), job]);
  }
  for (const [repository, missed] of jobs) {
    console.log(`missed ${missed.length} of ${repository}: ${missed.join(" ")}`);
  }
}
