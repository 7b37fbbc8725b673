const ITANIUM = /^_?_Z(N[rVK]*[RO]?)?/;
const MICROSOFT = /^\?(?:\?([01]))?((?:[A-Za-z_]\w*@)+)@/;
const LENGTH = /L?(\d+)/y;
/** Parts of template arguments whose digits are no name's length: literals, references and arrays. */
const ATOM = /L(?:[a-z]|S[\dA-Z]*_)n?\d+E|[ST][\dA-Z]*_|S[a-z]|A\d*_|D[a-z]|(?<=E)n?\d+(?=E)/y;
const CLASS_TABLES: Partial<Record<string, string>> = { V: "vtable", I: "typeinfo", T: "VTT" };
const OPENS_GROUP = "FIJLNX";

/**
 * The qualified name in a mangled C++ symbol, without parameters or template arguments, so that a
 * log whose tools do not demangle names the same function. Null for any other text, and for the
 * forms that only a full demangler can read, such as operators and lambdas.
 */
export function demangledName(symbol: string): string | null {
  const table = CLASS_TABLES[/^_?_ZT(.)/.exec(symbol)?.[1] ?? ""];
  const owner = table && demangledName(symbol.replace(/_ZT./, "_Z"));
  if (owner) return `${table} for ${owner}`;
  const parts = itaniumParts(symbol) ?? microsoftParts(symbol);
  return parts?.filter((part) => !part.startsWith("_GLOBAL__N")).join("::") ?? null;
}

function itaniumParts(symbol: string): string[] | null {
  const [start, nested] = ITANIUM.exec(symbol) ?? [];
  if (start === undefined) return null;
  const parts: string[] = [];
  for (let at = start.length; at < symbol.length;) {
    const name = nameAt(symbol, at);
    const code = symbol.slice(at, at + 2);
    if (name) {
      parts.push(name.text);
      if (!nested) return parts;
      at = name.end;
    } else if (code === "St") {
      parts.push("std");
      at += code.length;
    } else if (parts.length === 0) {
      return null;
    } else if (/^[CD]\d/.test(code)) {
      return [...parts, (code.startsWith("D") ? "~" : "") + (parts.at(-1) ?? "")];
    } else if (code.startsWith("B")) {
      at = nameAt(symbol, at + 1)?.end ?? symbol.length;
    } else if (code.startsWith("I")) {
      at = afterTemplateArguments(symbol, at);
    } else {
      return code.startsWith("E") ? parts : null;
    }
  }
  return null;
}

/** A name is its length and then its letters. */
function nameAt(symbol: string, at: number): { text: string; end: number } | null {
  LENGTH.lastIndex = at;
  const length = LENGTH.exec(symbol)?.[1];
  const end = LENGTH.lastIndex + Number(length);
  return end <= symbol.length ? { text: symbol.slice(LENGTH.lastIndex, end), end } : null;
}

function afterTemplateArguments(symbol: string, start: number): number {
  let at = start;
  let depth = 0;
  do {
    ATOM.lastIndex = at;
    const char = symbol.charAt(at);
    if (ATOM.test(symbol)) at = ATOM.lastIndex;
    else if (/\d/.test(char)) at = nameAt(symbol, at)?.end ?? symbol.length;
    else {
      depth += Number(OPENS_GROUP.includes(char)) - Number(char === "E");
      at++;
    }
  } while (depth > 0 && at < symbol.length);
  return at;
}

/** Microsoft's names come innermost first. `?0` stands for a constructor, `?1` for a destructor. */
function microsoftParts(symbol: string): string[] | null {
  const [, special, names] = MICROSOFT.exec(symbol) ?? [];
  const parts = names?.split("@").slice(0, -1).reverse();
  if (!parts || special === undefined) return parts ?? null;
  return [...parts, (special === "1" ? "~" : "") + (parts.at(-1) ?? "")];
}
