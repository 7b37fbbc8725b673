import { hash } from "node:crypto";
import { basename } from "node:path/posix";
import { denoise } from "../log/denoise.js";
import type { Failure } from "../log/failure.js";
import { demangledName } from "./demangle.js";
import {
  callers,
  hasGenericMessage,
  isBareComparison,
  isBugClass,
  isUtilityFile,
  templateArguments,
  toolFamily,
} from "./generic.js";
import { isShard, splitTestName, testKey } from "./subjects.js";

export interface Fingerprinted extends Failure {
  fingerprint: string;
  /** Unrelated faults look just like this one, so an equal fingerprint does not make them one. */
  generic: boolean;
}

const DOUBLED_SYMBOL = /duplicate|multiple definition|already defined|redefinition/i;
const EXCEPTION = /^(?:[\w.]*(?:Error|Exception)\b|panic\b|called `)/;
const HEADER_NAME = /\.(?:h|hh|hpp|inc|def|td|mod)$/;

/** Starts the detail of a check whose words mostly tell it from the others, so that its line matters less. */
export const WORDED_CHECK = "check ";

export function fingerprinted(failure: Failure): Fingerprinted {
  const identity = identify(failure);
  const parts = identity ?? ["generic", denoise(failure.message), ...roughPlace(failure)];
  const fingerprint = hash("sha256", [failure.kind, ...parts].join("\n")).slice(0, 16);
  return Object.assign(
    {},
    failure,
    { fingerprint, generic: identity === null },
    withDetails(failure),
  );
}

function withDetails(failure: Failure): Pick<Failure, "details"> {
  const added = tellApart(failure);
  return added.length > 0 ? { details: [...new Set([...(failure.details ?? []), ...added])] } : {};
}

/** What changes too often to be part of a fingerprint, but keeps one fault from vouching for another. */
function tellApart(failure: Failure): string[] {
  const { kind, location, targets } = failure;
  // Each library may lack the same dependency for a reason of its own.
  if (kind === "link-error") return targets.map((target) => `target ${basename(target)}`);
  if (kind !== "test-mismatch" || !location?.line) return [];
  // One test may hold several checks in the same words.
  return [`${fitsSeveralChecks(failure) ? "line " : WORDED_CHECK}${location.line}`];
}

/** What every sighting of this fault shares and no other fault does, if the log shows that. */
function identify(failure: Failure): string[] | null {
  const message = denoise(failure.message);
  // A guessed line may only name a file or count failures, as it would for any other fault.
  if (!failure.certain && hasGenericMessage(failure)) return null;
  switch (failure.kind) {
    case "timeout":
    case "unexpected-pass":
      return orNull(firstTest(failure.tests.filter((test) => !isShard(test))));
    case "crash":
      return identifyCrash(failure, message);
    case "sanitizer":
      return identifySanitizerReport(failure, message);
    case "compile-error":
    case "link-error":
      return identifyBuildError(failure, message);
    case "test-mismatch":
      return identifyMismatch(failure, message);
    case "infrastructure":
      return failure.cause && [message];
    default:
      return hasGenericMessage(failure) ? null : [message, ...raisedIn(failure)];
  }
}

/** Any code can raise a `KeyError` or read a property of `undefined`, so the place is part of it. */
function raisedIn({ location, message }: Failure): string[] {
  return location && EXCEPTION.test(message) ? [basename(location.file)] : [];
}

function identifyCrash(failure: Failure, message: string): string[] | null {
  const file = basename(failure.location?.file ?? "");
  // A fatal error names no file, and each backend raises the same ones for its own reasons.
  if (!hasGenericMessage(failure)) return [message, file || (failure.pass ?? "")];

  const frames = callers(failure).map((frame) => frame.function);
  // A bare signal is worded differently on each platform, so only its stack counts.
  if (!failure.location && !failure.message.includes("Bad machine code")) {
    return orNull(frames.slice(0, 2));
  }
  const isOwnCode = failure.location !== null && !isUtilityFile(failure.location.file, failure);
  const place = failure.location ? ((isOwnCode ? failure.function : null) ?? frames[0]) : null;
  return place ? [message, file, place] : null;
}

function identifySanitizerReport(failure: Failure, message: string): string[] | null {
  const place = callers(failure)[0]?.function ?? basename(failure.location?.file ?? "");
  if (place) return [message, place];
  // With no stack, only the sanitizer's complaints about its own set-up are specific.
  return isBugClass(failure) ? null : [message];
}

/** Compilers and linkers word one fault differently, but name the same symbol. */
function identifyBuildError(failure: Failure, message: string): string[] | null {
  const [symbol] = failure.symbols.map((name) => demangledName(name) ?? name);
  const file = basename(failure.location?.file ?? "");
  if (symbol === undefined) return !file && hasGenericMessage(failure) ? null : [message, file];
  const isSeenFromAnywhere = failure.kind === "link-error" || HEADER_NAME.test(symbol);
  const fault = DOUBLED_SYMBOL.test(message) ? "doubled" : "missing";
  // 32-bit Windows puts an underscore before a C name.
  const name = failure.kind === "link-error" ? symbol.replace(/^_(?=[a-z])/, "") : symbol;
  return [fault, denoise(name), isSeenFromAnywhere ? basename(name) : file];
}

function identifyMismatch(failure: Failure, message: string): string[] | null {
  if (!failure.cause) return null;
  // Test files share names such as `basic.ll`, so their directory is part of the place.
  const place = failure.location?.file.split("/").slice(-2) ?? firstTest(failure.tests);
  if (place.length === 0) return null;
  if (!fitsSeveralChecks(failure)) return [message, ...place];
  // A file holds many tests, and `expected 2, received 1` does not say which one failed.
  const cases = failure.tests.filter((test) => !isShard(test));
  return cases.length > 0 ? [message, ...new Set([...place, ...firstTest(cases)])] : null;
}

/** The message and the file do not say which check failed. */
function fitsSeveralChecks(failure: Failure): boolean {
  return isBareComparison(failure) || isOneOfFile(failure);
}

/** Other runners than lit have many tests in a file, and word a check alike wherever it is. */
function isOneOfFile({ tests }: Failure): boolean {
  return tests.length > 0 && tests.every((test) => splitTestName(test).suite === null);
}

/** Keeps unrelated generic failures from pooling in one incident. */
function roughPlace(failure: Failure): string[] {
  const { tests, tool, pass } = failure;
  if (tests.length > 0) return firstTest(tests);
  return [toolFamily(tool ?? ""), pass ?? "", ...templateArguments(failure)];
}

function firstTest(tests: string[]): string[] {
  return tests.map(testKey).sort().slice(0, 1);
}

function orNull(parts: string[]): string[] | null {
  return parts.length > 0 ? parts : null;
}
