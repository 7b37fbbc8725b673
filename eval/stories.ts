import { readFileSync } from "node:fs";
import { z } from "zod";
import { importFact, importRecord } from "../src/archive/import-line.js";
import { parseLine } from "../src/archive/lines.js";
import { toResult, type Result } from "../src/decide/result.js";
import { openDatabase } from "../src/store/open-database.js";
import { BLAMES, type Blame } from "../src/verdict/evidence.js";

const storySchema = z.object({
  id: z.string(),
  never: z.enum(BLAMES),
  why: z.string(),
  lines: z.array(z.unknown()),
});

/** What the threads of five real LLVM reports show. The labels are model-labelled. */
const SAMPLES: Record<string, { kind: string; allowed: Blame[] } | undefined> = {
  "unreachable-mcresourceinfo": { kind: "crash", allowed: ["this-change"] },
  "assertion-resource-usage": { kind: "crash", allowed: ["this-change", "unclear"] },
  "hsa-signal-destroy": { kind: "runtime-error", allowed: ["this-change", "unclear"] },
  "openmp-timeouts": { kind: "timeout", allowed: ["not-this-change"] },
  "undefined-kmpc-issue": { kind: "link-error", allowed: ["unclear"] },
};

/** Imports each history into an empty database. False if one ends in the verdict that it rules out. */
export async function checkStories(file: string): Promise<boolean> {
  const stories = readLines(file).map((line) => storySchema.parse(JSON.parse(line)));
  const problems: string[] = [];
  for (const { id, never, why, lines } of stories) {
    const blame = (await importAll(lines.map((line) => JSON.stringify(line)))).at(-1)?.verdict
      .blame;
    if (blame === undefined || blame === never) problems.push(`${id} is ${blame}. ${why}`);
  }
  return printOutcome("Histories that end in an allowed verdict", stories.length, problems);
}

/** False if a real report gets another kind or verdict than its thread shows. */
export async function checkSamples(file: string): Promise<boolean> {
  const lines = readLines(file);
  const results = await importAll(lines);
  const problems = lines.flatMap((line, index) => {
    const { id } = z.object({ id: z.string() }).parse(JSON.parse(line));
    const [expected, result] = [SAMPLES[id], results[index]];
    if (!expected || !result) return `${id} has no label`;
    const [kind, { blame }] = [result.failures[0]?.kind, result.verdict];
    const isRight = kind === expected.kind && expected.allowed.includes(blame);
    return isRight ? [] : `${id} is ${kind} and ${blame}`;
  });
  return printOutcome("Real reports with the right kind and verdict", lines.length, problems);
}

async function importAll(lines: string[]): Promise<Result[]> {
  const archive = { db: await openDatabase(":memory:"), catalogue: [], publicUrl: null };
  const results: Result[] = [];
  for (const line of lines.map(parseLine)) {
    if ("fact" in line) {
      await importFact(archive, line);
    } else {
      const { decision, report } = await importRecord(archive, line, false);
      results.push(toResult(decision, report));
    }
  }
  await archive.db.destroy();
  return results;
}

function readLines(file: string): string[] {
  return readFileSync(file, "utf8").trim().split("\n");
}

function printOutcome(title: string, count: number, problems: string[]): boolean {
  console.log(`\n${title}: ${count - problems.length} of ${count}`);
  for (const problem of problems) console.log(`  wrong: ${problem}`);
  return problems.length === 0;
}
