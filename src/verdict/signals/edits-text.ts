import { basename } from "node:path/posix";
import { LRUCache } from "lru-cache";
import { hasGenericMessage } from "../../history/generic.js";
import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import { comparePaths, hasCommonName, isTestPath, stemOf } from "../match-path.js";
import { isQuote } from "./edits-code.js";
import {
  findDeclaration,
  linkNamedTypes,
  linkPureVirtual,
  linkRedeclaration,
  linkSignature,
  linkUsedNames,
} from "./edits-declaration.js";
import { linkImports } from "./edits-imports.js";
import { linkUses } from "./edits-uses.js";
import type { Clues } from "./read-clues.js";
import { findEdits, IDENTIFIER, onlyOf, type Edits } from "./read-edits.js";
import { isDistinctive } from "./read-names.js";
import type { Link, Observation } from "./signal.js";
import { syntaxOf } from "./syntax.js";

const STRING_LITERAL = /"((?:[^"\\]|\\.){12,300})"|'((?:[^'\\]|\\.){12,300})'|`([^`]{12,300})`/g;
const SKIP_LIST = /expect|skip|\.status$/i;
const WILDCARD_NAME = /(?<!\S)[\w./-]{8,}\*[\w./*-]*/;
const PLACEHOLDER = /\\[nt]|%[-\d.]*\w*(?:\{[^}]*\}\d?)?|[$#]?\{[^}]*\}/;

/** Links from the names and the words of the error to the lines of the patch. */
export function linkText(edits: Edits, clues: Clues, { failure }: Observation): Link[] {
  if (failure.workerFault) return [];
  return [
    ...linkMessage(edits, failure),
    ...linkLoggedMessage(edits, clues, failure),
    ...linkSkippedGroup(edits, clues),
    ...clues.subjects.flatMap((name) => linkSubject(name, edits, clues, failure)),
    ...clues.mismatched.flatMap((name) => linkSignature(name, edits, clues)),
    ...linkNamedTypes(edits, clues),
    ...linkPureVirtual(edits, clues),
    ...linkUses(edits, clues),
    ...(failure.kind === "compile-error" && !clues.isMissing ? linkUsedNames(edits, clues) : []),
    ...linkImports(edits, clues, failure),
    ...clues.testCases.flatMap((name) => linkTestCase(name, edits)),
    ...clues.calls.flatMap((name) => linkCall(name, edits)),
    ...clues.rareNames.flatMap((name) => linkRareName(name, edits, clues)),
    ...clues.looseQuotes.flatMap((quote) => linkLooseQuote(quote, edits)),
  ];
}

function linkMessage(edits: Edits, failure: Failure): Link[] {
  if (hasGenericMessage(failure)) return [];
  const { message } = failure;
  const found = findPhrase(edits, "add", message, (phrase) => {
    const isTelling = phrase.split(" ").length >= 3 || phrase.length > message.length / 2;
    return phrase.length >= 12 && isTelling && message.includes(phrase);
  });
  if (!found) return [];
  const signal = { rule: "adds-message", edit: found.edit } as const;
  return [{ signal, measure: "message", value: 1, fact: `message ${found.phrase}` }];
}

/** The patch adds a message that a failing test printed, or drops one that it still expects. */
function linkLoggedMessage(edits: Edits, { text }: Clues, failure: Failure): Link[] {
  // A compiler quotes source code, and not what anything prints or expects.
  if (failure.kind === "compile-error") return [];
  const isLogged = (phrase: string) =>
    phrase.length >= 12 && phrase.split(" ").length >= 3 && text.includes(phrase);
  return (["del", "add"] as const).flatMap((type): Link[] => {
    const found = findPhrase(edits, type, text, isLogged);
    if (!found) return [];
    const rule = type === "del" ? "removes-message" : "adds-logged-message";
    const signal = { rule, edit: found.edit } as const;
    return [{ signal, measure: "message", value: 0.5, fact: `${type} ${found.phrase}` }];
  });
}

// Each suspect of a range asks for the words of the same text.
const longWords = new LRUCache<string, string[]>({
  max: 16,
  memoMethod: (text) => [...new Set(text.match(IDENTIFIER))].filter((word) => word.length > 3),
});

/** A phrase in a string that the patch only adds, or only removes. It shares a word with `text`. */
function findPhrase(
  edits: Edits,
  type: EditedLine["type"],
  text: string,
  isWanted: (phrase: string) => boolean,
) {
  // The cache gets a copy, as a slice would keep its whole log in memory.
  const words = longWords.get(text) ?? longWords.memo(structuredClone(text));
  const candidates = new Set(words.flatMap((word) => edits.editsByName.get(word) ?? []));
  for (const edit of candidates) {
    // A test that expects a message does not produce it.
    if (edit.type !== type || !/["'`]/.test(edit.text) || isTestPath(edit.path)) continue;
    const phrase = phrasesOf(edit.text).find(isWanted);
    if (phrase !== undefined && findEdits(phrase, edits).every((each) => each.type === type))
      return { edit, phrase };
  }
  return null;
}

function phrasesOf(code: string): string[] {
  return [...code.matchAll(STRING_LITERAL)]
    .flatMap((match) => (match[1] ?? match[2] ?? match[3] ?? "").split(PLACEHOLDER))
    .map((phrase) => phrase.trim());
}

/** How much it says that the patch holds the name which the error is about. */
function linkSubject(name: string, edits: Edits, clues: Clues, failure: Failure): Link[] {
  const found = findEdits(name, edits);
  if (found.length === 0) return [];
  const removed = found.filter(({ type }) => type === "del");
  const added = found.filter(({ type }) => type === "add");
  const isRare = isDistinctive(name) || (failure.kind === "link-error" && name.length > 3);
  const link = (edit: EditedLine | undefined, isStrong: boolean, value: number): Link[] => {
    if (!edit) return [];
    const signal = { rule: isStrong ? "edits-symbol" : "shares-identifier", edit, name } as const;
    return [{ signal, measure: "name", value, fact: `${edit.type} ${name}` }];
  };

  const oldDeclaration = findDeclaration(removed, name);
  const newDeclaration = findDeclaration(added, name);
  if (clues.isMissing && oldDeclaration && !newDeclaration) {
    if (!isRare && isOfOtherLanguage(oldDeclaration.path, clues)) return [];
    return [linkRedeclaration({ edit: oldDeclaration, name, isRare }, edits, clues)];
  }

  const paths = [...new Set(found.map(({ path }) => path))];
  const mentioned = paths.filter((path) => mayBeMentioned(path, clues));
  const inFailingFile = found.findLast(({ path }) => mentioned.includes(path));
  if (!isRare || (clues.isAboutLocal && !inFailingFile))
    return link(inFailingFile, false, removed.length === 0 ? 0.6 : 0.3);

  const edit = inFailingFile ?? newDeclaration ?? added[0] ?? removed[0];
  const isBuildError = failure.tests.length === 0 && failure.kind !== "crash";
  const isDefined = (newDeclaration ?? oldDeclaration) !== undefined;
  const isNamedByParser = failure.symbols.some((symbol) => symbol.includes(name));
  // Without a place in the log, nothing says that another use of the name is the failing one.
  const isOnlyUse = clues.isMissing && clues.mentions.every(({ role }) => role !== "error");
  const isStrong = isNamedByParser || isOnlyUse || (isBuildError && isDefined);
  const isOneSided = added.length === 0 || removed.length === 0;
  // To use a name in one file does not make it go missing in another.
  const elsewhere = clues.isMissing && !isOnlyUse ? 0.3 : 0.6;
  return link(
    edit,
    isStrong,
    (isOneSided ? 1 : 0.7) * (inFailingFile || isDefined ? 1 : elsewhere),
  );
}

/** A script's `size` is not the one that a C file misses. */
function isOfOtherLanguage(path: string, { mentions }: Clues): boolean {
  const failing = mentions.find(({ role }) => role === "error")?.file ?? "";
  const [own, theirs] = [syntaxOf(path), syntaxOf(failing)];
  return own !== null && theirs !== null && own !== theirs;
}

/** The log names the file or its header, and not another folder's `index.js` or `Makefile`. */
function mayBeMentioned(path: string, { mentions }: Clues): boolean {
  const stem = stemOf(basename(path));
  const named = mentions.filter(({ file }) => stemOf(basename(file)) === stem);
  return named.some(({ file }) => !hasCommonName(path) || comparePaths(file, path) !== "elsewhere");
}

/** The patch adds the failing test, or takes it off a list of those that are skipped. */
function linkTestCase(name: string, edits: Edits): Link[] {
  const edit = findEdits(name, edits).find(({ path }) => isTestPath(path) || SKIP_LIST.test(path));
  if (!edit) return [];
  const signal = { rule: "edits-test-case", edit, name } as const;
  return [{ signal, measure: "name", value: 1, fact: `test ${name}` }];
}

/** The patch takes a pattern such as `Upload.Compressed*` off a list of the tests that are skipped. */
function linkSkippedGroup({ files }: Edits, { tests }: Clues): Link[] {
  const lines = files.flatMap(({ path, edits }) =>
    SKIP_LIST.test(path) && !syntaxOf(path) ? edits : [],
  );
  for (const edit of lines) {
    const name = edit.type === "del" && WILDCARD_NAME.exec(edit.text)?.[0];
    if (!name || !tests.some((test) => fitsWildcard(test, name))) continue;
    if (lines.some(({ type, text }) => type === "add" && text.includes(name))) continue;
    const signal = { rule: "edits-test-case", edit, name } as const;
    return [{ signal, measure: "name", value: 1, fact: `test ${name}` }];
  }
  return [];
}

function fitsWildcard(test: string, pattern: string): boolean {
  const [start = "", ...parts] = pattern.split("*");
  return test.startsWith(start) && parts.every((part) => test.includes(part, start.length));
}

function linkCall(name: string, { editsByFunction }: Edits): Link[] {
  const edit = editsByFunction.get(name);
  if (!edit) return [];
  const isSure = isDistinctive(name) || stemOf(basename(edit.path)) === name.toLowerCase();
  const rule = isSure ? "edits-called-function" : "shares-identifier";
  const value = isSure ? 1 : 0.5;
  return [{ signal: { rule, edit, name }, measure: "name", value, fact: `function ${name}` }];
}

function linkRareName(name: string, edits: Edits, { tests, mentions }: Clues): Link[] {
  // The name of a test or a file is a fact about the place, and is counted there.
  if ([...tests, ...mentions.map(({ file }) => file)].some((each) => each.includes(name)))
    return [];
  const [edit] = findEdits(name, edits);
  if (!edit) return [];
  const signal = { rule: "shares-identifier", edit, name } as const;
  return [{ signal, measure: "name", value: 0.4, fact: `${edit.type} ${name}` }];
}

/** A long line of the log that the patch adds word for word. */
function linkLooseQuote(quote: string, edits: Edits): Link[] {
  const name = quote.match(IDENTIFIER)?.find(isDistinctive);
  if (name === undefined || quote.length < 25) return [];
  const found = findEdits(name, edits).filter(({ text }) => isQuote(quote, text));
  const edit = onlyOf("add", found);
  if (!edit) return [];
  const signal = { rule: "shares-identifier", edit, name } as const;
  return [{ signal, measure: "quote", value: 0.6, fact: `quote ${quote}` }];
}
