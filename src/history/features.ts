import { basename, dirname } from "node:path/posix";
import { denoise } from "../log/denoise.js";
import type { Failure, Kind } from "../log/failure.js";
import { demangledName } from "./demangle.js";
import {
  callers,
  hasGenericMessage,
  isBugClass,
  isUtilityFile,
  templateArguments,
  toolFamily,
} from "./generic.js";
import { isShard, splitTestName, testKey } from "./subjects.js";

export type Aspect =
  | "message"
  | "wording"
  | "test"
  | "directory"
  | "symbol"
  | "type"
  | "file"
  | "function"
  | "target"
  | "pass"
  | "tool";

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
const TEST_FILE = /(?:^|[\s/])test\/((?:(?!Output\/|Inputs\/)[\w.+-]+\/)+[\w+-]+\.\w+)(?=\s|$)/;
const LIT_PATH = /^(?:[\w+-][\w.+-]*\/)+[\w.+-]+\.\w{1,6}$/;
const OBJECT_FILE = /([^/\\]+\.\w+)\.(?:o|obj)$/;
const EVERYDAY_TOOL =
  /^(?:clang(?:\+\+|-cl)?|flang|opt|llc|(?:ld\.)?lld|FileCheck|not|python[\d.]*|(?:ba)?sh|ninja|make)$/;
const KINDS_OF_A_TOOL: Kind[] = ["crash", "sanitizer", "runtime-error", "unknown"];
/** A check's file is its test, and a file that does not compile is what failed. */
const FILE_WEIGHTS: Partial<Record<Kind, number>> = { "test-mismatch": 0.8, "compile-error": 1 };

export function featuresOf(failure: Failure): Feature[] {
  const functions = callers(failure).map((frame) => frame.function);
  const symbols = failure.symbols.map((name) => demangledName(name) ?? name);
  const isInOwnCode = failure.location !== null && !isUtilityFile(failure.location.file);
  const features = [
    ...messageFeatures(failure),
    ...testFeatures(failure),
    ...named("symbol", symbols, 1.2),
    ...named("type", isInOwnCode ? [] : templateArguments(failure), 0.4),
    ...named("file", [sourceFile(failure)], FILE_WEIGHTS[failure.kind] ?? 0.6),
    ...named("function", [isInOwnCode ? failure.function : null, ...functions], 0.45),
    ...named("target", failure.targets.slice(0, 1), 0.5),
    ...named("pass", [failure.pass], 0.3),
    ...toolFeatures(failure),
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
  if (isBugClass(failure)) return [feature("message", message, 0.5)];
  return [
    feature("message", message, 2),
    ...(words.length > 2 ? [feature("wording", words.join(" "), wordingWeight)] : []),
  ];
}

/** An excerpt that starts below lit's `FAIL:` line still shows the test's file in its command. */
function testFeatures({ tests, command, location }: Failure): Feature[] {
  const known = tests.filter((test) => !isShard(test)).slice(0, MOST_OF_A_KIND);
  const implied =
    tests.length === 0 && TEST_FILE.exec(`${location?.file ?? ""} ${command ?? ""}`)?.[1];
  return (implied ? [implied] : known).flatMap((test) => {
    const { path } = splitTestName(test);
    // With its directory a test's name is distinctive whatever the suite.
    if (!LIT_PATH.test(path)) return feature("test", path, 2, testKey(test));
    return [feature("test", path, 2), feature("directory", dirname(path), 0.5)];
  });
}

function sourceFile({ kind, location, targets }: Failure): string | null {
  if (location) return isUtilityFile(location.file) ? null : basename(location.file);
  return (kind === "compile-error" && OBJECT_FILE.exec(targets[0] ?? "")?.[1]) || null;
}

function toolFeatures({ kind, command, ...failure }: Failure): Feature[] {
  const piped = command?.split(" | ").map((stage) => stage.split(" ")[0] ?? "");
  const tool = failure.tool ?? piped?.findLast((name) => /^[a-z]+-[a-z-]+$/.test(name));
  if (tool === undefined || !KINDS_OF_A_TOOL.includes(kind)) return [];
  if (!EVERYDAY_TOOL.test(tool)) return [feature("tool", tool, 0.5)];
  return kind === "crash" ? [feature("tool", tool, 0.3, toolFamily(tool))] : [];
}

function named(aspect: Aspect, names: (string | null)[], weight: number): Feature[] {
  const known = [...new Set(names)].filter((name) => name !== null);
  return known.slice(0, MOST_OF_A_KIND).map((name) => feature(aspect, name, weight));
}

function feature(aspect: Aspect, label: string, weight: number, value = label): Feature {
  return { aspect, key: `${aspect} ${value}`.slice(0, LONGEST_KEY), label, weight };
}
