import { inspect } from "node:util";
import type { Facts } from "../../src/decide/facts.js";
import { MINUTE } from "../world/agenda.js";
import { faultsOf, subjectOf } from "../world/world.js";
import type { Build, Commit, Fault, World } from "../world/world.js";
import { startCurrent } from "./apps.js";
import { replayWorld } from "./replay.js";
import type { Scenario } from "./scenario.js";
import { verdictsShownOn } from "./score.js";

const BUILDS_BEFORE = 2;
const BUILDS_AFTER = 5;

/** Tells the story of some pull requests of one world: the truth, and every comment shown. */
export async function printCases(scenario: Scenario, pulls: number[], withFacts: boolean) {
  const { world, name } = scenario;
  const { seed } = world.options;
  const facts = new Map<string | null, Facts>();
  const replay = await replayWorld(scenario, startCurrent, {
    async onWriting({ commit: { pull }, body }, app) {
      if (withFacts && pull && pulls.includes(pull)) facts.set(body, await app.factsOf(pull));
    },
  });

  for (const pull of pulls) {
    const checked = world.runs.map((run) => run.commit);
    const commit = [...world.commits, ...checked].find((each) => each.pull === pull);
    if (!commit) throw new Error(`World ${seed} has no pull request ${pull}`);
    const since = (at: number) => `${((at - commit.at) / MINUTE).toFixed(1)} min after the merge`;
    console.log(`\n===== ${seed}:${pull} (${name})`);
    console.log(describeCommit(commit), commit.withheld ? `(no ${commit.withheld} given)` : "");
    for (const { status, path } of commit.edits.slice(0, 20)) console.log(`  ${status} ${path}`);

    for (const { build, at } of replay.heard.filter((each) => each.commit === commit)) {
      console.log(`\n--- A failed build, heard of ${since(at)}`);
      console.log(describeSighting(world, build).join("\n"));
    }
    for (const { blame, from, body } of verdictsShownOn(replay, commit)) {
      console.log(`\n--- ${blame}, shown ${since(from)}\n${body}`);
      const { catalogue, config, ...known } = facts.get(body) ?? {};
      if (withFacts) console.log(inspect(known, { depth: null, maxStringLength: 300 }));
    }
  }
}

function describeCommit(commit: Commit): string {
  return `commit ${commit.index} ${commit.sha.slice(0, 8)} ${subjectOf(commit)}`;
}

function describeSighting(world: World, build: Build): string[] {
  const { builder } = build.worker;
  const nearby = world.builds.filter(
    ({ worker, number }) =>
      worker.builder === builder &&
      number >= build.number - BUILDS_BEFORE &&
      number <= build.number + BUILDS_AFTER,
  );
  return [
    `${builder.name}, which watches ${builder.watches.join(", ")}`,
    ...faultsOf(build).flatMap(describeFault),
    ...nearby.map((each) => `${each === build ? ">" : " "} ${describeBuild(each)}`),
  ];
}

function describeFault({ kind, chance, symptom, culprit, mendedBy }: Fault): string[] {
  const tests = symptom.tests.slice(0, 3).map(({ name }) => name);
  return [
    `Truth: ${kind}, with chance ${chance.toPrecision(2)}, in ${tests.join(", ") || symptom.stage}`,
    ...(culprit ? [`  caused by ${describeCommit(culprit)}`] : []),
    ...(mendedBy ? [`  mended by ${describeCommit(mendedBy)}`] : []),
  ];
}

function describeBuild(build: Build): string {
  const { number, worker, commit, result } = build;
  const kinds = faultsOf(build).map(({ kind }) => kind);
  return `build ${number} on ${worker.name} at commit ${commit.index}: ${result} ${kinds.join(", ")}`;
}
