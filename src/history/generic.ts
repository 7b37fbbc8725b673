import type { Failure, Frame } from "../log/failure.js";
import { PROJECTS } from "../projects/index.js";

/** Code that every program calls, so that a crash in it is the caller's fault. A project adds its own. */
const LIBRARY_FILE =
  /(?:^|\/)(?:include\/c\+\+\/.+|bits\/[^/]+|sanitizer_common\/.+|\w+san_(?:interceptors|malloc|new_delete)\w*\.\w+)$/;
const LIBRARY_FUNCTION =
  /^(?:std::|__|_?(?:mem|str)[a-z]+$|malloc$|calloc$|realloc$|free$|operator (?:new|delete))/;

/** Words that many unrelated faults share. */
const GENERIC_MESSAGE = new RegExp(
  [
    String.raw`^exit code|exit(?:ed)? (?:with )?(?:code|status)|non-zero exit|^error \d+$|\*\*\* .*error`,
    String.raw`timed out|timeout|without output running|terminate called without`,
    String.raw`segmentation fault|bus error|illegal instruction|^aborted|core dumped|^killed|^trace/`,
    String.raw`\bsig(?:segv|abrt|ill|bus|kill|trap|fpe)\b|\bsignal\b \S+$|exception code|access violation`,
    String.raw`stack dump|please submit a bug report|^unreachable executed|^(?:test|build|command)s? failed`,
    String.raw`cast<\w+>\(\)|isa<> used|dyn_cast on a non-existent|(?:idx|index|i) < (?:size\(\)|length)`,
    String.raw`invalid size request on a scalable|implicitly convert a scalable size`,
    String.raw`bad machine code|machine code errors|broken (?:module|function) found`,
    String.raw`does not dominate all uses|out of memory|bad_alloc|^assertionerror\W*(?:(?:true|false|none|\d+|is|not)\W*)*$`,
  ].join("|"),
  "i",
);
const TEMPLATE_ARGUMENT = /\b(?:To|T|X) =\s+(?:const )?(\w+(?:::\w+)+)/g;
const WORD = /[a-z]{2,}/gi;
const FILLER = /^(?:assert(?:ion)?|fail(?:ed|ure)?|error|fatal|false|true|null(?:ptr)?)$/i;

/** Without a failure to tell the project, the lists of all projects apply. */
export function isUtilityFile(file: string, failure?: Pick<Failure, "project">): boolean {
  const projects = PROJECTS.filter(({ id }) => !failure || id === failure.project);
  return LIBRARY_FILE.test(file) || projects.some(({ utilityFiles }) => utilityFiles.test(file));
}

function isUtilityFunction(name: string, { project }: Failure): boolean {
  const own = PROJECTS.find(({ id }) => id === project)?.utilityFunctions;
  return LIBRARY_FUNCTION.test(name) || own?.test(name) === true;
}

/** What a failed `cast<>` or `operator[]` was instantiated with tells its callers apart. */
export function templateArguments({ kind, cause }: Failure): string[] {
  if (kind !== "crash" || !cause) return [];
  return [...cause.text.matchAll(TEMPLATE_ARGUMENT)].flatMap(([, type]) => type ?? []);
}

/** One program goes by several names, of which a builder uses any. */
export function toolFamily(tool: string): string {
  return tool.replace(/\+\+$|-cl$|^ld\.|(?<=^lld)-link$/, "");
}

/** The frames that say where it happened: the project's own code, innermost first. */
export function callers(failure: Failure): Frame[] {
  return failure.frames.filter(
    (frame) =>
      !isUtilityFunction(frame.function, failure) && !isUtilityFile(frame.file ?? "", failure),
  );
}

/** Whether the message alone could belong to many unrelated faults. */
export function hasGenericMessage(failure: Failure): boolean {
  const { kind, cause, message, location } = failure;
  if (!cause) return true;
  if (kind === "crash" && location) {
    if (isUtilityFile(location.file, failure)) return true;
    // An assertion's file narrows it down, so words like "timeout" in it are its own.
    if (!/cast<|isa<|unreachable executed/i.test(message)) return countWords(message) < 2;
  }
  return GENERIC_MESSAGE.test(message) || countWords(message) < (location ? 1 : 3);
}

function countWords(message: string): number {
  return (message.match(WORD) ?? []).filter((word) => !FILLER.test(word)).length;
}
