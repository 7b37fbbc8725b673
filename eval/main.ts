import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { measureCauses } from "./causes.js";
import { readBreakages } from "./culprits/cases.js";
import {
  measureCulprits,
  measureForgottenTests,
  measureSingleChanges,
} from "./culprits/measure.js";
import { measureFragments, quotedLogChunks } from "./fragments.js";
import { measureHistory, readLabelledCases } from "./history.js";
import { measureLogChunks } from "./logchunks.js";
import { measureSearch } from "./search.js";
import { measureSimulation } from "./simulation/measure.js";
import { SETUPS } from "./simulation/scenario.js";
import { checkSamples, checkStories } from "./stories.js";

const CASES = "llvm-cases.jsonl";
const OTHER_CASES = "other-cases.jsonl";
const LOG_CHUNKS = "logchunks.jsonl.gz";
const TOOL_LOGS = "tool-logs.jsonl";
const CULPRITS = "culprits.jsonl";
const STORIES = "stories.jsonl";
const SAMPLES = "../samples/records.jsonl";
const FILES = [CASES, OTHER_CASES, LOG_CHUNKS, TOOL_LOGS, CULPRITS, STORIES];

const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
const command = new Command("npm run eval --")
  .description("Measures the App on labelled data. With no path, it runs the long simulation.")
  .argument("[path]", `a folder that holds any of ${FILES.join(", ")}`, fromCaller)
  .option("--clones <folder>", `git clones of the repositories in ${CULPRITS}`, fromCaller)
  .option("--baseline <folder>", "a built checkout of release 6d15055", fromCaller)
  .showHelpAfterError()
  .parse();
const { clones, baseline } = command.opts<{ clones?: string; baseline?: string }>();

const [given] = command.processedArgs as [string?];
if (given === undefined) {
  const held: boolean[] = [];
  for (const setup of SETUPS) held.push(await measureSimulation({ setup, baseline }));
  process.exit(held.includes(false) ? 1 : 0);
}
const corpus =
  [given, join(given, "corpus"), join(given, "..")].find((folder) =>
    FILES.some((name) => existsSync(join(folder, name))),
  ) ?? command.error(`${given} holds no labelled data`);
const holds = (name: string) => existsSync(join(corpus, name));

if (holds(CASES)) {
  measureCauses(join(corpus, CASES));
  await measureHistory(readLabelledCases([join(corpus, CASES)]));
  const files = [CASES, "other-cases.jsonl"].filter(holds).map((name) => join(corpus, name));
  await measureSearch(readLabelledCases(files));
}
for (const name of [OTHER_CASES, TOOL_LOGS].filter(holds)) measureCauses(join(corpus, name));
if (holds(STORIES) && !(await checkStories(join(corpus, STORIES)))) process.exitCode = 1;
if (holds(SAMPLES) && !(await checkSamples(join(corpus, SAMPLES)))) process.exitCode = 1;
if (holds(LOG_CHUNKS)) measureLogChunks(corpus);
if (holds(LOG_CHUNKS)) await measureFragments(quotedLogChunks(corpus));
if (holds(TOOL_LOGS)) measureSingleChanges(join(corpus, TOOL_LOGS));
if (holds(CULPRITS)) {
  if (clones === undefined) console.log(`\n${CULPRITS} was left out, as it needs --clones.`);
  else {
    const breakages = await readBreakages(join(corpus, CULPRITS), clones);
    await measureCulprits(breakages, baseline);
    measureForgottenTests(breakages);
  }
}
