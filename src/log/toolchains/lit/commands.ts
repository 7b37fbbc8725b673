import { isCrash, isFileCheck, type Finding } from "../../finding.js";
import { COMMAND, isQuoted } from "../../text/chatter.js";
import type { Log } from "../../text/log.js";
import type { Section } from "../../toolchain.js";

/** One command of a lit test, and the lines of its output. */
export interface LitCommand {
  text: string;
  start: number;
  end: number;
  /** `unknown` where lit shows no status: a whole `RUN` line under bash, or a cut excerpt. */
  status: "passed" | "failed" | "unknown";
}

const EXECUTED = /^\s*(?:# executed command: |\$ (?="))(.*)/;
const RUN_LINE = /(?:RUN: at line \d+: |^\+ : 'RUN: at line \d+'$)(.*)|^(\S.*) # RUN: at line \d+$/;
/** Unless lit's next line says that it failed. */
const ENDED_QUIETLY = /^\s*# note: command had no output/;
const FAILED = /^\s*(?:# )?error: command (?:failed with exit status|reached timeout)/;

export function readCommands(log: Log): LitCommand[] {
  const executed: LitCommand[] = [];
  const runLines: LitCommand[] = [];
  for (let at = log.start; at < log.end; at++) {
    const { text, origin } = log.line(at);
    if (origin !== "log") continue;
    const command = EXECUTED.exec(text)?.[1];
    const run = RUN_LINE.exec(text);
    const last = executed.at(-1);
    if (command !== undefined) open(executed, command, at, log.end);
    else if (run) open(runLines, run[1] ?? run[2] ?? "", at, log.end);
    else if (last && ENDED_QUIETLY.test(text)) last.status = "passed";
    else if (!FAILED.test(text)) continue;
    else if (last) last.status = "failed";
    // The excerpt began after this command's own line.
    else executed.push({ text: "", start: log.start, end: log.end, status: "failed" });
  }
  return executed.length > 0 ? executed : runLines;
}

function open(commands: LitCommand[], text: string, start: number, end: number): void {
  const previous = commands.at(-1);
  if (previous) previous.end = start;
  if (previous?.status === "unknown") previous.status = "passed";
  commands.push({ text, start, end, status: "unknown" });
}

/** What is known about the `RUN` line that failed. */
interface Run {
  log: Log;
  script: string;
  isSanitizerTest: boolean;
  hasMismatch: boolean;
  /** A command other than FileCheck failed, so its errors were not the expected kind. */
  hasProducerFailed: boolean;
  /** lit showed that FileCheck failed and nothing else did. */
  hasOnlyFileCheckFailed: boolean;
}

const FILECHECK = /filecheck/i;
const EXPECTS_FAILURE = /(?:^|[\s/\\'"])(?:not(?:\.exe)?|deflake\S*)['"]? /;
const EXPECTS_CRASH = /\bnot(?:\.exe)?['"]? "?--crash/;
const SANITIZER_SUITE = /^[^:]*(?:Sanitizer|[AMTL]San|UBSan|libFuzzer|libarcher|cfi-)/i;
const SANITIZER_BROKE = /CHECK failed|FATAL|failed to|[Ss]hadow memory|ASan runtime/;
const FAILED_WRITE =
  /IO failure on output stream|\[Errno (?:28|122)\]|^\s*(?:\S+: (?:fatal )?error: |(?:cp|mkdir|tee|cat|touch): )/;
const FILLS_ON_PURPOSE = /\/dev\/full|ulimit|ENOSPC/;
/** The commands of a pipeline that passed stand just above the one that failed. */
const PIPELINE_REACH = 3;

/** Many tests provoke errors on purpose, and then check their wording. */
export function dropExpected(
  { log, names: [test] }: Section,
  culprits: readonly LitCommand[],
  findings: readonly Finding[],
): Finding[] {
  const start = (culprits[0]?.start ?? log.start) - PIPELINE_REACH;
  const lastRun = log.texts(start, (culprits.at(-1)?.start ?? log.start) + 1);
  const failed = culprits.filter(({ status }) => status === "failed");
  const hasProducerFailed = failed.some(({ text }) => !FILECHECK.test(text));
  const run: Run = {
    log,
    script: lastRun.filter((text) => COMMAND.test(text)).join("\n"),
    isSanitizerTest: SANITIZER_SUITE.test(test ?? ""),
    hasMismatch: findings.some(isFileCheck),
    hasProducerFailed,
    hasOnlyFileCheckFailed: failed.length > 0 && !hasProducerFailed,
  };
  return findings
    .map((finding) => inTest(finding, run))
    .filter((finding) => !isExpected(finding, run));
}

/** In a test, only a tool's failed write is the worker's fault. Any other is the test's own error. */
function inTest(finding: Finding, { log, script, hasMismatch }: Run): Finding {
  if (finding.kind !== "infrastructure" || finding.tool === "python") return finding;
  const [at] = finding.lines;
  const text = log.text(at);
  const isFailedWrite = finding.workerFault === "disk" && FAILED_WRITE.test(text);
  const mayBeStaged = hasMismatch || isQuoted(log, at) || FILLS_ON_PURPOSE.test(script);
  if (isFailedWrite && !mayBeStaged) return finding;
  const kind = text.includes("LLVM ERROR") ? "crash" : "runtime-error";
  return { ...finding, kind, role: "hint", workerFault: undefined, message: text };
}

function isExpected(finding: Finding, run: Run): boolean {
  if (!run.hasMismatch || run.hasProducerFailed || isFileCheck(finding)) return false;
  const [at] = finding.lines;
  if (finding.kind === "sanitizer")
    return run.isSanitizerTest && !SANITIZER_BROKE.test(run.log.text(at));
  if (isCrash(finding)) return EXPECTS_CRASH.test(run.script);

  const expectsFailure = EXPECTS_FAILURE.test(run.script);
  if (finding.kind === "runtime-error" && finding.role === "cause") return expectsFailure;
  if (isQuoted(run.log, at)) return true;
  return finding.role !== "symptom" && (expectsFailure || run.hasOnlyFileCheckFailed);
}
