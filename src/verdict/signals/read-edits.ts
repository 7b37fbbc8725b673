import { basename } from "node:path/posix";
import type { ChangedFile, Diff, EditedLine } from "../change.js";
import { isDocs } from "../documents.js";
import { isBuildFile, isTestPath, stemOf } from "../match-path.js";
import {
  CommentStripper,
  functionDefinedBy,
  startsInComment,
  syntaxOf,
  typeDefinedBy,
  withoutLayout,
} from "./syntax.js";

export interface EditedFile {
  path: string;
  /** `unknown` where the patch is absent or empty, as for a large or binary file. */
  status: "added" | "deleted" | "modified" | "unknown";
  /** A renamed file counts as deleted at its old path. */
  movedTo: string | undefined;
  patch: string;
  /** The edits to its code, without their comments. */
  edits: EditedLine[];
  /** The edits to nothing but comments and white space. */
  cosmeticEdits: EditedLine[];
  /** The lines that its patch shows around the edits. */
  context: { newLine: number; text: string }[];
  /** The first edit inside each function. Tests and documents list none. */
  functions: Map<string, EditedLine>;
  /** The first edit inside each type, likewise. */
  types: Map<string, EditedLine>;
  /** Whether the change can alter what the file does. */
  isAltered: boolean;
  isDocumentation: boolean;
}

/** A diff, read once and indexed. */
export interface Edits {
  files: EditedFile[];
  /** By `stemOf` their path. */
  filesByStem: Map<string, EditedFile[]>;
  /** The edits to code that hold each identifier. Documentation is left out. */
  editsByName: Map<string, EditedLine[]>;
  /** The first edit inside each function. */
  editsByFunction: Map<string, EditedLine>;
  /** The old path of each file that it moves, by the new one. */
  formerPaths: Map<string, string>;
}

export const IDENTIFIER = /[A-Za-z_]\w+/g;

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.*)/;
/** Minified and generated lines are read only this far. */
const LONGEST_LINE = 2000;

// Up to 200 builders report on one change, and each report is measured against it.
const cache = new WeakMap<ChangedFile[], Edits>();

export function readEdits({ files }: Diff): Edits {
  const edits = cache.get(files) ?? indexFiles(files);
  cache.set(files, edits);
  return edits;
}

/** The files whose edits can alter what is built or tested. */
export function alteredFiles({ files }: Edits): EditedFile[] {
  return files.filter(({ isAltered, isDocumentation }) => isAltered && !isDocumentation);
}

/** The paths of those that are no tests. */
export function alteredCode(edits: Edits): string[] {
  return alteredFiles(edits).flatMap(({ path }) => (isTestPath(path) ? [] : path));
}

export function linesOfBuildFiles({ files }: Edits): EditedLine[] {
  return files.flatMap(({ path, edits }) => (isBuildFile(path) ? edits : []));
}

/** The edits that hold a name, or a compound such as `geo/units.h` or `--dry-run`. */
export function findEdits(text: string, { editsByName }: Edits): EditedLine[] {
  const parts = text.match(IDENTIFIER) ?? [];
  const lists = parts.map((part) => editsByName.get(part) ?? []);
  const [fewest = []] = lists.sort((a, b) => a.length - b.length);
  return parts[0] === text ? fewest : fewest.filter((edit) => edit.text.includes(text));
}

/** To rewrite a line that used the name already is no new use. */
export function addsUse(diff: Diff, name: string): boolean {
  const found = findEdits(name, readEdits(diff));
  return found.filter(({ type }) => type === "add").length > found.length / 2;
}

/** The first of these edits, if all of them add or all of them remove. */
export function onlyOf(type: EditedLine["type"], edits: EditedLine[]): EditedLine | undefined {
  return edits.every((edit) => edit.type === type) ? edits[0] : undefined;
}

/** Where a line of the new file was in the old one. An added line gives the one that it replaced. */
export function lineBefore({ edits, cosmeticEdits }: EditedFile, line: number): number {
  const all = [...edits, ...cosmeticEdits];
  const added = new Set(all.flatMap(({ type, newLine }) => (type === "add" ? newLine : [])));
  let start = line;
  while (added.has(start) && added.has(start - 1)) start--;
  let [before, replaced] = [start, 0];
  for (const { type, newLine } of all) {
    if (newLine < start) before += type === "add" ? -1 : 1;
    else if (newLine === start && type === "del") replaced++;
  }
  return before + (added.has(line) ? Math.max(0, Math.min(line - start, replaced - 1)) : replaced);
}

/** The patch only adds whole functions or tests to the file, and this line is in none of them. */
export function addsOtherFunctions({ edits, status }: EditedFile, line: number): boolean {
  if (status !== "modified" || !onlyOf("add", edits)) return false;
  const added = new Set(edits.map(({ newLine }) => newLine));
  // A blank line is not among the edits.
  const starts = edits.filter(({ newLine }) => !added.has(newLine - 1) && !added.has(newLine - 2));
  return !added.has(line) && starts.every(({ text }) => /^\w.*\(/.test(text));
}

function indexFiles(changedFiles: ChangedFile[]): Edits {
  const files = changedFiles.map(readFile);
  const editsByFunction = new Map(files.toReversed().flatMap(({ functions }) => [...functions]));
  const filesByStem = new Map<string, EditedFile[]>();
  const editsByName = new Map<string, EditedLine[]>();
  for (const file of files) {
    append(filesByStem, stemOf(basename(file.path)), file);
    if (file.isDocumentation) continue;
    for (const edit of file.edits) {
      for (const name of edit.text.match(IDENTIFIER) ?? []) append(editsByName, name, edit);
    }
  }
  const formerPaths = new Map(
    files.flatMap(({ path, movedTo }) => (movedTo === undefined ? [] : [[movedTo, path] as const])),
  );
  return { files, filesByStem, editsByName, editsByFunction, formerPaths };
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [value]);
  else if (list.at(-1) !== value) list.push(value);
}

