// A build says that a package, a target or a module is missing. Such names are often plain words,
// so they count only in the files that list or define them.
import { basename, dirname, join } from "node:path/posix";
import type { Failure } from "../../log/failure.js";
import { firstGroup } from "../../log/text/patterns.js";
import type { EditedLine } from "../change.js";
import { isBuildFile, normalizePath } from "../match-path.js";
import { linkFlags } from "./edits-flags.js";
import { linesOfBuildFiles, type Edits } from "./read-edits.js";
import type { Link } from "./signal.js";

const MANIFEST =
  /(?:requirements|constraints)[^/]*\.(?:txt|in)$|(?:Docker|Container|Gem|Pip)file[^/]*$|\.(?:toml|kts)$/;
/** In a script or a workflow, only such lines ask for a package. */
const INSTALLS = /\b(?:install|image:|npm run) /;
const MISSING_TARGET =
  /(?:links to(?::| target)|dependency target) "?([\w:.+-]+)|(?:cannot find|unable to find library|library not found for) -l([\w.+-]+)/;
/** make, ninja, CMake and GN, when a build file lists something that is not there. */
const MISSING_INPUT =
  /No rule to make target [`'‘]([^'’]+)|'([^']+)', needed by|Cannot find source file:\s+(\S+)|\bneeds (\/\/[\w/.-]+)/;
const DEFINED_TARGET = /^\s*add_\w*(?:library|executable|target|tool)\(\s*([\w:.+-]+)/i;
const PYTHON_MODULE = /No module named '([\w.]+)'/;
const NODE_MODULE =
  /Cannot find module '(\.{1,2}\/[\w./-]+)'(?: from '(.+)'|\s+Require stack:\s+- (.+))?/;
const MISSING_HEADER = /\.h\w*['"]?(?::? No such file| file not found)|Cannot open include file/;
const LISTED = /[\w./:+-]+/g;
/** A source, a library, or one item of a list that has a line for each. */
const LINK_INPUT =
  /\.(?:c|cc|cpp|cxx|mm?|S|o|a)\b|(?<!\S)-l\w|(?<![a-z])link|libs|deps|^\s*["']?(?!-W)[\w./:+-]+["']?,?\s*$/i;
const INCLUDE_FOLDER = /include(?! ?\(| \S+$)|(?<!\S)-I/i;
const MODULE_ENDING = /(?:\/(?:__init__|index))?\.(?:py|[cm]?[jt]sx?|json)$/;

/** `text` is the log around the failure. */
export function linkBuild(edits: Edits, failure: Failure, text = failure.message): Link[] {
  const { kind, message, symbols } = failure;
  const target = firstGroup(MISSING_TARGET.exec(message));
  const input = firstGroup(MISSING_INPUT.exec(text));
  const packages = kind === "configure-error" ? symbols : [];
  return [
    ...(target ? linkTarget(target, edits) : []),
    ...(input ? linkInput(input, edits) : []),
    ...packages.flatMap((name) => linkRequest(name, linesOfPackages(edits))),
    ...linkModule(`${text}\n${message}`, edits),
    ...linkFlags(failure, edits),
    ...linkDroppedInput(failure, edits),
  ];
}

/** A linker misses a symbol, or a compiler a header, once a build file no longer says where it is. */
function linkDroppedInput({ kind, message }: Failure, edits: Edits): Link[] {
  // GN checks that a target depends on the library of each header that it includes.
  const missesLibrary = /^undefined symbol|Include not allowed/.test(message);
  const missesHeader = kind === "compile-error" && MISSING_HEADER.test(message);
  if (!missesLibrary && !missesHeader) return [];
  const lines = linesOfBuildFiles(edits);
  const wordsIn = ({ text }: EditedLine) => text.match(LISTED) ?? [];
  // A source that is deleted or moved has links of its own.
  const deleted = edits.files.flatMap(({ path, status }) =>
    status === "deleted" ? basename(path) : [],
  );
  const kept = new Set([
    ...lines.filter(({ type }) => type === "add").flatMap(wordsIn),
    ...deleted,
  ]);
  const edit = lines.find(
    (line) =>
      (missesLibrary ? LINK_INPUT : INCLUDE_FOLDER).test(line.text) &&
      wordsIn(line).some((word) => !kept.has(word) && !kept.has(basename(word))),
  );
  if (!edit) return [];
  const signal = { rule: "removes-build-input", edit } as const;
  return [{ signal, measure: "removal", value: 0.4, fact: "build input" }];
}

function linkTarget(name: string, edits: Edits): Link[] {
  const lines = linesOfBuildFiles(edits);
  const definitions = lines.filter(({ text }) => DEFINED_TARGET.exec(text)?.[1] === name);
  const [edit] = definitions;
  if (!edit) return linkRequest(name, lines);
  if (definitions.some(({ type }) => type === "add")) return [];
  const signal = { rule: "edits-symbol", edit, name } as const;
  return [{ signal, measure: "removal", value: 1, fact: `removal ${name}` }];
}

/** A build file lists an input by its path, or by its name if that is in the same folder. */
function linkInput(input: string, edits: Edits): Link[] {
  const path = normalizePath(input);
  // A goal such as `install` is no file, and is a word of many build files.
  if (!/[./]/.test(path)) return [];
  const inFolder = path.split("/").slice(-2).join("/");
  const mayList = (edit: EditedLine) =>
    edit.text.includes(inFolder) ||
    `/${path}`.endsWith(`/${basename(dirname(edit.path))}/${basename(path)}`);
  const lines = linesOfBuildFiles(edits).filter(mayList);
  const name = asWord(basename(path));
  const wasListed = lines.some(({ type, text }) => type === "del" && name.test(text));
  return wasListed ? [] : linkRequest(basename(path), lines);
}

function linesOfPackages({ files }: Edits): EditedLine[] {
  return files.flatMap(({ path, edits, isDocumentation }) => {
    if (isBuildFile(path) || MANIFEST.test(path)) return edits;
    return isDocumentation ? [] : edits.filter(({ text }) => INSTALLS.test(text));
  });
}

/** The patch asks for the missing thing, and so has written the line that fails. */
function linkRequest(name: string, lines: EditedLine[]): Link[] {
  const word = asWord(name);
  const edit = lines.find(({ type, text }) => type === "add" && word.test(text));
  if (!edit) return [];
  const signal = { rule: "edits-symbol", edit, name } as const;
  return [{ signal, measure: "quote", value: 1, fact: `add ${name}` }];
}

function asWord(name: string): RegExp {
  return new RegExp(String.raw`(?<![\w-])(?:-l)?${name.replace(/\W/g, "\\$&")}(?![\w-]|\.\w)`);
}

/** The patch deletes or moves the file of a module that Python or Node.js cannot find. */
function linkModule(log: string, { files }: Edits): Link[] {
  const { path, movedTo } =
    files.find(
      ({ path, status }) =>
        status === "deleted" && isMissingModule(path.replace(MODULE_ENDING, ""), log),
    ) ?? {};
  if (!path) return [];
  const signal = { rule: "removes-file", path, movedTo } as const;
  return [{ signal, measure: "removal", value: 1, fact: `removal ${path}` }];
}

/** A file of that name anywhere else is only a namesake of the missing package. */
function isMissingModule(module: string, log: string): boolean {
  const python = PYTHON_MODULE.exec(log)?.[1]?.replaceAll(".", "/");
  if (python) return module === python || module === `src/${python}`;
  const [, relative, ...importers] = NODE_MODULE.exec(log) ?? [];
  if (!relative) return false;
  const importer = importers.join("").replaceAll("\\", "/");
  const wanted = join(dirname(importer), relative).replace(MODULE_ENDING, "");
  return wanted === module || (importer.startsWith("/") && wanted.endsWith(`/${module}`));
}
