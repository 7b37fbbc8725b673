import { basename } from "node:path/posix";
import type { Fingerprinted } from "../../history/fingerprint.js";
import { FRAGMENT } from "../../history/fragment.js";
import { callers, isUtilityFile } from "../../history/generic.js";
import type { Failure } from "../../log/failure.js";
import { directoryIn } from "../../log/toolchains/make.js";
import { isBareName, isObjectFile, isSystemFile, normalizePath, stemOf } from "../match-path.js";
import { readArea, type Area } from "./read-area.js";
import { readNames, type Names } from "./read-names.js";
import type { Observation } from "./signal.js";

/** A file that the log names. */
export interface Mention {
  file: string;
  /** Where make was, if the log names the file without a directory. */
  directory?: string | undefined;
  /** The file's path at the end of the range, if a later commit moves it there. */
  lastPath?: string;
  line: number | null;
  /**
   * - `error`: the error is in it.
   * - `frame`: it is near the top of the stack.
   * - `named`: the error's words name it, as a missing file or a failed target.
   * - `related`: a note, an include chain or a deeper frame names it.
   */
  role: "error" | "frame" | "named" | "related";
  function: string | null;
  /** The source lines that the log quotes under it. */
  quotes: string[];
  /** A note points at it as the declaration that the failing line does not fit. */
  isDeclaration?: boolean;
  /** A note points at it as what the failing line clashes with: a definition, a macro or a private member. */
  isClash?: boolean;
}

/** All that a failure's text offers to look for in a change. */
export interface Clues extends Names {
  text: string;
  /** Most telling first. */
  mentions: Mention[];
  /** Lines that may be source code, under no file's name. */
  looseQuotes: string[];
  tests: string[];
  area: Area;
}

const TOP_FRAMES = 3;
const DEEPEST_FRAME = 8;
const MOST_MENTIONS = 40;
const MOST_TESTS = 100;