function readFile({ path, patch = "", movedTo }: ChangedFile): EditedFile {
  const hunks = splitHunks(patch);
  const file: EditedFile = {
    path,
    status: movedTo === undefined ? statusOf(hunks[0]) : "deleted",
    movedTo,
    patch,
    edits: [],
    cosmeticEdits: [],
    context: [],
    functions: new Map(),
    types: new Map(),
    isAltered: true,
    isDocumentation: isDocs(path),
  };
  for (const hunk of hunks) readHunk(hunk, file);
  // A patch that shows no edit at all has been cut short, so the file counts by its path.
  file.isAltered =
    file.status !== "modified" || file.edits.length > 0 || file.cosmeticEdits.length === 0;
  return file;
}

interface Hunk {
  oldStart: number;
  newStart: number;
  /** Git names the enclosing function after the line numbers. */
  heading: string;
  lines: string[];
}

function splitHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const header = line.startsWith("@@") ? HUNK_HEADER.exec(line) : null;
    if (header) {
      const [oldStart, newStart] = [Number(header[1]), Number(header[3])];
      hunks.push({ oldStart, newStart, heading: header[5] ?? "", lines: [] });
    } else if (!line.startsWith("\\")) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}

function statusOf(hunk: Hunk | undefined): EditedFile["status"] {
  if (!hunk) return "unknown";
  if (hunk.oldStart === 0) return "added";
  return hunk.newStart === 0 ? "deleted" : "modified";
}

/** Reads both sides of a hunk, and compares them after each run of edited lines. */
function readHunk(hunk: Hunk, file: EditedFile): void {
  const { path } = file;
  const syntax = syntaxOf(path);
  const firstLines = hunk.lines.slice(0, 8).filter((line) => !line.startsWith("+"));
  const isInComment = startsInComment(
    firstLines.map((line) => line.slice(1)),
    syntax,
  );
  const isTest = isTestPath(path);
  const functions = isTest || file.isDocumentation ? null : file.functions;
  const before = new CommentStripper(syntax, isTest, isInComment);
  const after = new CommentStripper(syntax, isTest, isInComment);
  let [oldLine, newLine] = [hunk.oldStart, hunk.newStart];
  let enclosing = functions && functionDefinedBy(hunk.heading);
  let owner = functions && typeDefinedBy(hunk.heading.trim());
  let run: { edit: EditedLine; enclosing: string | null; owner: string | null; isCut: boolean }[] =
    [];

  const endRun = () => {
    if (run.length === 0) return;
    const [removed, added] = (["del", "add"] as const).map((type) =>
      run.filter(({ edit }) => edit.type === type).map(({ edit }) => edit.text),
    ) as [string[], string[]];
    // Opening or closing a comment alters the lines after it.
    const movesComment = before.isInComment !== after.isInComment || run.some((each) => each.isCut);
    const isCosmetic = !movesComment && isSameCode(removed, added, file);
    for (const { edit, enclosing, owner } of run) {
      const isBlank = syntax !== null && !movesComment && !/\S/.test(edit.text);
      (isCosmetic || isBlank ? file.cosmeticEdits : file.edits).push(edit);
      if (isCosmetic || isBlank) continue;
      if (enclosing !== null && !file.functions.has(enclosing)) file.functions.set(enclosing, edit);
      // Git's heading may name a type that has ended, and then the lines are not indented.
      if (owner !== null && /^\s/.test(edit.text) && !file.types.has(owner))
        file.types.set(owner, edit);
    }
    run = [];
  };

  for (const line of hunk.lines) {
    const source = line.slice(1, LONGEST_LINE);
    const type = line.startsWith("+") ? "add" : line.startsWith("-") ? "del" : null;
    if (type === null) endRun();
    const text = (type === "del" ? before : after).strip(source);
    if (functions) enclosing = functionDefinedBy(text) ?? enclosing;
    if (functions) owner = typeDefinedBy(text) ?? owner;
    if (type === null) {
      before.strip(source);
      file.context.push({ newLine, text });
    } else {
      const edit = { path, type, line: type === "add" ? newLine : oldLine, newLine, text } as const;
      run.push({ edit, enclosing, owner, isCut: line.length > LONGEST_LINE });
    }
    if (type !== "add") oldLine++;
    if (type !== "del") newLine++;
    if (text.startsWith("}")) enclosing = owner = null;
  }
  endRun();
}

function isSameCode(removed: string[], added: string[], { path }: EditedFile): boolean {
  const syntax = syntaxOf(path);
  if (!syntax) return false;
  // Most runs differ in their letters, which is much cheaper to see.
  if (countLetters(removed) !== countLetters(added)) return false;
  return withoutLayout(removed, syntax) === withoutLayout(added, syntax);
}

function countLetters(lines: string[]): number {
  let count = 0;
  for (const line of lines) {
    for (let at = 0; at < line.length; at++) if (line.charCodeAt(at) > 32) count++;
  }
  return count;
}
