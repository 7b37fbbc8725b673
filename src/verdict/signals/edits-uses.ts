// A compiler finds fault with old code because of an edit that is far from it: the last use of a name
// is gone, a switch has one more value to handle, or a declaration is behind an `#if`.
import { basename } from "node:path/posix";
import type { EditedLine } from "../change.js";
import { stemOf } from "../match-path.js";
import { findDeclaration } from "./edits-declaration.js";
import type { Clues } from "./read-clues.js";
import { findEdits, IDENTIFIER, onlyOf, type EditedFile, type Edits } from "./read-edits.js";
import { isDistinctive } from "./read-names.js";
import type { Link, Signal } from "./signal.js";
import { declares } from "./syntax.js";

const UNUSED =
  /\bunused[ -](?:variable|function|member|parameter|label|typedef|import)|\b(?:but|and|is)\s+(?:not|never)\s+(?:used|read)|unreferenced\s+(?:local|formal|label|function)|will\s+not\s+be\s+emitted/;
/** A release build leaves these out, and with them the uses that they hold. */
const ASSERTION = /^\s*(?:\w*assert|\w*DCHECK\w*|\w*DEBUG)\(/i;
const UNHANDLED = /\b(?:not\s+(?:explicitly\s+)?handled|not\s+covered)\b/;
/** An enum on one line, or one entry of a table of macros. */
const ENUMERATORS = /\benum\b.*\{|^\s*[A-Z_]+\([\w\s,"]*\)\s*$/;
const CASE_LABEL = /^\s*(?:case\s|default\s*:)/;
const TABLEGEN_RECORD = /^\s*def (\w+)/;
/** What TableGen's back ends put around a record's name, or take off it. */
const GENERATED_AFFIX = /^[A-Z]+_|(?:Attr|Op|Type)$/;
const CONDITION = /^\s*#\s*if/;
/** A use that is further below a local variable may be in another function. */
const LINES_OF_FUNCTION = 30;
/** What a cause is worth if it may concern a namesake. */
const UNSURE = 0.6;

export function linkUses(edits: Edits, clues: Clues): Link[] {
  const { wording, subjects, isMissing } = clues;
  if (UNUSED.test(wording)) return subjects.flatMap((name) => linkUnused(name, edits, clues));
  if (UNHANDLED.test(wording)) return subjects.flatMap((name) => linkUnhandled(name, edits, clues));
  return isMissing ? subjects.flatMap((name) => linkHidden(name, edits)) : [];
}

function linkUnused(name: string, edits: Edits, clues: Clues): Link[] {
  const isLocal = clues.isAboutLocal && !/function/.test(clues.wording);
  const isSure = !isLocal || isDistinctive(name);
  // A class's private member is declared in its header, and used in its source file.
  const mayUse = ({ path, newLine }: EditedLine) =>
    clues.mentions.some(({ role, file, line }) => {
      if (role !== "error" || stemOf(basename(file)) !== stemOf(basename(path))) return false;
      if (basename(file) !== basename(path) || line === null) return !isLocal;
      return newLine >= line && (isSure || newLine - line <= LINES_OF_FUNCTION);
    });
  const isUse = (text: string) => text.match(IDENTIFIER)?.includes(name) === true;
  const edit =
    findRemovedUse(name, findEdits(name, edits).filter(mayUse)) ??
    findConditions(edits, isUse).find(mayUse);
  if (!edit) return [];
  const link = linkCause({ rule: "removes-use", edit, name }, name);
  return [isSure ? { ...link, redeclares: { name } } : { ...link, value: UNSURE }];
}

function findRemovedUse(name: string, found: EditedLine[]): EditedLine | undefined {
  const outside = found.filter(({ text }) => !ASSERTION.test(text));
  const uses = outside.length > 0 ? outside : found;
  return findDeclaration(found, name) ? undefined : onlyOf("del", uses);
}

/** The patch adds the value, or takes its label out of the switch. */
function linkUnhandled(name: string, edits: Edits, { mentions }: Clues): Link[] {
  const found = findEdits(name, edits);
  const values = found.filter(({ text }) => ENUMERATORS.test(text) || declares(text, name));
  const isInSwitchFile = ({ path }: EditedLine) =>
    mentions.some(({ role, file }) => role === "error" && basename(file) === basename(path));
  const labels = [...found, ...findEdits("default", edits)].filter(
    (edit) => CASE_LABEL.test(edit.text) && isInSwitchFile(edit),
  );
  const edit = onlyOf("del", labels) ?? onlyOf("add", values);
  if (!edit) return linkRecord(name, "add", edits);
  const signal = {
    rule: "edits-symbol",
    edit,
    name: found.includes(edit) ? name : "default",
  } as const;
  return [{ ...linkCause(signal, name), redeclares: { name: null } }];
}

/** The patch drops the record that the missing name is generated from, or puts an `#if` before it. */
function linkHidden(name: string, edits: Edits): Link[] {
  const [edit] = findConditions(edits, (text) => declares(text, name));
  if (!edit) return linkRecord(name, "del", edits);
  const link = linkCause({ rule: "guards-name", edit, name }, name);
  return [isDistinctive(name) ? link : { ...link, measure: "name", value: UNSURE }];
}

/** TableGen spells a record in its own way: `def MulAdd` gives `OP_MUL_ADD` or `MulAddAttr`. */
function linkRecord(generated: string, type: EditedLine["type"], edits: Edits): Link[] {
  const plain = (name: string) => name.replace(/^int_|_/g, "").toLowerCase();
  const spellingsOf = (name: string) => [name, name.replace(GENERATED_AFFIX, "")].map(plain);
  const spellings = spellingsOf(generated);
  const isItsRecord = ({ path, text }: EditedLine) => {
    const record = path.endsWith(".td") ? TABLEGEN_RECORD.exec(text)?.[1] : undefined;
    return record !== undefined && spellingsOf(record).some((each) => spellings.includes(each));
  };
  const records = findEdits("def", edits).filter(isItsRecord);
  const edit = onlyOf(type, records);
  if (!edit) return [];
  // Each target has records of its own, and many of their names are the same.
  return [
    { ...linkCause({ rule: "edits-record", edit, name: generated }, generated), value: UNSURE },
  ];
}

/** The conditions that the patch adds just above such an unchanged line. */
function findConditions({ files }: Edits, isWanted: (text: string) => boolean): EditedLine[] {
  const guards = ({ newLine }: EditedLine, { context }: EditedFile) =>
    context.some((next) => next.newLine === newLine + 1 && isWanted(next.text));
  return files.flatMap((file) =>
    file.edits.filter(
      (edit) =>
        edit.type === "add" &&
        CONDITION.test(edit.text) &&
        !file.isDocumentation &&
        guards(edit, file),
    ),
  );
}

function linkCause(signal: Signal, name: string): Link {
  return { signal, measure: "removal", value: 1, fact: `removal ${name}` };
}
