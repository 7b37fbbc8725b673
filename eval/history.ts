import { readFileSync } from "node:fs";
import { z } from "zod";
import { toResult, type Result } from "../src/decide/result.js";
import { openDatabase } from "../src/store/open-database.js";
import { importRecord } from "../src/archive/import-line.js";
import { recordSchema } from "../src/archive/lines.js";
import { firstErrorLine } from "./baselines.js";

const labelledCase = recordSchema.extend({
  id: z.string(),
  log: z.string(),
  incident: z.string(),
  expect: z.object({ cause: z.array(z.string()), tests: z.array(z.string()), blame: z.string() }),
});
export type LabelledCase = z.infer<typeof labelledCase>;

/** The earlier threads that a method offers for a case, best first. */
type Method = (
  current: LabelledCase,
  earlier: LabelledCase[],
) => Pick<Result["similar"][number], "number" | "match">[];

const errorLine = ({ log }: LabelledCase) =>
  log.split("\n")[firstErrorLine(log.split("\n"))]?.trim();
const sameWhen =
  (isSame: (a: LabelledCase, b: LabelledCase) => boolean): Method =>
  (current, earlier) =>
    earlier
      .filter((other) => isSame(current, other))
      .map(({ number }) => ({ number, match: "same" as const }))
      .reverse();

const BASELINES: Record<string, Method> = {
  "exact text": sameWhen((a, b) => errorLine(a) !== undefined && errorLine(a) === errorLine(b)),
  "test name": sameWhen((a, b) => a.expect.tests.some((test) => b.expect.tests.includes(test))),
};

/** In time order. */
export function readLabelledCases(files: string[]): LabelledCase[] {
  return files
    .flatMap((file) => readFileSync(file, "utf8").trim().split("\n"))
    .map((line) => labelledCase.parse(JSON.parse(line)))
    .sort((a, b) => a.createdAt - b.createdAt);
}

/** Replays the cases, each seeing only those before it. */
export async function measureHistory(cases: LabelledCase[]): Promise<void> {
  const db = await openDatabase(":memory:");
  const results = new Map<LabelledCase, Result>();
  for (const labelled of cases) {
    const { decision, report } = await importRecord(
      { db, catalogue: [], publicUrl: null },
      labelled,
      false,
    );
    results.set(labelled, toResult(decision, report));
  }
  await db.destroy();

  const ours = scoreSimilar(cases, (current) => results.get(current)?.similar ?? []);
  const baselines = Object.entries(BASELINES).map(
    ([name, method]) => [name, scoreSimilar(cases, method)] as const,
  );
  const row = (measure: "found" | "falselySame" | "falselyRelated", target: string) => ({
    "buildbot-triage": share(ours[measure]),
    ...Object.fromEntries(baselines.map(([name, score]) => [name, share(score[measure])])),
    target,
  });
  console.log("\nSimilar incidents");
  console.table({
    "an earlier sighting is in the top three": row("found", "80% (aim 95%)"),
    "a first sighting is called same": row("falselySame", "5% at most (aim 0)"),
    "a first sighting is called related": row("falselyRelated", "none set"),
  });
  listCases("not found", ours.found, false);
  listCases("wrongly same", ours.falselySame, true);
  listCases("wrongly related", ours.falselyRelated, true);
  measureVerdicts(cases, (labelled) => results.get(labelled)?.verdict.blame ?? "unclear");
}

type Tally = [LabelledCase, boolean][];

function scoreSimilar(cases: LabelledCase[], method: Method) {
  const score = { found: [] as Tally, falselySame: [] as Tally, falselyRelated: [] as Tally };
  cases.forEach((current, index) => {
    const earlier = cases
      .slice(0, index)
      .filter(({ repo, number }) => repo === current.repo && number !== current.number);
    const sightings = earlier
      .filter(({ incident }) => incident === current.incident)
      .map(({ number }) => number);
    const offered = method(current, earlier);
    if (sightings.length > 0) {
      score.found.push([
        current,
        offered.slice(0, 3).some(({ number }) => sightings.includes(number ?? 0)),
      ]);
      return;
    }
    score.falselySame.push([current, offered.some(({ match }) => match === "same")]);
    score.falselyRelated.push([current, offered.some(({ match }) => match === "related")]);
  });
  return score;
}

function measureVerdicts(cases: LabelledCase[], blameOf: (labelled: LabelledCase) => string): void {
  const pulls = cases.filter(({ type }) => type !== "issue");
  const called = (truth: string, verdict: string): Tally =>
    pulls
      .filter(({ expect }) => expect.blame === truth)
      .map((each) => [each, blameOf(each) === verdict]);
  const cleared = called("this-change", "not-this-change");
  const blamed = called("not-this-change", "this-change");
  const decided = (list: LabelledCase[]): Tally =>
    list.map((each) => [each, blameOf(each) !== "unclear" && blameOf(each) === each.expect.blame]);
  const row = (tally: Tally, target: string) => ({ "buildbot-triage": share(tally), target });

  console.log("\nVerdicts on pull requests");
  console.table({
    "a guilty change is cleared": row(cleared, "never"),
    "an innocent change is blamed": row(blamed, "10% at most (aim 0)"),
    "a right verdict other than unclear": row(decided(pulls), "none set"),
    "the same, where files are named": row(decided(pulls.filter(({ files }) => files)), "none set"),
  });
  listCases("cleared though guilty", cleared, true);
  listCases("blamed though innocent", blamed, true);
}

function share(tally: Tally): string {
  const count = tally.filter(([, holds]) => holds).length;
  return `${((100 * count) / Math.max(1, tally.length)).toFixed(1)}% (${count}/${tally.length})`;
}

function listCases(label: string, tally: Tally, holds: boolean): void {
  for (const [{ id }, value] of tally) if (value === holds) console.log(`  ${label}: ${id}`);
}
