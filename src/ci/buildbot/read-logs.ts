import type { Build } from "../../verdict/build.js";
import type { BuildLink } from "./build-link.js";
import type { Limits } from "./limits.js";
import type { MasterApi } from "./master-api.js";
import { readTail } from "./read-tail.js";
import { hasFailed, type Log, type Step } from "./resources.js";

/** Condenses a log to the parts worth keeping, and fingerprints its failures. */
export type Digest = (log: string) => Promise<{ text: string; fingerprints: string[] }>;

export interface FailedLogs extends Pick<Build, "logs" | "logsComplete"> {
  fingerprints: string[];
}

/** LLVM's lit step copies each failed test's output to a log such as `FAIL: Clang:: a.c`. */
const TEST_LOG = /^(?:FAIL|TIMEOUT|XPASS|KPASS|UNRESOLVED|ERROR|NOEXE): /;
/** A step's other logs are files from the worker, such as `config.log`, which may hold anything. */
const OUTPUT_LOGS = ["preamble", "stdio", "err.text"];
const LINE_BREAKS = /[\r\n]+/g;

/** One `StepLog` for each failed step that has a log. */
export async function readLogs(
  { api, digest, limits }: { api: MasterApi; digest: Digest; limits: Limits },
  link: BuildLink,
  steps: Step[],
): Promise<FailedLogs> {
  const failed = steps.filter(hasFailed);
  const read: FailedLogs = {
    logs: [],
    logsComplete: failed.length <= limits.stepsPerBuild,
    fingerprints: [],
  };
  const deadline = Date.now() + limits.buildMs;
  let room = limits.buildBytes;
  const tail = async (log: Log, most: number) => {
    const { linesPerRequest } = limits;
    const end = await readTail(api, log, {
      bytes: Math.min(most, room),
      deadline,
      linesPerRequest,
    });
    room -= end.text.length;
    return end;
  };

  for (const step of failed.slice(0, limits.stepsPerBuild)) {
    const logs = Date.now() < deadline ? (await api.logs(link, step)).filter(isText) : [];
    const outputs = logs.filter(({ name }) => OUTPUT_LOGS.includes(name));
    const tests = logs.filter(({ name }) => TEST_LOG.test(name)).slice(0, limits.testLogsPerStep);
    const parts: string[] = [];
    for (const log of tests) {
      const { text, isWhole } = await tail(log, limits.testLogBytes);
      // Its tail alone would not say which test it is.
      if (isWhole) parts.push(text);
    }
    for (const log of outputs) {
      const { text, isWhole } = await tail(log, limits.logBytes);
      parts.push(text);
      if (!isWhole) read.logsComplete = false;
    }
    if (outputs.length === 0) read.logsComplete = false;

    const shown = outputs.at(-1) ?? tests[0];
    if (!shown) continue;
    const { text, fingerprints } = await digestStep(step, parts, digest);
    const url = `${link.url}/steps/${step.number}/logs/${encodeURIComponent(shown.slug)}`;
    read.logs.push({ stepName: step.name, url, text });
    read.fingerprints = [...new Set([...read.fingerprints, ...fingerprints])];
  }
  return read;
}

function isText({ type }: Log): boolean {
  return type === "s" || type === "t";
}

/** Under the line with which LLVM's comments introduce a step. */
async function digestStep(step: Step, parts: string[], digest: Digest): ReturnType<Digest> {
  const start = `Step ${step.number} (`;
  const heading = `${start}${step.name}) failure: ${step.state_string}`.replace(LINE_BREAKS, " ");
  const { text, fingerprints } = await digest(`${heading}\n${parts.join("")}`);
  return { text: text.startsWith(start) ? text : `${heading}\n${text}`, fingerprints };
}
