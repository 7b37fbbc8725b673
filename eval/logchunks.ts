import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { LINE_WEIGHTS } from "../src/log/fallback/rank-lines.js";
import { findFailures } from "../src/log/find-failures.js";
import { firstErrorLine, lastErrorLine } from "./baselines.js";
import { withWeights } from "./with-weights.js";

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

/** Scores the reading of whole logs on LogChunks (Brandt, Panichella, Zaidman and Beller, MSR 2020). */
export function measureLogChunks(corpusDirectory: string): void {
  const cases = readLogChunks(corpusDirectory);
  const missesOf = (causeLine: (log: string) => number) =>
    cases.filter((each) => !isInChunk(causeLine(each.log), each));
  const share = (missed: Case[]) => {
    const hits = cases.length - missed.length;
    return `${((100 * hits) / cases.length).toFixed(1)}% (${hits}/${cases.length})`;
  };

  const misses = missesOf(causeLineOf);
  console.table({
    "LogChunks: cause inside the marked chunk": {
      "buildbot-triage": share(misses),
      "first error line": share(missesOf((log) => firstErrorLine(log.split("\n")) + 1)),
      "last error line": share(missesOf((log) => lastErrorLine(log.split("\n")) + 1)),
    },
  });
  printMisses(misses);
  checkFallbackWeights(cases.filter(({ log }) => !findFailures(log).failures[0]?.certain));
}

function causeLineOf(log: string): number {
  return findFailures(log).failures[0]?.cause?.line ?? 0;
}

function isInChunk(line: number, { ranges }: Case): boolean {
  return ranges.some(([first, last]) => first <= line && line <= last);
}

function repositoryOf({ id }: Case): string {
  return id.split("/")[1] ?? id;
}

/**
 * Tries each weight dropped, halved and doubled. Each repository is then scored with the variant
 * that did best on all the others, which shows whether a change helps on logs that it has not seen.
 */
function checkFallbackWeights(cases: Case[]): void {
  const hitsWith = (weights: Partial<typeof LINE_WEIGHTS>) => ({
    name: JSON.stringify(weights),
    hits: withWeights(LINE_WEIGHTS, weights, () =>
      cases.filter((each) => isInChunk(causeLineOf(each.log), each)).map(repositoryOf),
    ),
  });
  const current = hitsWith({});
  const variants = Object.entries(LINE_WEIGHTS).flatMap(([name, weight]) =>
    [0, 0.5, 2].map((factor) => hitsWith({ [name]: weight * factor })),
  );
  const bestWithout = (repository: string | null) => {
    const score = ({ hits }: typeof current) => hits.filter((each) => each !== repository).length;
    return variants.reduce((best, each) => (score(each) > score(best) ? each : best), current);
  };
  const leftOut = [...new Set(cases.map(repositoryOf))].flatMap((repository) =>
    bestWithout(repository).hits.filter((each) => each === repository),
  );
  const best = bestWithout(null);
  console.log(`\nThe fallback, on the ${cases.length} logs in which no parser finds the cause`);
  console.table({
    "the checked-in weights": current.hits.length,
    "the best variant, chosen with the repository left out": leftOut.length,
    [`the best variant on all of them, ${best.name}`]: best.hits.length,
  });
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
