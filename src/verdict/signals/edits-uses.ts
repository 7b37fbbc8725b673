// A compiler finds fault with old code because of an edit that is far from it: the last use of a name
// is gone, a switch has one more value to handle, or a declaration is behind an `#if`.
import { basename } from "node:path/posix";
import type { EditedLine } from "../change.js";
import { stemOf } from "../match-path.js";
import { findDeclaration } from "./edits-declaration.js";
import type { Clues } from "./read-clues.js";
import { findEdits, type Edits } from "./read-edits.js";
import { isDistinctive, wordsOf } from "./read-names.js";
import type { Link } from "./signal.js";
import { declares } from "./syntax.js";

const UNUSED =
  /\bunused[ -](?:variable|function|member|parameter|label|typedef|import)|\b(?:but|and|is)\s+(?:not|never)\s+(?:used|read)|unreferenced\s+(?:local|formal|label|function)|will\s+not\s+be\s+emitted/;
/** A release build leaves these out, and with them the uses that they hold. */
const ASSERTION = /^\s*(?:\w*assert|\w*DCHECK\w*|\w*DEBUG)\(/i;
const UNHANDLED = /\b(?:not\s+(?:explicitly\s+)?handled|not\s+covered)\b/;
/** An enum on one line, or one entry of a table of macros. */
const ENUMERATORS = /\benum\b.*\{|^\s*[A-Z_]+\([\w\s,"]*\)\s*$/;
const TABLEGEN_RECORD = /^\s*def (\w+)/;
const CONDITION = /^\s*#\s*if/;
/** A use that is further below a local variable may be in another function. */
const LINES_OF_FUNCTION = 30;

export function linkUses(edits: Edits, clues: Clues): Link[] {
  const { wording, subjects, isMissing } = clues;
  return subjects.flatMap((name) => {
    if (UNUSED.test(wording)) return linkLastUse(name, edits, clues);
    if (UNHANDLED.test(wording)) return linkNewValue(name, edits);
    return isMissing ? [...linkRecord(name, "del", edits), ...linkCondition(name, edits)] : [];
  });
}

function linkLastUse(name: string, edits: Edits, clues: Clues): Link[] {
  const isLocal = clues.isAboutLocal && !/function/.test(clues.wording);
  const reach = isLocal && !isDistinctive(name) ? LINES_OF_FUNCTION : Infinity;
  // A class's private member is declared in its header, and used in its source file.
  const mayUse = ({ path, newLine }: EditedLine) =>
    clues.mentions.some(({ role, file, line }) => {
      if (role !== "error" || stemOf(basename(file)) !== stemOf(basename(path))) return false;
      if (basename(file) !== basename(path) || line === null) return !isLocal;
      return newLine >= line && newLine - line <= reach;
    });
  const found = findEdits(name, edits).filter(mayUse);
  const outside = found.filter(({ text }) => !ASSERTION.test(text));
  const uses = outside.length > 0 ? outside : found;
  const [edit] = uses;
  if (!edit || uses.some(({ type }) => type === "add") || findDeclaration(found, name)) return [];
  return [linkCause(edit, name, name)];
}

function linkNewValue(name: string, edits: Edits): Link[] {
  const declarations = findEdits(name, edits).filter(
    ({ text }) => ENUMERATORS.test(text) || declares(text, name),
  );
  const [edit] = declarations;
  if (!edit) return linkRecord(name, "add", edits);
  return declarations.some(({ type }) => type === "del") ? [] : [linkCause(edit, name, null)];
}

/** TableGen spells a record in its own way: `def MulAdd` gives `OP_MUL_ADD` or `MulAddAttr`. */
function linkRecord(generated: string, type: EditedLine["type"], edits: Edits): Link[] {
  const records = findEdits("def", edits).flatMap((edit) => {
    const name = edit.path.endsWith(".td") && TABLEGEN_RECORD.exec(edit.text)?.[1];
    return name && isSpelledAs(name, generated) ? { edit, name } : [];
  });
  const [record] = records;
  if (!record || records.some(({ edit }) => edit.type !== type)) return [];
  return [linkCause(record.edit, record.name, type === "del" ? generated : null)];
}

function isSpelledAs(record: string, generated: string): boolean {
  // An intrinsic loses its `int_`.
  const own = wordsOf(record.replace(/^int_/, "")).join("");
  const words = wordsOf(generated);
  const spellings = [words, words.slice(1), words.slice(0, -1)].map((each) => each.join(""));
  return own.length > 3 && spellings.includes(own);
}

/** The patch puts a condition on the line above the missing name's declaration. */
function linkCondition(name: string, { files }: Edits): Link[] {
  for (const { edits, context, isDocumentation } of files) {
    const edit = edits.find(
      ({ type, text, newLine }) =>
        type === "add" &&
        CONDITION.test(text) &&
        context.some((next) => next.newLine === newLine + 1 && declares(next.text, name)),
    );
    if (!edit || isDocumentation) continue;
    const signal = { rule: "guards-name", edit, name } as const;
    return [{ signal, measure: "removal", value: 1, fact: `removal ${name}` }];
  }
  return [];
}

/** A later commit that writes the failing line is the culprit only if it adds a use of `used`. */
function linkCause(edit: EditedLine, name: string, used: string | null): Link {
  const signal = { rule: "edits-symbol", edit, name } as const;
  const redeclares = { name: used };
  return { signal, measure: "removal", value: 1, fact: `removal ${name}`, redeclares };
}