const PATH = /(?:\b[A-Za-z]:(?=[\\/]))?[\p{L}\p{N}_.+@~\\/-]{3,}/gu;
/** `:12`, `(12,5)`, Maven's `:[12,5]`, Python's `", line 12`, Coverity's `: 12 in` and Dart's `: 12:`. */
const LINE_NUMBER = /^(?::\[?|: (?=\d+(?: in |: ))|\(|["']?,? (?:on )?line )(\d+)/;
const FILE_NAME =
  /[\p{L}\p{N}_+-]\.[A-Za-z][\w+]{0,9}$|(?:^|\/)(?:\w*[Mm]akefile|Dockerfile|Kconfig|BUILD|Gemfile)$/u;
const FRAME_LINE =
  /^\s*(?:#\d+\s|at\s|File "|from \S+:\d+:in |# \.\/)|\s\+0x[\da-f]+$|:\d+: in \S+$/;
/** The parser reads a sanitizer's first stack. The one under this heading is as much at fault. */
const OTHER_ACCESS = /^\s*(?:freed by thread|Previous (?:atomic )?(?:read|write) of)/;
const NOTE_LINE =
  /\bnote\b|included from|^\s*from |(?:required|instantiated|inlined) from|see (?:previous |decl|ref)|(?:declared|defined) (?:here|at)|\*\*\* \[|^\s*:::/i;
const DECLARATION_NOTE = /\b(?:declared|defined|declaration|definition|candidate|overridden)\b/;
const CLASH_NOTE =
  /previous(?:ly)? (?:defin|declar)|expanded from macro|in definition of macro|declared (?:private|protected) here/;
const ERROR_LINE =
  /error|\bfail|fatal|\bcannot\b|can't|could not|unable to|undefined|no such|not found|no rule|missing|panic|assert|exception|\.o: in function|^E[: ]|would reformat/i;
const WARNING_LINE = /\bwarning\b(?: \w+)?[:[]|^\[warn/i;
/** Python prints these while the tests go on. */
const RUNTIME_WARNING = /:\d+: \w+Warning: /;
const GUTTER = /^\s*(?:>?\s*\d+\s*[|│]|>(?=\s)|\[\s*\d+s\])/;
const LIT_TEST =
  /^\s*(?:[A-Z]+: )?([\w+-]+(?: [\w+-]+)*? ?:: ?(?:[\w-]+ :: )*[\w./+-]+\.\w+)(?: \(.*)?$/;

const cache = new WeakMap<object, Clues>();

export function readClues({ failure, report }: Pick<Observation, "failure" | "report">): Clues {
  // One failure stands for every log in which none was found.
  const key = failure === FRAGMENT ? report : failure;
  const clues =
    cache.get(key) ??
    report.ahead?.get(failure)?.clues ??
    findClues(failure, report.passages?.[failure.fingerprint]);
  cache.set(key, clues);
  return clues;
}

function findClues(failure: Fingerprinted, passage: string | undefined): Clues {
  const own = failure.cause?.text ?? "";
  const whole = passage ?? (failure.context === "" ? own : failure.context);
  const lines = dropWarnings(whole.split("\n"), own);
  const { mentions, looseQuotes } = readMentions(lines, failure);
  const listed = lines.flatMap(
    (line) => LIT_TEST.exec(line)?.[1]?.replace(/ ?:: ?/g, " :: ") ?? [],
  );
  const text = [...lines, ...failure.tests.slice(0, 10)].join("\n");
  const tests = (failure.tests.length > 0 ? failure.tests : listed).slice(0, MOST_TESTS);
  const places = mentions.flatMap(({ role, file }) =>
    role === "error" || role === "frame" ? file : [],
  );
  // A linker may name only the object, which lies in a folder named like that of its source.
  const objects = mentions.flatMap(({ file }) => (isObjectFile(file) ? file : []));
  const area = readArea(places.every(isBareName) ? [...places, ...objects] : places, tests, text);
  return { text, mentions, looseQuotes, tests, area, ...readNames(failure, lines) };
}

/** A warning beside an error did not fail the build, and neither did the lines under it. */
function dropWarnings(lines: string[], cause: string): string[] {
  const isError = (line: string) => /\berror\b/i.test(line);
  const isFatal = lines.some((line) => /warnings? (?:being )?treated as error/.test(line));
  if (isFatal || WARNING_LINE.test(cause) || (cause === "" && !lines.some(isError))) return lines;
  let isUnderWarning = false;
  return lines.filter((line) => {
    if (isError(line) || cause.includes(line.trim())) isUnderWarning = false;
    else if (WARNING_LINE.test(line)) isUnderWarning = true;
    return !isUnderWarning;
  });
}

/** The failing source file, then the files of the top meaningful frames. */
function placesOf(failure: Failure, directory?: string): Mention[] {
  const frames = callers(failure)
    .slice(0, DEEPEST_FRAME)
    .flatMap(({ file, ...frame }, depth): Mention[] => {
      const role = depth < TOP_FRAMES ? "frame" : "related";
      return file === null ? [] : [{ ...frame, file: normalizePath(file), role, quotes: [] }];
    });
  if (!failure.location) return frames;
  const [file, line] = [normalizePath(failure.location.file), failure.location.line];
  return [
    { file, directory, line, function: failure.function, role: "error", quotes: [] },
    ...frames,
  ];
}

function readMentions(lines: string[], failure: Failure) {
  const mentions = placesOf(failure, directoryIn(lines[0] ?? ""));
  const looseQuotes: string[] = [];
  let quotes = looseQuotes;
  let depth = 0;
  let readsFrames = failure.frames.length === 0;
  const isComplaint = (line: string) =>
    ERROR_LINE.test(line) || (failure === FRAGMENT && WARNING_LINE.test(line));
  for (const [index, line] of lines.entries()) {
    const paths = GUTTER.test(line) && !/error/.test(line) ? [] : pathsIn(line, lines[index + 1]);
    const place = paths.find((path) => path.line !== null);
    if (!place) quotes.push(line.replace(GUTTER, "").trim());
    const isFrame = FRAME_LINE.test(line);
    if (failure.frames.length > 0 && !isFrame) [readsFrames, depth] = [OTHER_ACCESS.test(line), 0];
    // rustc gives a note's place on the line below its words.
    const words =
      /^\s*--> /.test(line) && /^note: /.test(lines[index - 1] ?? "")
        ? `${lines[index - 1]} ${line}`
        : line;
    // An error's words may go on over the next two lines.
    const isError = lines.slice(Math.max(0, index - 2), index + 1).some(isComplaint);
    for (const path of paths) {
      const known = mentions.find(
        ({ file, line }) => basename(file) === basename(path.file) && line === path.line,
      );
      const isLibrary = isSystemFile(path.file);
      const isRuntime = failure.frames.length > 0 && isUtilityFile(path.file, failure);
      let role: Mention["role"] | null;
      if (known || isLibrary || RUNTIME_WARNING.test(line)) role = null;
      else if (isFrame) role = readsFrames && !isRuntime ? frameRole(depth++) : null;
      else if (NOTE_LINE.test(words)) role = "related";
      else if (path === place) role = "error";
      else role = isError ? "named" : null;
      const isDeclaration = role === "related" && !isFrame && DECLARATION_NOTE.test(words);
      const note = { isDeclaration, isClash: role === "related" && CLASH_NOTE.test(words) };
      const mention = role && { ...path, ...note, role, function: null, quotes: [] };
      if (mention) mentions.push(mention);
      if (path === place) quotes = (known ?? mention)?.quotes ?? [];
    }
  }
  const targets = failure.targets.slice(0, 10).map((target): Mention => {
    return { file: normalizePath(target), line: null, role: "named", function: null, quotes: [] };
  });
  const order = ["error", "frame", "named", "related"];
  // An object file says less about where its source is than the source's own path does.
  const sources = mentions.filter(({ file }) => !isObjectFile(file) && !isBareName(file));
  const isRepeat = ({ file }: Mention) =>
    isObjectFile(file) &&
    sources.some((each) => stemOf(basename(each.file)) === stemOf(basename(file)));
  return {
    mentions: [...mentions, ...targets]
      .filter((mention) => !isRepeat(mention))
      .sort((a, b) => order.indexOf(a.role) - order.indexOf(b.role))
      .slice(0, MOST_MENTIONS),
    looseQuotes,
  };
}

function frameRole(depth: number): Mention["role"] | null {
  return depth < TOP_FRAMES ? "frame" : depth < DEEPEST_FRAME ? "related" : null;
}

function pathsIn(line: string, nextLine = ""): Pick<Mention, "file" | "line">[] {
  // A mail or a commit message may wrap a path in the middle.
  const isWrapped = /[\\/][\w-]*$/.test(line) && /^\s*[\w\\/.-]+\.\w+[:(]\d/.test(nextLine);
  const text = isWrapped ? line + nextLine.trim() : line;
  return [...text.matchAll(PATH)].flatMap(({ 0: word, index }) => {
    const isElided = /[\]>})…]/.test(text[index - 1] ?? "") && /^[\\/]/.test(word);
    const file = normalizePath(word.slice(Number(isElided)).replace(/\.+$/, ""));
    const number = LINE_NUMBER.exec(text.slice(index + word.length, index + word.length + 20));
    const isUrl = word.startsWith("//") && /https?:$/.test(text.slice(0, index));
    const isCall = number === null && text[index + word.length] === "(" && isBareName(file);
    const isFile = FILE_NAME.test(file) || (number !== null && /[a-z]\/\w+$/i.test(file));
    return isFile && !isUrl && !isCall ? { file, line: number ? Number(number[1]) : null } : [];
  });
}
