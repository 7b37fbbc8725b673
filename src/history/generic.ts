import type { Failure, Frame } from "../log/failure.js";
import { PROJECTS } from "../projects/index.js";
import { demangledName } from "./demangle.js";

/** Code that every program calls, so that a crash in it is the caller's fault. A project adds its own. */
const LIBRARY_FILE =
  /(?:^|\/)(?:include\/c\+\+\/.+|bits\/[^/]+|sanitizer_common\/.+|\w+san_(?:interceptors|malloc|new_delete)\w*\.\w+)$/;
const LIBRARY_FUNCTION =
  /^(?:std::|__|_?(?:mem|str)[a-z]+$|malloc$|calloc$|realloc$|free$|operator (?:new|delete))/;

/** Words that many unrelated faults share. */
const GENERIC_MESSAGE = new RegExp(
  [
    String.raw`^exit code|exit(?:ed)? (?:with )?(?:code|status)|non-zero exit|^error \d+$|\*\*\* .*error`,
    String.raw`timed out|timeout|without output running|terminate called without|could not be started`,
    String.raw`segmentation fault|bus error|illegal instruction|^aborted|core dumped|^killed|^trace/`,
    String.raw`\bsig(?:segv|abrt|ill|bus|kill|trap|fpe)\b|\bsignal\b \S+$|exception code|access violation`,
    String.raw`stack dump|please submit a bug report|^unreachable executed|^(?:test|build|command)s? failed`,
    String.raw`cast<\w+>\(\)|isa<> used|dyn_cast on a non-existent|(?:idx|index|i) < (?:size\(\)|length)`,
    String.raw`invalid size request on a scalable|implicitly convert a scalable size`,
    String.raw`unresolved externals$|dso missing from command line|symbol\(s\) not found|linker command failed`,
    // Gradle's short form, which leaves out the message.
    String.raw`^\S+(?:error|exception) at \S+:\d+$`,
    String.raw`bad machine code|machine code errors|broken (?:module|function) found`,
    String.raw`does not dominate all uses|out of memory|bad_alloc|jest encountered an|^assertionerror\W*(?:(?:true|false|none|\d+|is|not)\W*)*$`,
  ].join("|"),
  "i",
);
const TEMPLATE_ARGUMENT = /\b(?:To|T|X) =\s+(?:const )?(\w+(?:::\w+)+)/g;
const LONGEST_BUG_CLASS = 6;
const CAMEL_CASE = /[a-z][A-Z]/;
const WORD = /[a-z]{2,}/gi;
const FILLER = /^(?:assert(?:ion)?|fail(?:ed|ure)?|error|fatal|false|true|null(?:ptr)?)$/i;
const FILE_OR_TEST = /\S*[/\\]\S*|\S+\.[a-z]{1,4}\b|\S*(?:_|::)\S*(?= \.{3}| \()/g;
/** With these a tool says that something failed, or how many things did. */
const STATUS_WORD =
  /^(?:tests?|suites?|specs?|examples?|files?|runs?|ran|pass(?:ed|ing)?|failing|failures|errors|warnings?|skipped|total|time|elapsed|results?|builds?|compilation|compiling|commands?|tasks?|jobs?|steps?|targets?|execution|stopped|found|problems?|npm|err|info|ms|secs?|the|there|were|was|with|for|in|of|to|and|some|see|above)$/i;
/** With these every test framework says that two values differ. */
const COMPARISON_WORD =
  /^(?:expect\w*|received|actual|got|want(?:ed)?|left|right|values?|these|equal\w*|strict(?:ly)?|deep(?:ly)?|same|should|but|was|is|be|to(?:be|equal|match|have|contain|throw|strict)\w*|to|of|not|that|assert\w*|undefined|none|nil|object|equality|\w*(?:Error|Exception|Failure)|org|junit|opentest|java|lang|err)$/i;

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
  return failure.frames
    .map((frame) => ({ ...frame, function: demangledName(frame.function) ?? frame.function }))
    .filter(
      (frame) =>
        !isUtilityFunction(frame.function, failure) && !isUtilityFile(frame.file ?? "", failure),
    );
}

/** Whether the message alone could belong to many unrelated faults. */
export function hasGenericMessage(failure: Failure): boolean {
  const { kind, cause, message, location } = failure;
  if (!cause) return true;
  if (!failure.certain && tellingWords(message.replace(FILE_OR_TEST, " "), STATUS_WORD).length < 3)
    return true;
  if (kind === "crash" && location) {
    if (isUtilityFile(location.file, failure)) return true;
    // An assertion's file narrows it down, so words like "timeout" in it are its own.
    if (!/cast<|isa<|unreachable executed/i.test(message)) return tellingWords(message).length < 2;
  }
  return GENERIC_MESSAGE.test(message) || tellingWords(message).length < (location ? 1 : 3);
}

/** Every use after free reads alike, and only its stack tells it from the next. */
export function isBugClass({ kind, message }: Failure): boolean {
  return kind === "sanitizer" && message.split(" ").length <= LONGEST_BUG_CLASS;
}

/** Whether a check's message holds no more than the values, such as `2 != 1`, that it compared. */
export function isBareComparison({ message }: Failure): boolean {
  const words = tellingWords(message, COMPARISON_WORD);
  return words.length < 2 && !words.some((word) => CAMEL_CASE.test(word));
}

function tellingWords(message: string, ignored = FILLER): string[] {
  return (message.match(WORD) ?? []).filter((word) => !FILLER.test(word) && !ignored.test(word));
}
