import { hasGenericMessage } from "../../history/generic.js";
import { denoise } from "../../log/denoise.js";
import { editedLines, type EditedLine } from "../change.js";
import { isTestPath } from "../match-path.js";
import type { Measured, Signal } from "./signal.js";

const STRING_LITERAL = /"((?:[^"\\]|\\.){12,300})"/g;
const IDENTIFIER = /[A-Za-z_]\w*/g;
const NAME_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const COMMENT = /^\s*(?:\/\/|\/\*|\* |# |; )/;
const PROSE_FILE = /\.(?:md|rst)$/;
const FILE_NAME = /^[\w./+-]+\.\w{1,4}$/;
/** Names that any patch to a compiler may hold. */
const EVERYDAY_NAME =
  /^(?:\w+_t|\w+_ptr|\w*_cast\w*|static_assert|string_view|(?:get|set|is|has)[A-Z][a-z]+|get(?:Num\w+|ValueType|DebugLoc|[SZ]ExtValue|\w*SizeInBits)|Small[A-Z]\w+|\w+Ref|Dense(?:Map|Set)|Machine(?:Function|BasicBlock|Instr|Operand)|SelectionDAG|BasicBlock|raw_ostream|runOn\w+|\w+Sanitizer|\w+Error|LLVMContext)$/;

/** The most telling text that the failure and the patch share. */
export function editsText(scene: Measured): Signal | null {
  if (!scene.failure.cause || scene.failure.workerFault) return null;
  const edits = editedLines(scene.change).filter(
    ({ path, text }) => !PROSE_FILE.test(path) && !COMMENT.test(text),
  );
  return addsMessage(edits, scene) ?? editsSymbol(edits, scene) ?? sharesIdentifier(edits, scene);
}

function addsMessage(edits: EditedLine[], { failure }: Measured): Signal | null {
  if (hasGenericMessage(failure)) return null;
  const edit = edits.find(({ type, path, text }) => {
    // A test that expects a message does not produce it.
    if (type !== "add" || isTestPath(path)) return false;
    return [...text.matchAll(STRING_LITERAL)].some(([, literal = ""]) => {
      const phrase = literal.replace(/\\n|%\w+|\{\d*\}/g, "").trim();
      const isTelling = phrase.split(" ").length >= 3 || phrase.length > failure.message.length / 2;
      if (phrase.length < 12 || !isTelling || !failure.message.includes(phrase)) return false;
      return !edits.some((other) => other.type === "del" && other.text.includes(phrase));
    });
  });
  return edit ? { rule: "adds-message", edit } : null;
}

function editsSymbol(edits: EditedLine[], { failure }: Measured): Signal | null {
  for (const name of failure.symbols.slice(0, 20)) {
    const spelling = spellingOf(name, failure.kind === "link-error");
    const edit = spelling && edits.find(({ text }) => holdsWord(text, spelling));
    if (edit) return { rule: "edits-symbol", edit, name };
  }
  return null;
}

/** How source code would spell a symbol, if that is rare enough to mean this symbol. */
function spellingOf(symbol: string, isLinked: boolean): string | null {
  if (FILE_NAME.test(symbol)) return symbol;
  const qualified =
    symbol
      .replace(/\(.*|<.*>/g, "")
      .split(" ")
      .at(-1) ?? "";
  const scopes = qualified.split("::");
  const name = scopes.at(-1) ?? "";
  if (scopes[0] === "std") return null;
  if (countParts(name) > 1 && !EVERYDAY_NAME.test(name)) return name;
  // To a linker a plain name is global, however short.
  return scopes.length > 1 || isLinked ? scopes.slice(-2).join("::") : null;
}

function sharesIdentifier(edits: EditedLine[], { failure }: Measured): Signal | null {
  const names = denoise(failure.message).match(IDENTIFIER) ?? [];
  for (const name of new Set(names.filter(isRare))) {
    const edit = edits.find(({ text }) => holdsWord(text, name));
    if (edit) return { rule: "shares-identifier", edit, name };
  }
  return null;
}

function isRare(name: string): boolean {
  return name.length >= 10 && countParts(name) > 1 && !EVERYDAY_NAME.test(name);
}

function countParts(name: string): number {
  return name.match(NAME_PART)?.length ?? 0;
}

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}
