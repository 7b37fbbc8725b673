import { basename } from "node:path/posix";
import { denoise } from "../log/denoise.js";
import type { Failure } from "../log/failure.js";
import { callers, hasGenericMessage, isUtilityFile } from "./generic.js";
import { isShard, splitTestName, testKey } from "./test-name.js";

export type Aspect =
  "message" | "wording" | "test" | "symbol" | "file" | "function" | "target" | "pass" | "tool";

/** Something that two failures can have in common. */
export interface Feature {
  aspect: Aspect;
  /** Equal for equal features, and short enough to index. */
  key: string;
  /** As a person would recognise it. */
  label: string;
  /** 1 is just enough to call two failures related, if the feature is rare. */
  weight: number;
}

const MOST_OF_A_KIND = 4;
const LONGEST_KEY = 200;
const DISTINCTIVE_WORDING = 7;
const NAME_OR_NUMBER = /'[^']*'|"[^"]*"|\S*[\d/\\_]\S*/g;
const CHECKER_COMPLAINT =
  /expected string not found|excluded string found|is not on the line after|diagnostics (?:seen|expected)|Expected equality|Value of:/;

export function featuresOf(failure: Failure): Feature[] {
  const tests = failure.tests.filter((test) => !isShard(test)).slice(0, MOST_OF_A_KIND);
  const functions = callers(failure).map((frame) => frame.function);
  const file = failure.location?.file;
  const isOwnFile = file !== undefined && !isUtilityFile(file);
  const features = [
    ...messageFeatures(failure),
    ...tests.map((test) => feature("test", splitTestName(test).path, 2, testKey(test))),
    ...named("symbol", failure.symbols, 1.2),
    // A check's file is its test, also where the log does not name the test.
    ...named(
      "file",
      isOwnFile ? [basename(file)] : [],
      failure.kind === "test-mismatch" ? 0.8 : 0.6,
    ),
    ...named("function", [isOwnFile ? failure.function : null, ...functions], 0.45),
    ...named("target", failure.targets.slice(0, 1), 0.5),
    ...named("pass", [failure.pass], 0.3),
    ...named("tool", failure.kind === "crash" ? [failure.tool] : [], 0.3),
  ];
  return [...new Map(features.map((each) => [each.key, each])).values()];
}

function messageFeatures(failure: Failure): Feature[] {
  if (!failure.cause) return [];
  const message = denoise(failure.message);
  if (CHECKER_COMPLAINT.test(message)) return [feature("message", message, 0.5)];
  if (failure.kind === "timeout" || failure.kind === "unexpected-pass") return [];
  if (hasGenericMessage(failure))
    return [feature("message", message, failure.location ? 0.7 : 0.3)];

  const words = message.replace(NAME_OR_NUMBER, " ").match(/[a-z]{2,}/gi) ?? [];
  const wordingWeight = words.length >= DISTINCTIVE_WORDING ? 1.1 : 0.4;
  // Every use after free reads alike; its stack tells them apart.
  const isBugClass = failure.kind === "sanitizer" && words.length < DISTINCTIVE_WORDING;
  if (isBugClass) return [feature("message", message, 0.5)];
  return [
    feature("message", message, 2),
    ...(words.length > 2 ? [feature("wording", words.join(" "), wordingWeight)] : []),
  ];
}

function named(aspect: Aspect, names: (string | null)[], weight: number): Feature[] {
  const known = [...new Set(names)].filter((name) => name !== null);
  return known.slice(0, MOST_OF_A_KIND).map((name) => feature(aspect, name, weight));
}

function feature(aspect: Aspect, label: string, weight: number, value = label): Feature {
  return { aspect, key: `${aspect} ${value}`.slice(0, LONGEST_KEY), label, weight };
}
