import type { BuildStep } from "../../verdict/build.js";
import type { DigestLog, StepsReading } from "../provider.js";
import { AnswerTooLarge, NotFound, type Limits } from "./connection.js";
import type { MasterApi } from "./master-api.js";
import type { BuildLink } from "./masters.js";
import type { LogResource } from "./resources.js";

/** LLVM's lit step copies each failed test's output to a log such as `FAIL: Clang:: a.c`. */
const TEST_LOG = /^(?:FAIL|TIMEOUT|XPASS|KPASS|UNRESOLVED|ERROR|NOEXE): /;
/** A step's other logs are files from the worker, such as `config.log`, which may hold anything. */
const OUTPUT_LOGS = ["preamble", "stdio", "err.text"];
const TIMEOUT_HEADER = /^hcommand timed out/;
const LINE_BREAKS = /[\r\n]+/g;

/** One `StepLog` for each step that has a log. */
export async function readLogs(
  { api, digest, limits }: { api: MasterApi; digest: DigestLog; limits: Limits },
  link: BuildLink,
  steps: BuildStep[],
): Promise<StepsReading> {
  const read: StepsReading = {
    logs: [],
    logsComplete: steps.length <= limits.stepsPerBuild,
    failures: [],
  };
  const deadline = Date.now() + limits.buildMs;
  let room = limits.buildBytes;
  const tail = async (log: LogResource, most: number) => {
    const { linesPerRequest } = limits;
    const end = await readTail(api, log, {
      bytes: Math.min(most, room),
      deadline,
      linesPerRequest,
    });
    room -= end.text.length;
    return end;
  };

  for (const step of steps.slice(0, limits.stepsPerBuild)) {
    const logs = Date.now() < deadline ? (await api.logs(link, step.number)).filter(isText) : [];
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
    const { text, failures } = await digestStep(step, parts, digest);
    const url = `${link.url}/steps/${step.number}/logs/${encodeURIComponent(shown.slug)}`;
    read.logs.push({ stepName: step.name, url, text });
    // A step that failed in a way that cannot be read may have failed in any way.
    read.failures = read.failures && failures?.length ? [...read.failures, ...failures] : null;
  }
  // A list that lacks a failure would say that the failure was gone.
  return read.logsComplete ? read : { ...read, failures: null };
}

function isText({ type }: LogResource): boolean {
  return type === "s" || type === "t";
}

/** Under the line with which LLVM's comments introduce a step. */
async function digestStep(
  step: BuildStep,
  parts: string[],
  digest: DigestLog,
): ReturnType<DigestLog> {
  const start = `Step ${step.number} (`;
  const heading = `${start}${step.name}) failure: ${step.description}`.replace(LINE_BREAKS, " ");
  const { text, failures } = await digest(`${heading}\n${parts.join("")}`);
  return { text: text.startsWith(start) ? text : `${heading}\n${text}`, failures };
}

interface Allowance {
  bytes: number;
  /** In epoch milliseconds. */
  deadline: number;
  linesPerRequest: number;
}

/** Reads a log from its end backwards, until its start or until the allowance is spent. */
async function readTail(
  api: MasterApi,
  log: LogResource,
  { bytes, deadline, linesPerRequest }: Allowance,
): Promise<{ text: string; isWhole: boolean }> {
  const pages: string[] = [];
  let unread = log.num_lines;
  let pageSize = linesPerRequest;
  let room = bytes;
  while (unread > 0 && room > 0 && Date.now() < deadline) {
    const count = Math.min(pageSize, unread);
    const content = await api.lines(log, unread - count, count).catch((error: unknown) => {
      if (error instanceof AnswerTooLarge && count > 1) return null;
      if (error instanceof NotFound) return "";
      throw error;
    });
    if (content === null) {
      pageSize = Math.ceil(count / 8);
      continue;
    }
    // Buildbot is deleting the log, or has not stored all of it yet.
    if (content === "") break;
    const page = lastLines(content, room);
    pages.unshift(log.type === "s" ? outputOf(page) : page);
    if (page.length < content.length) break;
    room -= page.length;
    unread -= count;
  }
  return { text: pages.join(""), isWhole: unread === 0 };
}

function lastLines(text: string, room: number): string {
  if (text.length <= room) return text;
  const cut = text.indexOf("\n", text.length - room - 1);
  return cut === -1 ? "" : text.slice(cut + 1);
}

/** Each line starts with its stream: `o`, `e`, or `h` for headers, which list the environment. */
function outputOf(page: string): string {
  return page
    .split("\n")
    .filter((line) => line.startsWith("o") || line.startsWith("e") || TIMEOUT_HEADER.test(line))
    .map((line) => `${line.slice(1)}\n`)
    .join("");
}
