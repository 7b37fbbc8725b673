import { basename } from "node:path/posix";
import { isBuildFile, isTestPath } from "./match-path.js";

const PROSE = "md|markdown|rst|adoc|asciidoc|rdoc|texi";
const IN_MANUAL = "txt|html|png|jpe?g|gif|svg|pdf";
const NOTICE =
  "README|LICEN[CS]E|COPYING|NOTICE|NEWS|CHANGE(?:S|LOG)|AUTHORS|CREDITS|MAINTAINERS|CODE_?OWNERS";

const PROSE_FILE = new RegExp(String.raw`\.(?:${PROSE})$`, "i");
const NOTICE_FILE = new RegExp(String.raw`(?:^|/)(?:${NOTICE})(?:\.(?:txt|${PROSE}))?$`, "i");
const MANUAL_FILE = new RegExp(
  String.raw`(?:^|/)(?:docs?|documentation)/.*\.(?:${PROSE}|${IN_MANUAL})$`,
  "i",
);
/** Test data and build inputs, whatever their names end in. GCC's back ends are `config/*.md`. */
const BUILD_INPUT =
  /(?:requirements|constraints)[^/]*\.txt$|(?:^|\/)(?:config|specs|inputs|templates?|scaffold\w*|skeleton|boilerplate)\/|(?:(?<!la|\bat)test|fixture|golden|snapshot)[^/]*\//i;
/** A program may embed or read the prose that lies among its code, and a site is made of its pages. */
const IN_PROGRAM =
  /(?:^|\/)(?:src|resources|assets|static|data|prompts|expected|content|_?posts|pages|locales?)\//i;
const README = /(?:^|\/)README[^/]*$/i;
/** As in `scripts/changelog`. */
const SCRIPT = /\/[a-z]+$/;
const EXTENSION_IN_LOG = new RegExp(String.raw`\.(?:${PROSE}|${IN_MANUAL})\b`, "gi");
const NOTICE_IN_LOG = new RegExp(`${NOTICE}|ChangeLog`, "g");
const NAME_CHARACTER = /[\p{L}\p{N}_+-]/u;
const LONGEST_NAME = 100;
const MOST_NAMES = 1000;

export function isDocs(path: string): boolean {
  const isDocument =
    MANUAL_FILE.test(path) ||
    (NOTICE_FILE.test(path) && !SCRIPT.test(path)) ||
    PROSE_FILE.test(path);
  // A manual may have a `src` folder of its own, and any folder may have a README.
  const isInProgram = IN_PROGRAM.test(path.replace(MANUAL_FILE, "/")) && !README.test(path);
  return (
    isDocument && !isInProgram && !isTestPath(path) && !isBuildFile(path) && !BUILD_INPUT.test(path)
  );
}

/** Some builds take the project's version from its list of changes. */
export function isChangelog(path: string): boolean {
  return /^(?:CHANGE(?:S|LOG)|NEWS|HISTORY)\b/i.test(basename(path));
}

/** The names of possible documents anywhere in a log, in lower case. Null if they are too many. */
export function findDocumentNames(log: string): string[] | null {
  const names = new Set<string>();
  for (const [notice] of log.matchAll(NOTICE_IN_LOG)) names.add(notice.toLowerCase());
  for (const { 0: extension, index } of log.matchAll(EXTENSION_IN_LOG)) {
    let start = index;
    while (index - start < LONGEST_NAME && NAME_CHARACTER.test(log[start - 1] ?? "")) start--;
    if (start < index) names.add(log.slice(start, index + extension.length).toLowerCase());
    if (names.size > MOST_NAMES) return null;
  }
  // Buffer makes a copy: a slice of the log would keep all of it in memory.
  return [...names].map((name) => Buffer.from(name).toString());
}

/** Whether a document is among a log's names. Null stands for any name. */
export function isNamed(path: string, names: string[] | null): boolean {
  const own = findDocumentNames(basename(path)) ?? [];
  const all = [basename(path).toLowerCase(), ...own];
  return names === null || all.some((name) => names.includes(name));
}
