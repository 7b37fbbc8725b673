const ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: "'",
  "#34": "'",
  "#39": "'",
};
const HTML_ENTITY = /&(lt|gt|amp|quot|#34|#39);/g;

/** In order: later rules see what earlier ones left. */
const NOISE: Record<string, readonly [RegExp, string]> = {
  quote: [/[`"‘’“”]/g, "'"],
  backslash: [/\\+/g, "/"],
  anonymousNamespace: [/\{anonymous\}|[('`]anonymous namespace[)']/g, "(anonymous)"],
  standardLibraryVersion: [/\bstd::(?:__1|__2|__cxx11|__ndk1)::/g, "std::"],
  typeAlias: [/ [({]aka '[^']{0,300}'[)}]/g, ""],
  warningAsError: [/\[-Werror(?:=|,-W)/g, "[-W"],
  timestamp: [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*Z?/g, "TIME"],
  shard: [/(Tests?)(?:\.exe)?\/\d+\/\d+(?![\w/])/g, "$1"],
  unitTestDirectory: [/\/\.\//g, "/"],
  // `a/b` may be a division, so a relative path needs a file extension to count as one.
  absoluteDirectory: [
    /(?<![^\s'(<[=,])(?:[A-Za-z]:|\.{1,2}|~)?\/(?:[^\s/'():,]*\/)*(?=[\w.])/g,
    "",
  ],
  relativeDirectory: [/(?<![^\s'(<[=,])(?:[\w.+@-]+\/)+(?=[\w+-]+\.[A-Za-z])/g, ""],
  executableSuffix: [/\.exe\b/gi, ""],
  objectSuffix: [/\.obj\b/g, ".o"],
  libraryVersion: [/\.so(?:\.\d+)+(?:git)?/g, ".so"],
  toolVersion: [/\b(clang|clang\+\+|flang|lld|gcc|g\+\+)-\d+\b/g, "$1"],
  temporarySuffix: [/-[\da-f]{6,8}(?=[.-])/g, ""],
  temporaryName: [
    /\b(?:lit-tmp-\w+|tmp(?=[a-z_]*\d)\w{6,8}\b|cc\w{6}(?=\.[os]\b)|cmTC_\w+)/g,
    "TMP",
  ],
  offloadEntry: [/(__omp_offloading)_[\da-f]+_[\da-f]+/g, "$1"],
  // Windows's exception codes look like addresses.
  address: [/\b0x(?![8c]0000[\da-f]{3}\b)[\da-f]{5,}\b|(?<=\+ ?)0x[\da-f]+/gi, "ADDR"],
  hash: [/\b(?=[a-f]*\d)[\da-f]{12,}\b/gi, "HASH"],
  processId: [/==\d+==|\b(pid|tid|process|thread|port)[ =:]+T?\d+/gi, "$1"],
  host: [/\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?/g, "HOST"],
  position: [/(\.[A-Za-z][\w+]{0,7}|>)(?:(?::\d+){1,2}|\(\d+(?:,\d+)?\))/g, "$1"],
  lineNumber: [/\b(line) \d+/gi, "$1 N"],
  duration: [/\b\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds?|minutes?)\b/g, "DURATION"],
  size: [/\b\d+ (byte|allocation|object)(?:s|\(s\))?/g, "N $1s"],
  dagNode: [/\bt\d+\b/g, "ADDR"],
  virtualRegister: [/%(bb\.)?\d+/g, "%$1N"],
  generatedName: [/(incr_module_|input_line_|\.llvm\.|\.Ltmp|\$_)\d+/g, "$1N"],
  spaces: [/\s+/g, " "],
};

const RULES = Object.values(NOISE);

/** A failure's message is asked for several times in a row: to group, fingerprint and index it. */
let last = { text: "", denoised: "" };

/** Removes what varies between sightings of one fault, and keeps what tells faults apart. */
export function denoise(text: string): string {
  if (text === last.text) return last.denoised;
  let result = text.replace(HTML_ENTITY, (_, name: string) => ENTITIES[name] ?? "");
  for (const [noise, replacement] of RULES) result = result.replace(noise, replacement);
  last = { text, denoised: result.trim() };
  return last.denoised;
}
