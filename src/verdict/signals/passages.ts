import type { Fingerprinted } from "../../history/fingerprint.js";
import { FRAGMENT } from "../../history/fragment.js";
import { maskSecrets } from "../../log/mask-secrets.js";
import type { Log } from "../../log/text/log.js";
import { directoryIn, findEntering } from "../../log/toolchains/make.js";
import { isBareName } from "../match-path.js";

/** The lines of a log around each failure, by its fingerprint. */
export type Passages = Record<string, string>;

const MOST_PASSAGES = 10;
const [LINES_BEFORE, LINES_AFTER] = [15, 30];
const LONGEST_LINE = 500;
const LONGEST_PASSAGE = 6000;

/** Progress, a test that passed and the start of another test: each ends a failure's output. */
const BOUNDARY =
  /^(?:[\d.]+ )?\[ *\d+(?:%|(?:\/\d+)+)\]|^\s*(?:Compiling|Checking|Building|Linking|Downloading|Running|CC|CXX|LD|AR) |^\s*(?:PASS(?:ED)?\b|UNSUPPORTED|XFAIL|ok\s|✓|--- PASS|\[ +OK +\]|Start +\d+:)|\.{3} ?ok$|\b(?:Passed +[\d.]+ sec|PASSED)|^Slowest Tests|^Step \d+ \(|^\*{10,} TEST /;
/** A command names files and flags whether or not they are at fault. */
const COMMAND = /\s-(?:o|c|MF|cc1)\s|^(?:# )?(?:RUN: at line|executed command)|^[+$>] \S+ -/;
const ERROR = /\berror\b[:\s[]/i;

/**
 * Keeps the text around each failure, masked and bounded, for the signals to read. It holds more
 * than a parser does: the quoted source, the notes, and lines of tools that have no parser.
 */
export function cutPassages(log: Log, failures: Fingerprinted[], firstLine = 1): Passages {
  const causes = failures.flatMap(({ cause }) => (cause ? cause.line - firstLine : []));
  const passages: Passages = {};
  for (const failure of failures.slice(0, MOST_PASSAGES)) {
    if (!failure.cause) continue;
    const at = failure.cause.line - firstLine;
    passages[failure.fingerprint] ??= whereMakeWas(log, at, failure) + cutAround(log, at, causes);
  }
  if (causes.length === 0 && failures.length <= 1) {
    const end = Math.max(log.start, log.end - LINES_BEFORE - LINES_AFTER);
    passages[failures[0]?.fingerprint ?? FRAGMENT.fingerprint] = join(log, end, log.end);
  }
  return passages;
}

/** A compiler names a file of its own directory by its bare name, which many directories may hold. */
function whereMakeWas(log: Log, at: number, { kind, location }: Fingerprinted): string {
  if (kind !== "compile-error" || !location || !isBareName(location.file)) return "";
  const line = findEntering(log, at);
  return line === undefined ? "" : `${maskSecrets(log.text(line)).slice(0, LONGEST_LINE)}\n`;
}

function cutAround(log: Log, cause: number, causes: number[]): string {
  const isOutside = (index: number) => causes.includes(index) || BOUNDARY.test(log.text(index));
  let [start, end] = [cause, cause + 1];
  while (start > Math.max(log.start, cause - LINES_BEFORE) && !isOutside(start - 1)) start--;
  // The lines that follow another cause belong to that one.
  if (causes.includes(start - 1)) start = cause;
  while (end < Math.min(log.end, cause + LINES_AFTER) && !isOutside(end)) end++;
  return join(log, start, end);
}

function join(log: Log, start: number, end: number): string {
  const lines: string[] = [];
  for (let index = start; index < end; index++) {
    const { text, origin } = log.line(index);
    const isNoise = origin === "quoted" || BOUNDARY.test(text) || COMMAND.test(text);
    if (directoryIn(text) !== undefined) continue;
    if (text !== "" && (!isNoise || ERROR.test(text))) lines.push(text);
  }
  const masked = maskSecrets(lines.join("\n")).replaceAll("\0", "").split("\n");
  const passage = masked.map((line) => line.slice(0, LONGEST_LINE)).join("\n");
  // Buffer makes a copy: a slice of the log would keep all of it in memory.
  return Buffer.from(passage.slice(0, LONGEST_PASSAGE)).toString();
}
