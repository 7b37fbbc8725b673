import { stripVTControlCharacters } from "node:util";

export interface ChangedFile {
  path: string;
  /** Its hunks in unified form. GitHub leaves them out for large and binary files. */
  patch?: string;
  /** A renamed file is listed under both of its paths, and the old one has the new one here. */
  movedTo?: string | undefined;
}

/** What a commit or a pull request edits. Without its files, `filesComplete` is false. */
export interface Diff {
  files: ChangedFile[];
  filesComplete: boolean;
}

/** What is known of a pull request. */
export interface Change extends Diff {
  /** The pull requests that it says it relands. */
  relands: number[];
  mergedAt: number | null;
  /** Of an open pull request: the commit whose files these are. */
  head?: string;
}

export const UNKNOWN_CHANGE: Change = {
  files: [],
  filesComplete: false,
  relands: [],
  mergedAt: null,
};

export interface EditedLine {
  path: string;
  type: "add" | "del";
  /** In the new file for an added line, and in the old file for a removed one. */
  line: number;
  /** Where the line is, or would be, in the new file. */
  newLine: number;
  text: string;
}

const HUNK_SIZES = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const QUOTED_PATH = String.raw`"(?:[^"\\]|\\.)*"`;
const GIT_PATHS = [
  new RegExp(`^(${QUOTED_PATH}) (.+)$`),
  new RegExp(`^(.+) (${QUOTED_PATH})$`),
  // A path may hold spaces, so the two are told apart by being equal, or by the second's prefix.
  /^((?:\w\/)?(.+)) (?:\w\/)?\2$/,
  /^(.+?) (b\/.+)$/,
];
/** A merge's combined diff leaves out every file that one side had already. */
const UNLISTED_BY_GIT =
  /^(?:diff --(?:cc|combined) |Submodule .* (?:[\da-f]+\.\.|contains \w+ content))/m;
/** What is on one side only may be a whole folder. */
const UNLISTED_BY_DIFF =
  /^(?:Only in .*: |(?:Binary files|Files|Symbolic links) .* differ\s*$|File .* while file )/m;
const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
};

interface FileDiff {
  /** Null for the side on which the file does not exist. */
  from: string | null;
  to: string | null;
  hunks: string[];
  isRenamed?: boolean;
}

/**
 * Reads what `git diff`, `git format-patch` or `diff -u` prints, with or without colours. A renamed
 * file counts under both of its names.
 */
export function filesOfDiff(diff: string): ChangedFile[] {
  const plain = diff.includes("\x1b") ? stripVTControlCharacters(diff) : diff;
  const lines = plain.split(/\r?\n/);
  const files: FileDiff[] = [];
  /** The file whose `diff --git` header is being read. */
  let opened: FileDiff | undefined;
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = [lines[at], lines[at + 1], lines[at + 2]];
    const move = opened && /^(rename|copy) (from|to) (.+)/.exec(line);
    if (line.startsWith("diff --git ")) files.push((opened = readGitHeader(line.slice(11))));
    else if (opened && move) {
      const path = unquote(move[3] ?? "");
      opened.isRenamed = move[1] === "rename";
      if (move[2] === "to") opened.to = path;
      else opened.from = move[1] === "copy" ? null : path;
    } else if (line.startsWith("--- ") && next.startsWith("+++ ") && HUNK_SIZES.test(third)) {
      if (!opened) files.push(readPaths(line.slice(4), next.slice(4)));
      at++;
    } else if (HUNK_SIZES.test(line)) {
      const end = endOfHunk(lines, at);
      files.at(-1)?.hunks.push(lines.slice(at, end).join("\n"));
      [at, opened] = [end - 1, undefined];
    }
  }
  return files.flatMap(({ from, to, hunks, isRenamed }): ChangedFile[] => {
    const path = to ?? from;
    if (path === null) return [];
    const file = hunks.length > 0 ? { path, patch: hunks.join("\n") } : { path };
    if (from === null || from === path) return [file];
    // `diff -u old.c new.c` gives two paths as well, although nothing has moved.
    return [file, isRenamed ? { path: from, movedTo: path } : { path: from }];
  });
}

/** As `filesOfDiff`, for a diff that a person gives, which may tell of changes that it does not show. */
export function readDiff(diff: string): Diff {
  const plain = stripVTControlCharacters(diff);
  const isOfGit = /^diff --git /m.test(plain);
  const hidesFiles = UNLISTED_BY_GIT.test(plain) || (!isOfGit && UNLISTED_BY_DIFF.test(plain));
  return { files: filesOfDiff(plain), filesComplete: !hidesFiles };
}

/** A hunk ends where its header says, so a mail's signature or the next message is no part of it. */
function endOfHunk(lines: string[], header: number): number {
  const sizes = HUNK_SIZES.exec(lines[header] ?? "");
  let [removed, added] = [Number(sizes?.[1] ?? 1), Number(sizes?.[2] ?? 1)];
  let at = header + 1;
  for (; at < lines.length && (removed > 0 || added > 0); at++) {
    // Editors strip the space from an empty line of context.
    const mark = lines[at]?.[0] ?? " ";
    if (!" +-\\".includes(mark)) break;
    if (mark === " " || mark === "-") removed--;
    if (mark === " " || mark === "+") added--;
  }
  return at;
}

function readGitHeader(paths: string): FileDiff {
  for (const pattern of GIT_PATHS) {
    const [, from, second] = pattern.exec(paths) ?? [];
    if (from !== undefined && second !== undefined)
      return readPaths(from, paths.slice(from.length + 1));
  }
  return { from: null, to: null, hunks: [] };
}

function readPaths(oldField: string, newField: string): FileDiff {
  // `diff -u` puts the file's time after a tab.
  const [from = null, to = null] = [oldField, newField].map((field) => {
    const path = unquote(field.replace(/\t.*/, "").trimEnd());
    return path === "/dev/null" ? null : path;
  });
  // Git's prefixes differ between the sides, so equal paths have none.
  const strip = (path: string | null) =>
    from === to ? path : (path?.replace(/^[abciow12]\//, "") ?? null);
  return { from: strip(from), to: strip(to), hunks: [] };
}

/** Git quotes a path that holds unusual characters, and writes its bytes in octal. */
function unquote(field: string): string {
  if (!/^".*"$/.test(field)) return field;
  return field
    .slice(1, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, letter: string = "") => {
      if (octal === undefined) return ESCAPES[letter] ?? letter;
      const bytes = octal
        .slice(1)
        .split("\\")
        .map((digits) => parseInt(digits, 8));
      return Buffer.from(bytes).toString();
    });
}
