// A patch removes or changes a declaration, and a use that it does not touch no longer builds.
import { basename, dirname } from "node:path/posix";
import { isTranslationUnit } from "../../log/toolchains/c-compilers.js";
import { firstGroup } from "../../log/text/patterns.js";
import type { EditedLine } from "../change.js";
import { stemOf } from "../match-path.js";
import type { Clues } from "./read-clues.js";
import { findEdits, IDENTIFIER, type Edits } from "./read-edits.js";
import { isDistinctive } from "./read-names.js";
import { findLostPrototypes } from "./read-prototypes.js";
import type { Link } from "./signal.js";
import { declares, differInUse } from "./syntax.js";

const TYPE = /\b(?:struct|class|interface|enum|type|impl|trait|module|namespace)\s+(\w+)/;
const SIZE_ASSERTION = /(?:assert|BUILD_BUG)[^;]{0,200}?\bsizeof ?\((?:\w+(?: |::))*(\w+)\)/gi;
const MEMBER = /(?<=\.|->)[A-Za-z_]\w+\b(?!\()/g;
const CALLED = /\b[A-Za-z_]\w+(?=\()/g;
const ABOUT_ATTRIBUTE = /nodiscard|unused[-_]result|deprecated/;
const ATTRIBUTE = /\[\[|__\w+|\b[A-Z]+_[A-Z_]+\b/g;
/** Clang's and GCC's notes on an abstract class. */
const UNIMPLEMENTED = /pure\s+virtual\s+method\s+'(\w+)'|note:\s+['‘]virtual [^(\n]*::(\w+)\(/g;
const INITIALISER = /[={;].*/;
const HEADER = /\.h(?:h|pp|xx)?$/;
const ABOUT_MEMBER = /\b(?:member|attribute|field|method|property)\b/;

interface Declaration {
  edit: EditedLine;
  name: string;
  /** The name is unlikely to mean two things. */
  isRare: boolean;
}

export function findDeclaration(lines: EditedLine[], name: string): EditedLine | undefined {
  return lines.slice(0, 200).find(({ text }) => declares(text, name));
}

/** The patch changes a function's prototype, and the error says that a use of it does not fit. */
export function linkSignature(name: string, edits: Edits, clues: Clues): Link[] {
  const found = findLostPrototypes(name, edits);
  const notes = clues.mentions.filter(({ isDeclaration }) => isDeclaration);
  const isNoted = ({ path }: EditedLine) =>
    notes.some(({ file }) => basename(file) === basename(path));
  const edit = notes.length > 0 ? found.find(isNoted) : found[0];
  return edit ? [linkRedeclaration({ edit, name, isRare: isDistinctive(name) }, edits, clues)] : [];
}

/**
 * The patch changes the type of a member that the failing line uses, or gives a function the attribute
 * that the error is about.
 */
export function linkUsedNames(edits: Edits, clues: Clues): Link[] {
  const quoted = clues.mentions.find(({ role }) => role === "error")?.quotes[0] ?? "";
  const [pattern, differ] = ABOUT_ATTRIBUTE.test(clues.wording)
    ? [CALLED, addsAttribute]
    : [MEMBER, changesType];
  // Many types have a `width`, and the quoted line does not say whose it uses.
  const names = [...new Set(quoted.match(pattern))].filter(isDistinctive);
  return names.flatMap((name): Link[] => {
    const found = findEdits(name, edits).filter(({ path }) => HEADER.test(path));
    const declared = (side: EditedLine["type"]) => found.filter(({ type }) => type === side);
    const before = findDeclaration(declared("del"), name);
    const edit = findDeclaration(declared("add"), name);
    if (!before || !edit || !differ(before.text, edit.text)) return [];
    const signal = { rule: "edits-used-declaration", edit, name } as const;
    return [{ signal, measure: "removal", value: 0.6, fact: `removal ${name}` }];
  });
}

function addsAttribute(before: string, after: string): boolean {
  return (after.match(ATTRIBUTE) ?? []).length > (before.match(ATTRIBUTE) ?? []).length;
}

function changesType(before: string, after: string): boolean {
  return differInUse(before.replace(INITIALISER, ""), after.replace(INITIALISER, ""));
}

/** A class that does not override a new pure virtual function has become abstract. */
export function linkPureVirtual(edits: Edits, { wording, text: log }: Clues): Link[] {
  if (!/abstract\s+(?:class|type)/.test(wording)) return [];
  const named = [...log.matchAll(UNIMPLEMENTED)].map((match) => firstGroup(match));
  const mayBeNamed = (text: string) =>
    named.length === 0 || text.match(CALLED)?.some((name) => named.includes(name));
  const pure = findEdits("virtual", edits).filter(
    ({ text }) => /= *0 *;/.test(text) && mayBeNamed(text),
  );
  const removed = new Set(pure.flatMap(({ type, text }) => (type === "del" ? text.trim() : [])));
  const edit = pure.find(({ text }) => !removed.has(text.trim()));
  if (!edit) return [];
  const signal = { rule: "adds-pure-virtual", edit } as const;
  return [{ signal, measure: "removal", value: 0.6, fact: "pure virtual" }];
}

/** A new member may leave an initialiser short, a class abstract, or a size past its limit. */
export function linkNamedTypes({ files }: Edits, { types, mentions, text }: Clues): Link[] {
  // Another source file may have a type of its own by that name.
  const visible = files.filter(
    ({ path }) =>
      !isTranslationUnit(path) || mentions.some(({ file }) => basename(file) === basename(path)),
  );
  return types.flatMap((name): Link[] => {
    const edit = visible.find((file) => file.types.has(name))?.types.get(name);
    if (!edit) return [];
    const signal = { rule: "edits-named-type", edit, name } as const;
    const isMeasured = [...text.matchAll(SIZE_ASSERTION)].some(([, sized]) => sized === name);
    return [{ signal, measure: isMeasured ? "removal" : "name", value: 0.6, fact: `type ${name}` }];
  });
}

export function linkRedeclaration(declaration: Declaration, edits: Edits, clues: Clues): Link {
  const { edit, name, isRare } = declaration;
  const isOwned = isOwnerNamed(declaration, edits, clues);
  // Another class may have a member of that name, and another source file a function of its own.
  const isShared = isRare && !ABOUT_MEMBER.test(clues.text) && !isTranslationUnit(edit.path);
  return {
    signal: { rule: "edits-symbol", edit, name },
    measure: "removal",
    value: isRare || isOwned ? 1 : 0.5,
    fact: `removal ${name}`,
    ...((isOwned || isShared) && { redeclares: { name } }),
  };
}

/** Many things have a `width`, so the log must also name its type or its module. */
function isOwnerNamed({ edit: { path }, name }: Declaration, { files }: Edits, clues: Clues) {
  const context = files.find((file) => file.path === path)?.context ?? [];
  const types = context.flatMap(({ text }) => TYPE.exec(text)?.[1] ?? []);
  const logged = new Set(clues.text.toLowerCase().match(IDENTIFIER));
  return [stemOf(basename(path)), basename(dirname(path)), ...types].some(
    (owner) =>
      owner !== name && !/^(?:src|lib|include)$/.test(owner) && logged.has(owner.toLowerCase()),
  );
}
