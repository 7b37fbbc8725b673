import { releaseIn, startCurrent } from "./apps.js";
import { replayWorld, type App, type Surroundings } from "./replay.js";
import { describeScenario, makeScenario } from "./scenario.js";
import { judgeReplay, missedTargets, tally, type Case, type Share } from "./score.js";

export const VERDICTS = 10_000;

export interface MeasureOptions {
  firstSeed: number;
  /** Worlds are added until this many pull requests have been judged. */
  verdicts: number;
  /** A built checkout of release 6d15055. */
  baseline?: string;
  /** Also list every case that stayed undecided. */
  listsUndecided?: boolean;
}

type Judged = Case & { scenario: string };

const ROWS = {
  guiltyCleared: "Guilty, ever cleared",
  innocentCleared: "Innocent, cleared",
  guiltyBlamed: "Guilty, blamed in time",
  blameRight: "Blame that is right",
} as const;
const KEYS = Object.keys(ROWS) as (keyof typeof ROWS)[];

/** True if every target holds. */
export async function measureSimulation(options: MeasureOptions): Promise<boolean> {
  const { firstSeed, verdicts, baseline } = options;
  const current: Judged[] = [];
  const release: Judged[] = [];
  const apps = new Map<Judged[], (surroundings: Surroundings) => Promise<App>>();
  apps.set(current, startCurrent);
  if (baseline) apps.set(release, releaseIn(baseline));

  let seed = firstSeed;
  for (; current.length < verdicts; seed++) {
    const scenario = makeScenario(seed);
    for (const [cases, start] of apps) {
      const replay = await replayWorld(scenario.world, { ...scenario, start });
      if (replay.errors.length > 0)
        throw new Error(`Seed ${seed} had ${replay.errors.length} errors`, {
          cause: replay.errors[0],
        });
      const judged = judgeReplay(replay);
      cases.push(...judged.map((each) => ({ ...each, scenario: describeScenario(scenario) })));
      const { github, buildbot } = replay.requests;
      console.error(
        `Seed ${seed}, ${cases === current ? "this checkout" : "6d15055"}: ${judged.length} pull ` +
          `requests, ${github} calls to GitHub and ${buildbot} to Buildbot`,
      );
    }
  }

  console.log(`\nSimulated: ${current.length} pull requests, seeds ${firstSeed} to ${seed - 1}`);
  const totals = { "this checkout": current, ...(baseline && { "6d15055": release }) };
  printTable(totals);
  printTable(groupBy(current, ({ scenario }) => scenario));
  if (baseline) printTable(groupBy(release, ({ scenario }) => `6d15055: ${scenario}`));
  printTable(groupBy(current, (each) => `${each.isGuilty ? "guilty" : "innocent"}: ${each.truth}`));
  const tooLate = current.filter((each) => each.isGuilty && each.wasBlamedInTime === null);
  console.log(`${tooLate.length} guilty changes were mended before the App heard of their fault.`);

  listCases("Wrongly cleared", current, (each) => each.wasWronglyCleared);
  listCases("Wrongly blamed", current, (each) => each.wasWronglyBlamed);
  if (options.listsUndecided) {
    listCases("Not blamed in time", current, (each) => each.wasBlamedInTime === false);
    listCases("Never cleared", current, (each) => !each.isGuilty && !each.isClearedInTheEnd);
  }
  const missed = missedTargets(current);
  for (const key of missed) console.log(`Target missed: ${ROWS[key]}`);
  return missed.length === 0;
}

function groupBy(cases: Judged[], nameOf: (each: Judged) => string): Record<string, Judged[]> {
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

function listCases(label: string, cases: Judged[], isListed: (each: Judged) => boolean): void {
  for (const { seed, pull, truth, scenario } of cases.filter(isListed))
    console.log(`${label}: --case ${seed}:${pull} (${truth}; ${scenario})`);
}
