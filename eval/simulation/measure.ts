import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";
import type { Outcome, RunOrder } from "./run.js";
import type { Setup } from "./scenario.js";
import { missedTargets, tally, type Case, type Share } from "./score.js";

/** The worlds of a full run. The rules were adjusted with only lower seeds in view. */
const SEEDS: Record<Setup, { first: number; count: number }> = {
  comments: { first: 11, count: 5 },
  watching: { first: 12, count: 4 },
  bisecting: { first: 15, count: 1 },
  premerge: { first: 11, count: 1 },
};
const LEAST_ON_PAGE = 0.95;

export interface MeasureOptions {
  setup: Setup;
  seed?: number;
  worlds?: number;
  /** The length of each world, where it is not the setup's own. */
  days?: number;
  /** A built checkout of release 6d15055, which knows only the `comments` setup. */
  baseline?: string;
  /** Also list every case that stayed undecided. */
  undecided?: boolean;
}

const ROWS = {
  guiltyCleared: "Guilty, ever cleared",
  innocentCleared: "Innocent, cleared",
  guiltyBlamed: "Guilty, blamed in time",
  blameRight: "Blame that is right",
  decided: "Decided in the end",
} as const;
const KEYS = Object.keys(ROWS) as (keyof typeof ROWS)[];
const RUNNER = fileURLToPath(new URL(`run-aside${extname(import.meta.url)}`, import.meta.url));

/** True if every target holds. */
export async function measureSimulation(options: MeasureOptions): Promise<boolean> {
  const { setup, days, seed = SEEDS[setup].first, worlds = SEEDS[setup].count } = options;
  const baseline = setup === "comments" ? options.baseline : undefined;
  const seeds = Array.from({ length: worlds }, (_, index) => seed + index);
  const limit = pLimit(availableParallelism());
  const [outcomes, released] = await Promise.all([
    limit.map(seeds, (each) => runAside({ setup, days, seed: each })),
    limit.map(baseline ? seeds : [], (each) => runAside({ setup, days, seed: each, baseline })),
  ]);
  const cases = outcomes.flatMap((outcome) => outcome.cases);

  const verdicts = cases.reduce((sum, each) => sum + each.verdictsShown, 0);
  console.log(`\nSimulated, ${setup}, seeds ${seeds.join(", ")}:`);
  console.log(`${cases.length} pull requests, on which ${verdicts} verdicts were shown`);
  printTable({
    "this checkout": cases,
    ...(baseline && { "6d15055": released.flatMap((outcome) => outcome.cases) }),
  });
  if (setup === "comments") printTable(groupBy(cases, ({ scenario }) => scenario));
  const half = Math.ceil(Math.max(...cases.map(({ day }) => day)) / 2);
  printTable(groupBy(cases, ({ day }) => `${day > half ? "after" : "up to"} day ${half}`));
  printTable(groupBy(cases, (each) => `${each.isGuilty ? "guilty" : "innocent"}: ${each.truth}`));
  const tooLate = cases.filter((each) => each.isGuilty && each.wasBlamedInTime === null);
  console.log(`${tooLate.length} guilty changes were mended before the App heard of their fault.`);

  listCases("Wrongly cleared", cases, (each) => each.wasWronglyCleared);
  listCases("Wrongly blamed", cases, (each) => each.wasWronglyBlamed);
  if (options.undecided) {
    listCases("Not blamed in time", cases, (each) => each.wasBlamedInTime === false);
    listCases("Never cleared", cases, (each) => !each.isGuilty && !each.isClearedInTheEnd);
  }
  const missed = [...missedTargets(cases).map((key) => ROWS[key]), ...printWatching(outcomes)];
  printBisections(outcomes);
  for (const name of missed) console.log(`Target missed: ${name}`);
  return missed.length === 0;
}

export async function runAside(order: RunOrder): Promise<Outcome> {
  const { seed, baseline } = order;
  const args = [...process.execArgv, RUNNER, JSON.stringify(order)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: Infinity });
  const outcome = JSON.parse(stdout) as Outcome;
  const { cases, requests } = outcome;
  console.error(
    `Seed ${seed}, ${baseline ? "6d15055" : "this checkout"}: ${cases.length} pull requests, ` +
      `${requests.github} calls to GitHub and ${requests.buildbot} to Buildbot`,
  );
  return outcome;
}

/** Gives the targets that were missed. */
function printWatching(outcomes: Outcome[]): string[] {
  const onPage = outcomes.flatMap((outcome) => outcome.onPage);
  if (onPage.length === 0) return [];
  const share = { count: onPage.filter(Boolean).length, of: onPage.length };
  const cleared = outcomes.flatMap(({ wronglyCleared }) => wronglyCleared);
  console.log(`\nBreakages on the page after their first red build: ${formatShare(share)}`);
  console.log(`Culprits that the page ever cleared: ${cleared.length} ${cleared.join(", ")}`);
  return [
    ...(share.count / share.of < LEAST_ON_PAGE ? ["Breakages on the page"] : []),
    ...(cleared.length > 0 ? ["Culprits that the page ever cleared"] : []),
  ];
}

function printBisections(outcomes: Outcome[]): void {
  const all = outcomes.flatMap(({ bisections }) => bisections);
  if (all.length === 0) return;
  const right = all.filter(({ outcome }) => outcome === "right");
  const wrong = all.filter(({ outcome }) => outcome === "wrong");
  const mean = (values: number[]) =>
    (values.reduce((sum, value) => sum + value, 0) / right.length).toFixed(1);
  const plain = right.map(({ suspects }) => Math.ceil(Math.log2(suspects)));
  console.log(
    `\nBisections: ${all.length}, of which ${right.length} found the culprit and ${wrong.length} named another commit`,
  );
  console.log(
    `Builds for each culprit found, among ${mean(right.map(({ suspects }) => suspects))} commits:`,
  );
  console.log(`  ${mean(right.map(({ builds }) => builds))} with confirmation`);
  console.log(`  ${mean(all.map(({ builds }) => builds))} with the bisections that found nobody`);
  console.log(`  ${mean(plain)} for plain bisection, which confirms nothing`);
}

function groupBy(cases: Case[], nameOf: (each: Case) => string): Record<string, Case[]> {
  const names = [...new Set(cases.map(nameOf))].sort();
  return Object.fromEntries(
    names.map((name) => [name, cases.filter((each) => nameOf(each) === name)]),
  );
}

function printTable(groups: Record<string, Case[]>): void {
  const width = Math.max(...Object.keys(groups).map((name) => name.length));
  const printRow = (name: string, cells: string[]) =>
    console.log([name.padEnd(width), ...cells.map((cell) => cell.padStart(23))].join(" "));
  console.log();
  printRow("", Object.values(ROWS));
  for (const [name, cases] of Object.entries(groups)) {
    const shares = tally(cases);
    const cells = KEYS.map((key) => formatShare(shares[key]));
    printRow(name, cells);
  }
}

function formatShare({ count, of }: Share): string {
  return of === 0 ? "" : `${((100 * count) / of).toFixed(1)}% (${count}/${of})`;
}

function listCases(label: string, cases: Case[], isListed: (each: Case) => boolean): void {
  for (const { seed, pull, truth, scenario } of cases.filter(isListed))
    console.log(`${label}: --case ${seed}:${pull} (${truth}; ${scenario})`);
}
