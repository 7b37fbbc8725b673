import { basename, dirname, join } from "node:path/posix";
import type { EditedLine } from "../change.js";
import { componentOfPath } from "../components.js";
import {
  canReachTests,
  comparePaths,
  hasCommonName,
  isFileOfTest,
  isObjectFile,
  isSameFile,
  stemOf,
} from "../match-path.js";
import type { Clues, Mention } from "./read-clues.js";
import { addsOtherFunctions, lineBefore, type EditedFile, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";
import type { Link, Observation, Signal } from "./signal.js";
import { differInUse } from "./syntax.js";

/** An edit further from the logged line than this says no more than its file does. */
const NEAR = 30;
const ROLE_VALUES = { error: 1, frame: 0.8, named: 0.5, related: 0.5 };
const SOURCE_FILE = /\.(?:c|cc|cpp|cxx|m|mm|s|cu|f|f90|rs|py|java)$/i;
/** The complaints of formatters and linters, to which comments and white space matter. */
const ABOUT_STYLE =
  /reformat|format(?:ting|ted)\b|-format|gofmt|rustfmt|prettier|code style|white ?space|indent|newline|too long|comment|license|spell|-Wdocumentation/i;

/**
 * Where each line that the log names was before the commits that have been measured so far. A
 * range is measured from its last commit back, so that later edits do not hide who wrote a line.
 */
export type LineTrace = Map<`${string}:${number}`, TracedLine>;

interface TracedLine {
  line: number;
  /** A later commit wrote it, so it did not exist yet. */
  isWrittenLater: boolean;
}

/** Links from the files that the log names to the same files in the change. */
export function linkFiles(
  edits: Edits,
  clues: Clues,
  observation: Observation,
  trace: LineTrace = new Map(),
): Link[] {
  const moved: LineTrace = new Map();
  const mentioned = clues.mentions.flatMap((mention) =>
    (edits.filesByStem.get(stemOf(basename(mention.file))) ?? []).flatMap((file) => {
      if (mention.line === null || file.movedTo !== undefined)
        return linkMention(mention, null, file, clues, observation);
      const untouched = { line: mention.line, isWrittenLater: false };
      const traced = trace.get(`${file.path}:${mention.line}`) ?? untouched;
      const isWrittenLater =
        traced.isWrittenLater || writes(findNearest(traced.line, file.edits), traced.line);
      const former = edits.formerPaths.get(file.path) ?? file.path;
      const before = { line: lineBefore(file, traced.line), isWrittenLater };
      moved.set(`${former}:${mention.line}`, before);
      return linkMention(mention, traced, file, clues, observation);
    }),
  );
  for (const [key, line] of moved) trace.set(key, line);
  return [...mentioned, ...linkTests(edits, clues, observation)];
}

/** A link from the functions that the log names to an edit inside one of them. */
export function linkFunctions({ editsByFunction }: Edits, { functions }: Clues): Link[] {
  return functions.flatMap((name, depth): Link[] => {
    const edit = editsByFunction.get(name);
    if (!edit) return [];
    const signal = { rule: "edits-named-function", edit, name } as const;
    return [{ signal, measure: "nearness", value: 2 / (3 + depth), fact: `function ${name}` }];
  });
}

function linkMention(
  mention: Mention,
  traced: TracedLine | null,
  file: EditedFile,
  clues: Clues,
  observation: Observation,
): Link[] {
  const { path } = file;
  const match = comparePaths(sourceOf(mention.file, path), path);
  if (match === "different") return [];
  const quoted = findQuoted(
    mention,
    file.edits.filter(({ type }) => type === "add"),
  );
  const shown = quoted ?? findQuoted(mention, file.context);
  // The quoted source says best where the line is. The log may also be older than the range's end.
  const line =
    [shown?.newLine ?? null, traced?.line ?? null].find((each) => findNearest(each, file.edits)) ??
    mention.line;
  const nearest = findNearest(line, file.edits);
  const isOnLine = file.cosmeticEdits.some(
    ({ newLine }) => newLine === traced?.line || newLine === mention.line,
  );
  if (!file.isAltered && !isOnLine && !ABOUT_STYLE.test(observation.failure.message)) return [];

  // A build outside the source tree has directories of its own, so another one rules nothing out.
  const { directory } = mention;
  const isInDirectory = directory ? isSameFile(join(directory, mention.file), path) : null;
  const isSure = match === "same" || shown !== null || isInDirectory === true;
  if (!isSure && !mayBeMeant(match, mention, file, clues, observation)) return [];
  // The same name is the same file if anything else agrees.
  const isLikely =
    isSure ||
    (match === "namesake" &&
      (isRareName(path) ||
        editsFunction(file, mention) ||
        (distanceTo(line, nearest) <= (hasCommonName(path) ? 0 : 3) && isInDirectory === null) ||
        (file.status === "deleted" && clues.isMissing)));
  const isAside = line !== null && !quoted && addsOtherFunctions(file, line);
  const value = ROLE_VALUES[mention.role] * (isLikely ? 1 : 0.7) * (isAside ? 0.5 : 1);

  // A file with an error on one of its lines exists, so another change has brought it back.
  if (file.status === "deleted" && mention.line !== null) {
    const signal = { rule: "edits-related-file", path, line: null, nearest: null } as const;
    return [{ signal, measure: "file", value: 0, fact: `removal ${path}` }];
  }
  // A linker names the file that uses a missing symbol.
  const { kind, symbols } = observation.failure;
  const isFileMissing = clues.isMissing && !(kind === "link-error" && symbols.length > 0);
  if (isLikely && isFileMissing && file.status === "deleted") {
    const signal = { rule: "removes-file", path, movedTo: file.movedTo } as const;
    const redeclares = { name: basename(path) };
    return [
      { signal, measure: "file", value: 1, fact: `file ${path}` },
      { signal, measure: "removal", value: 1, fact: `removal ${path}`, redeclares },
    ];
  }
  const distance = isOnLine ? 0 : distanceTo(line, nearest);
  const rule = isLikely ? ruleOf(mention, file, clues, distance) : "edits-namesake";
  const isNoted = mention.role === "related" && rule === "edits-file";
  const signal: Signal = { rule, path, line, nearest, ...(isNoted && { isNoted }) };
  const { lastPath = path } = mention;
  const links: Link[] = [{ signal, measure: "file", value, fact: `file ${lastPath}` }];
  if (nearest || isOnLine) {
    const isEarlier = traced?.isWrittenLater === true && shown === null;
    const where = isEarlier || distance > 3 ? "near" : writes(nearest, line) ? "on" : "at";
    const fact = `${where} ${lastPath}:${mention.line ?? 0}`;
    const nearness = (isEarlier ? 0.5 : 1) / (1 + distance / 5);
    const link = { signal, measure: "nearness", value: value * nearness, fact } as const;
    const redeclares = where === "on" && reshapes(mention, nearest, file);
    links.push(redeclares ? { ...link, redeclares: { name: null } } : link);
  }
  if (quoted) {
    const isNew = !isMoved(quoted, file);
    links.push({
      signal: isNew ? { rule: "adds-failing-line", edit: quoted } : signal,
      measure: "quote",
      value: Math.sqrt(value) * (isNew ? 1 : 0.5),
      fact: `quote ${quoted.text.trim()}`,
    });
  }
  return links;
}

function isMoved(added: EditedLine, { edits }: EditedFile): boolean {
  return edits.some(({ type, text }) => type === "del" && isQuote(text, added.text));
}

/** The line of a note takes the place of another declaration, or is a new one that clashes. */
function reshapes(note: Mention, added: EditedLine | null, { edits }: EditedFile): boolean {
  const replaced = edits.filter(
    (edit) => edit.type === "del" && distanceTo(edit.newLine, added) <= 3,
  );
  if (replaced.length === 0) return note.isClash === true;
  const differs = ({ text }: EditedLine) => differInUse(text, added?.text ?? "");
  return note.isDeclaration === true && replaced.every(differs);
}

/** The source file that an object file was compiled from, if `path` may be that. */
function sourceOf(logged: string, path: string): string {
  if (!isObjectFile(logged) || !SOURCE_FILE.test(path)) return logged;
  const inSourceTree = logged.replace(/CMakeFiles\/[^/]+\.dir\//, "").replace(/[^/]+$/, "");
  const source = inSourceTree + basename(path);
  return comparePaths(source, path) === "same" ? source : basename(path);
}

function mayBeMeant(
  match: "namesake" | "elsewhere",
  mention: Mention,
  { path, isDocumentation }: EditedFile,
  { mentions }: Clues,
  { failure, components }: Observation,
): boolean {
  if (isDocumentation && mention.role === "related") return false;
  if (match === "elsewhere") {
    // Builds copy headers into an include folder of their own.
    if (/(?:^|\/)(?:include|gen|build)\/[^/]+\.h\w*$/.test(mention.file)) return true;
    // A builder may check a part of the repository out under another name.
    const isInSameFolder = basename(dirname(mention.file)) === basename(dirname(path));
    const isOwned = componentOfPath(components, mention.file) !== null;
    return !isOwned && (isRareName(path) || (isInSameFolder && mention.file.startsWith("/")));
  }
  const isSpelledOut = mentions.some(({ file }) => file.endsWith(`/${mention.file}`));
  return !isSpelledOut && canReachTests(path, failure.tests, components);
}

function ruleOf(mention: Mention, file: EditedFile, clues: Clues, distance: number) {
  if (mention.role === "error") return "edits-file";
  if (mention.role === "frame") return "edits-frame";
  if (mention.role === "related") return distance === 0 ? "edits-file" : "edits-related-file";
  // To edit a file does not make it go missing, but to rename it does.
  const isOnlyEdited = clues.isMissing && file.status === "modified";
  const isOnlyPlace = clues.mentions.every(({ role }) => role !== "error" && role !== "frame");
  const isRenamed = clues.isMissing && file.status === "unknown";
  return (isOnlyPlace && !isOnlyEdited) || isRenamed ? "edits-file" : "edits-related-file";
}

/** Few repositories hold two files of a name with this many words. */
function isRareName(path: string): boolean {
  return (
    wordsOf(basename(path).replace(/\..*/, "")).length >= 3 && !path.endsWith("CMakeLists.txt")
  );
}

function editsFunction({ edits, functions }: EditedFile, mention: Mention): boolean {
  const name = mention.function?.split("::").at(-1) ?? "";
  const isNamed = ({ text }: EditedLine) => text.includes(`${name}(`);
  return name.length > 5 && (functions.has(name) || edits.some(isNamed));
}

function writes(edit: EditedLine | null, line: number | null): boolean {
  return edit?.type === "add" && edit.newLine === line;
}

function distanceTo(line: number | null, edit: { newLine: number } | null): number {
  return line === null || edit === null ? Infinity : Math.abs(edit.newLine - line);
}

function findNearest(line: number | null, edits: EditedLine[]): EditedLine | null {
  let nearest: EditedLine | null = null;
  // Of a line that was replaced, the new text comes last.
  for (const edit of edits) {
    if (distanceTo(line, edit) <= Math.min(NEAR, distanceTo(line, nearest))) nearest = edit;
  }
  return nearest;
}

/** The line that the log quotes under this file's name. */
function findQuoted<Line extends EditedFile["context"][number]>(
  { quotes, line }: Mention,
  lines: Line[],
): Line | null {
  const telling = quotes.filter((quote) => /\w\w.*\W.*\w/.test(quote) && quote.length >= 8);
  const found = telling.slice(0, 5).flatMap((quote) => {
    const word = /\w+/.exec(quote)?.[0] ?? "";
    return lines.filter(({ text }) => text.includes(word) && isQuote(quote, text));
  });
  return found.sort((a, b) => distanceTo(line, a) - distanceTo(line, b))[0] ?? null;
}

/** A quote may have lost its spacing, or its end. The edit has lost its comment. */
export function isQuote(quote: string, code: string): boolean {
  const [logged, edited] = [quote.replace(/\s+/g, ""), code.replace(/\s+/g, "")];
  if (edited.length < 6) return false;
  if (logged.startsWith(edited)) return /^(?:$|\/[/*]|#)/.test(logged.slice(edited.length));
  return logged.length >= 25 && edited.startsWith(logged);
}

function linkTests({ files }: Edits, { tests }: Clues, { components }: Observation): Link[] {
  const names = tests.join("\n").toLowerCase();
  const file = files.find(
    ({ path, isAltered }) =>
      isAltered &&
      names.includes(stemOf(basename(path))) &&
      tests.some((test) => isFileOfTest(test, path, components)),
  );
  if (!file) return [];
  const { path } = file;
  return [
    { signal: { rule: "edits-test", path }, measure: "file", value: 1, fact: `file ${path}` },
  ];
}
