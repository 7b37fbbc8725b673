import type { Failure, Frame } from "../log/failure.js";

/** Code that everything calls: a crash in it is about the caller. */
const UTILITY_FILE =
  /(?:^|\/)(?:ADT\/[^/]+|include\/c\+\+\/.+|bits\/[^/]+|sanitizer_common\/.+|(?:Casting|Error|ErrorHandling|ErrorOr|TypeSize|Alignment|MathExtras|SmallVector|ArrayRef|StringRef|DenseMap|APInt|Optional|User|Value|Type|SelectionDAGNodes|MachineInstr|MachineOperand|MCInst)\.(?:h|cpp)|\w+san_(?:interceptors|malloc|new_delete)\w*\.\w+)$/;
const UTILITY_FUNCTION =
  /^(?:std::|__|_?(?:mem|str)[a-z]+$|malloc$|calloc$|realloc$|free$|operator (?:new|delete)|(?:llvm::|mlir::)?(?:(?:dyn_)?cast\w*|isa\w*|Cast(?:Info|IsPossible)|Small(?:Vector|PtrSet|Set)\w*|(?:Mutable)?ArrayRef|StringRef|Dense(?:Map|Set)\w*|APInt|TypeSize|Optional|Expected|Error|PointerUnion|ilist\w*|function_ref|detail|report_\w+_error|reportFatal\w+|llvm_unreachable_internal)(?:::|$))/;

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

export function isUtilityFile(file: string): boolean {
  return UTILITY_FILE.test(file);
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
    (frame) => !UTILITY_FUNCTION.test(frame.function) && !isUtilityFile(frame.file ?? ""),
  );
}

/** Whether the message alone could belong to many unrelated faults. */
export function hasGenericMessage({ kind, cause, message, location }: Failure): boolean {
  if (!cause) return true;
  if (kind === "crash" && location) {
    if (isUtilityFile(location.file)) return true;
    // An assertion's file narrows it down, so words like "timeout" in it are its own.
    if (!/cast<|isa<|unreachable executed/i.test(message)) return countWords(message) < 2;
  }
  return GENERIC_MESSAGE.test(message) || countWords(message) < (location ? 1 : 3);
}

function countWords(message: string): number {
  return (message.match(WORD) ?? []).filter((word) => !FILLER.test(word)).length;
}
