import type { Log } from "../text/log.js";

/** One command of a lit test, and the lines of its output. */
export interface Command {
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

export function readCommands(log: Log): Command[] {
  const executed: Command[] = [];
  const runLines: Command[] = [];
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

function open(commands: Command[], text: string, start: number, end: number): void {
  const previous = commands.at(-1);
  if (previous) previous.end = start;
  if (previous?.status === "unknown") previous.status = "passed";
  commands.push({ text, start, end, status: "unknown" });
}
