import { z } from "zod";
import { decide } from "../../src/decide/decide.js";
import { explainText, looseReport, NO_FACTS } from "../../src/decide/explain-text.js";
import { readReport } from "../../src/decide/read-report.js";
import { filesOfDiff, UNKNOWN_CHANGE, type ChangedFile } from "../../src/verdict/change.js";
import { WEIGHTS } from "../../src/verdict/rank.js";
import { withWeights } from "../with-weights.js";
import { bm25, both, loadRelease, namesFile, type Answer, type Method } from "./baselines.js";
import { readJsonLines, type Breakage } from "./cases.js";
import { examplesOf, fitWeights } from "./fit-weights.js";
import { forgetTests } from "./forgotten-tests.js";

/** One method's answers on one breakage, with and without the culprit. */
interface Outcome {
  breakage: Breakage;
  suspects: Answer[];
  control: Answer[];
}

/** The whole decision, as `explain --range` makes it. */
export const triage: Method = (log, commits) => {
  const timeline = { commits, source: "given" as const, builds: [] };
  const build = { revision: null, logsComplete: true, timeline };
  const { suspects } = decide({
    ...NO_FACTS,
    reports: [{ ...looseReport(readReport(log)), build }],
  });
  return suspects.map(({ commit, blame }, place) => ({ sha: commit.sha, blame, score: -place }));
};

export async function measureCulprits(breakages: Breakage[], release?: string): Promise<void> {
  const examples = new Map(breakages.map((breakage) => [breakage, examplesOf(breakage)]));
  const fitTo = (some: Breakage[]) => fitWeights(some.flatMap((each) => examples.get(each) ?? []));
  const repos = [...new Set(breakages.map(({ repo }) => repo))];
  const leftOut = repos.map((repo) => {
    const weights = fitTo(breakages.filter((each) => each.repo !== repo));
    const own = breakages.filter((each) => each.repo === repo);
    return [repo, withWeights(WEIGHTS, weights, () => run(triage, own))] as const;
  });
  const heldOut = leftOut.flatMap(([, outcomes]) => outcomes);

  console.log(`\nCulprits (${breakages.length} breakages, each among ten commits)`);
  console.table({
    ...(release && { "release 6d15055": score(run(await loadRelease(release), breakages)) }),
    "the log names a file": score(run(namesFile, breakages)),
    BM25: score(run(bm25, breakages)),
    both: score(run(both, breakages)),
    "one repository left out": score(heldOut),
    ...Object.fromEntries(leftOut.map(([repo, outcomes]) => [`  ${repo}`, score(outcomes)])),
    "the checked-in weights": score(run(triage, breakages)),
  });
  console.log(`Weights fitted to all of them: ${JSON.stringify(fitTo(breakages))}`);
  for (const { breakage, suspects, control } of heldOut) {
    const name = `${breakage.repo} ${breakage.mend.slice(0, 10)}`;
    const place = suspects.findIndex(({ sha }) => sha === breakage.culprit) + 1;
    if (place > 1) console.log(`Culprit in place ${place}: ${name}`);
    for (const { sha } of [...suspects, ...control].filter(isBlamed))
      if (sha !== breakage.culprit) console.log(`Blamed bystander ${sha.slice(0, 10)}: ${name}`);
  }
}

export function measureForgottenTests(breakages: Breakage[]): void {
  const simulated = forgetTests(breakages);
  if (simulated.length === 0) return;
  console.log(`\nCulprits of ${simulated.length} simulated lists of failing tests`);
  console.table(
    { both: score(run(both, simulated)), "the checked-in weights": score(run(triage, simulated)) },
    ["first", "top three", "blamed", "blame right", "cleared"],
  );
}

function run(method: Method, breakages: Breakage[]): Outcome[] {
  return breakages.map((breakage) => ({
    breakage,
    suspects: method(breakage.log, breakage.suspects),
    control: method(breakage.log, breakage.control),
  }));
}

function score(outcomes: Outcome[]) {
  const culprits = outcomes.flatMap(({ breakage, suspects }) =>
    suspects.filter(({ sha }) => sha === breakage.culprit),
  );
  const inTop = (places: number) =>
    percent(
      outcomes.reduce((sum, outcome) => sum + chanceInTop(outcome, places), 0),
      outcomes.length,
    );
  const order = { first: inTop(1), "top three": inTop(3) };
  if (culprits.every(({ blame }) => blame === undefined)) return order;
  const right = culprits.filter(isBlamed).length;
  const blamed = outcomes.flatMap(({ suspects }) => suspects.filter(isBlamed)).length;
  const framed = outcomes.filter(({ control }) => control.some(isBlamed)).length;
  return {
    ...order,
    blamed: percent(right, outcomes.length),
    "blame right": `${percent(right, blamed)} of ${blamed}`,
    cleared: culprits.filter(({ blame }) => blame === "not-this-change").length,
    "blames without culprit": percent(framed, outcomes.length),
  };
}

/** Commits with equal scores are in no order, so a tie counts by its share. */
function chanceInTop({ breakage, suspects }: Outcome, places: number): number {
  const own = suspects.find(({ sha }) => sha === breakage.culprit);
  if (!own) return 0;
  const ahead = suspects.filter(({ score }) => score > own.score).length;
  const level = suspects.filter(({ score }) => score === own.score).length;
  return Math.min(1, Math.max(0, places - ahead) / level);
}

function isBlamed({ blame }: Pick<Answer, "blame">): boolean {
  return blame === "this-change";
}

function percent(part: number, whole: number): string {
  return `${Math.round((100 * part) / Math.max(whole, 1))}%`;
}

const toolLog = z.object({
  id: z.string(),
  log: z.string(),
  diff: z.string(),
  expect: z.object({ decidable: z.boolean() }),
});

/** Each log against the diff that broke it, and against a manual that quotes both. */
export function measureSingleChanges(file: string): void {
  const cases = readJsonLines(file, toolLog);
  const judge = (log: string, files: ChangedFile[]) =>
    explainText(log, { change: { ...UNKNOWN_CHANGE, files, filesComplete: true } }).verdict.blame;
  const judged = cases.map(({ id, log, diff, expect }) => {
    const lines = `${log}\n${diff}`.split("\n").map((line) => `+${line}`);
    const patch = [`@@ -0,0 +1,${lines.length} @@`, ...lines].join("\n");
    const docs = judge(log, [{ path: "docs/troubleshooting.md", patch }]);
    return { id, ...expect, own: judge(log, filesOfDiff(diff)), docs };
  });
  const plain = judged.filter(({ decidable }) => decidable);
  const missed = plain.filter(({ own }) => own !== "this-change");
  const count = (list: unknown[]) => `${list.length} of ${judged.length}`;

  console.log(`\nSingle changes (${cases.length} logs of real tools, model-labelled)`);
  console.table({
    "a diff that plainly caused it is blamed": `${plain.length - missed.length} of ${plain.length}`,
    "any guilty diff is blamed": count(judged.filter(({ own }) => own === "this-change")),
    "a guilty diff is cleared": count(judged.filter(({ own }) => own === "not-this-change")),
    "a docs-only diff is blamed": count(judged.filter(({ docs }) => docs === "this-change")),
  });
  for (const { id } of missed) console.log(`Not blamed: ${id}`);
}
