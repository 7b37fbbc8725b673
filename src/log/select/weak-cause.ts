import type { Finding } from "../parsers/parser.js";
import type { Log } from "../text/log.js";
import { bestFinding, isMute } from "./best-finding.js";
import { guessCause } from "./guess-cause.js";

const LLVM_TOOL =
  /(?:^|[/\\])(?:llvm-|clang|mlir-|flang|lld|llc|lli|opt\b|bugpoint|dsymutil|\w+-opt\b|perf2bolt)/;
/** git and the like follow a worker's fault with a few errors in general words. */
const FAULT_REACH = 8;
const END_OF_TEST = /^\s*\*{20}$/;
const END_REACH = 6;

/** The best that loose lines offer when no parser found a cause in them. */
export function weakCause(
  log: Log,
  weak: readonly Finding[],
  isHidden: (at: number) => boolean,
): Finding | null {
  const telling = weak.find(isTellingHint) ?? weak.find(({ role }) => role === "symptom");
  if (telling) return telling;
  const guess = guessCause(log, { weak, hasFailed: false, isHidden });
  const guessed = guess && !isMute(guess) ? guess.lines[0] : undefined;
  const trouble = weak.find(
    ({ kind, lines }) =>
      kind === "infrastructure" && Math.abs(lines[0] - (guessed ?? lines[0])) <= FAULT_REACH,
  );
  // A worker's fault is among these only if the step went on after it, and then proves nothing.
  if (trouble?.workerFault)
    return { ...trouble, role: "hint", workerFault: undefined, isGuess: true };
  if (trouble) return trouble;
  if (guessed !== undefined) return guess;
  const echoes = weak.filter(({ role, tool }) => role === "echo" || tool === "python");
  return echoes.find((echo) => !isMute(echo)) ?? echoes[0] ?? null;
}

function isTellingHint({ role, kind, tool }: Finding): boolean {
  return (
    role === "hint" &&
    (kind === "configure-error" || kind === "link-error" || LLVM_TOOL.test(tool ?? ""))
  );
}

/** An excerpt may begin so late in a test's output that only lit's closing rule marks it as one. */
export function lastWordsOfTest(log: Log, weak: readonly Finding[]): Finding[] {
  const last = weak.filter(
    ({ kind, end }) =>
      kind !== "infrastructure" && log.find(END_OF_TEST, end, END_REACH) !== undefined,
  );
  const best = bestFinding(last);
  return best ? [best] : [];
}
