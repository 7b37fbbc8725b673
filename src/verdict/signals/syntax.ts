/** What is needed of a language to tell its code from its comments and its layout. */
export interface Syntax {
  /** Matches a string literal, or the start of a comment. */
  token: RegExp;
  hasBlockComments: boolean;
  /** Whether indentation and line breaks carry no meaning. */
  isFreeForm: boolean;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60`;

function syntax(comment: string, isFreeForm: boolean): Syntax {
  const token = new RegExp(`${STRING}|(${comment})`, "g");
  return { token, isFreeForm, hasBlockComments: comment.includes(String.raw`\/\*`) };
}

const SYNTAXES: [RegExp, Syntax][] = [
  [
    /\.(?:[ch](?:c|h|pp|xx|\+\+)?|cppm|inc|inl|ipp|def|td|mm|cuh?|cl|hip|java|kts?|cs|go|rs|swift|dart|[cm]?[jt]sx?|proto|mlir|glsl|hlsl|php)$/i,
    syntax(String.raw`(?<![:\\])\/\/|\/\*`, true),
  ],
  [
    /(?:\.(?:pyi?|rb|p[lm]|(?:ba|z)?sh|cmake|mk|am|ya?ml|toml|cfg|bzl|bazel|gni?|gypi?|exs?)|(?:^|\/)(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile|Dockerfile|BUILD|meson\.build|requirements[\w-]*\.txt))$/,
    syntax(String.raw`(?<!\S)#(?!!)`, false),
  ],
  [/\.ll$/, syntax(";", true)],
];

/** Comments that a compiler, a linter or a documentation test acts on. */
const DIRECTIVE =
  /^\/\/(?:go:|export |\s*\+build)|^\/\/\/\s*<reference|^\/\/[/!].*(?:```|;\s*$)|\b(?:nolint|noqa|eslint|pylint|rubocop|shellcheck|prettier-ignore|clang-format o|fall(?:s|-| )?thr(?:u|ough)|pragma|coding[:=]|type: |frozen_string_literal|syntax=|#include)|@(?:ts-|jsx|jest-|type\b)/i;
/** Comments in which a test says what to run and what to expect. */
const CHECK =
  /\b(?!(?:TODO|FIXME|NOTE|XXX|NB|COM):)[A-Z][A-Z\d_]+[\w{}-]*:|\b\w+-(?:error|warning|note|remark|no-diagnostics)\b|\{ dg-|\b[Oo]utput:|\/\/[~@]|\bwant ["`]|\bERROR\b/;
const SPACE_OUTSIDE_STRINGS = new RegExp(String.raw`(${STRING})|(?<=\w)(\s+)(?=\w)|\s+`, "g");

/** Null for a file in which any character may matter, such as a test's expected output. */
export function syntaxOf(path: string): Syntax | null {
  return SYNTAXES.find(([pattern]) => pattern.test(path))?.[1] ?? null;
}

/** Takes the comments out of consecutive lines of one file. */
export class CommentStripper {
  constructor(
    private readonly syntax: Syntax | null,
    private readonly isTest: boolean,
    public isInComment: boolean,
  ) {}

  strip(line: string): string {
    if (!this.syntax) return line;
    if (!this.isInComment && !/[/#;]/.test(line)) return line;
    const { token } = this.syntax;
    let [code, at] = ["", 0];
    while (at < line.length) {
      if (this.isInComment) {
        const close = line.indexOf("*/", at);
        this.isInComment = close < 0;
        const end = close < 0 ? line.length : close + 2;
        code += this.keepIfRead(line.slice(at, end));
        at = end;
        continue;
      }
      token.lastIndex = at;
      let match = token.exec(line);
      while (match && match[1] === undefined) match = token.exec(line);
      code += line.slice(at, match?.index);
      if (!match) break;
      if (match[1] !== "/*") return code + this.keepIfRead(line.slice(match.index));
      this.isInComment = true;
      at = match.index + 2;
    }
    return code;
  }

  private keepIfRead(comment: string): string {
    // A backslash at the end joins the next line to the comment.
    const isRead = DIRECTIVE.test(comment) || comment.endsWith("\\");
    return isRead || (this.isTest && CHECK.test(comment)) ? comment : " ";
  }
}

/** A hunk may begin inside a block comment, which only its first lines can show. */
export function startsInComment(lines: string[], syntax: Syntax | null): boolean {
  if (!syntax?.hasBlockComments) return false;
  const first = lines.find((line) => /\/\*|\*\//.test(line));
  if (first !== undefined && /^[^"'/]*\*\/\s*$/.test(first)) return true;
  // `* 2` may also continue a product, so one such line is not enough.
  return lines.length > 1 && lines.slice(0, 3).every((line) => /^\s+\*(?: |$)/.test(line));
}

/** Equal for two runs of code that differ only in their layout. */
export function withoutLayout(code: string[], syntax: Syntax | null): string {
  if (!syntax) return code.join("\n");
  const lines = code.map((line) => line.trimEnd()).filter((line) => line !== "");
  if (!syntax.isFreeForm) return lines.join("\n");
  // To the preprocessor, spaces and line ends do matter.
  if (lines.some((line) => /^\s*#/.test(line))) return lines.join("\n").replace(/[ \t]+/g, " ");
  return lines
    .join(" ")
    .replace(SPACE_OUTSIDE_STRINGS, (_, text?: string, gap?: string) => text ?? (gap ? " " : ""));
}

const KEYWORD = /^(?:if|for|while|switch|catch|return|else|new|throw|await|assert|sizeof|case)$/;
const DEFINITIONS = [
  /\b(?:def|fn|func|fun|function|sub)\s+(?:\([^()]*\)\s*|self\.)?(\w+)/,
  /\b(\w+)\s*[=:]\s*(?:async\s+)?(?:function\b|\([^()]*\)\s*=>)/,
  // A type, then a name and its parameters, and no semicolon before the body.
  /^\s*(?!(?:return|else|new|throw|await|assert|case)\b)\w[\w:<>,.[\] *&]*[ *&:](\w+)\((?:[^;]*\{|[^;]*$)/,
];

/** The function whose definition starts on a line, in most languages. */
export function functionDefinedBy(line: string): string | null {
  if (line.length > 300 || !/\(|\bdef |\bsub /.test(line)) return null;
  for (const pattern of DEFINITIONS) {
    const name = pattern.exec(line)?.[1];
    if (name !== undefined) return KEYWORD.test(name) ? null : name;
  }
  return null;
}

/** Not a declaration ahead of its body, a variable of that type, or a function that returns it. */
const TYPE_BODY =
  /^\s*(?:(?:typedef|pub|public|export|abstract|final) )*(?:struct|class|union|enum(?: class)?|interface|trait) (?:[A-Z_]{3,} (?!final))?(\w+)(?: +final)? *(?:\{[^}]*$|:[^:;][^;]*$|$|(?:extends|implements) )|^type (\w+) (?:struct|interface) \{/;

/** The type whose body starts on a line. */
export function typeDefinedBy(line: string): string | null {
  const match = TYPE_BODY.exec(line);
  return match?.[1] ?? match?.[2] ?? null;
}

/** Whether a line declares or defines a name, and does not only use it. */
export function declares(line: string, name: string): boolean {
  if (line.length > 1000) return false;
  // A name such as `dry-run` can be declared only by a call, as in `option('dry-run')`.
  if (/^\w+(?:-\w+)+$/.test(name))
    return new RegExp(
      String.raw`(?:\boption|add_?(?:argument|option)|\bDEFINE_\w+)\(\s*["']-{0,2}${name}["']`,
      "i",
    ).test(line);
  if (!/^\w+$/.test(name)) return false;
  const afterType = String.raw`(?<!\b(?:return|else|new|throw|await|in|of|case|and|or|not|if|assert))(?<=[\w>\])])(?:\s+[*&]*|[*&]+\s+)(?:\w+::)*`;
  const asMember = String.raw`(?:^\s*|[{,]\s*|\b(?:self|this|exports)\.|@)${name}\s*(?:\??:(?!:)|=(?!=))`;
  const onItsOwn = String.raw`^\s*${name}(?:\s*,?\s*$|\(.*\{\s*$|\s+[\w*[])|^${name}\(`;
  return new RegExp(`${afterType}${name}\\b|${asMember}|${onItsOwn}`).test(line);
}

/**
 * Whether a use may fit one of two declarations and not the other. The names of parameters make no
 * difference, and neither does one that has a default.
 */
export function differInUse(before: string, after: string): boolean {
  return shapeOf(before) !== shapeOf(after);
}

/** These words and attributes may stand before a return type, and mean nothing to a caller. */
const SPECIFIER =
  /\b(?:static|inline|virtual|extern|constexpr|const(?= fn)|explicit|friend|typedef|public|protected|final|synchronized|pub|export|__\w+|[A-Z]+_[A-Z_]+)\b|\[\[.*?\]\]|\w+::/g;
/** Neither do these after the parameters, or the body, or a constructor's initialisers. */
const AFTER_PARAMETERS = /\b(?:override|final|noexcept)\b|(?:[{;=]|\bthrows\b|:\s*\w+\().*/g;
const OPTIONAL = /=|\?:|^\s*$/;

/** All of a declaration on which a use relies. `name` says which of a line's functions is meant. */
export function shapeOf(declaration: string, name = String.raw`\w+`): string {
  const parts = new RegExp(String.raw`^(.*?)\b${name}\(([^)]*)(.*)`).exec(
    declaration.replace(/\bpub\(\w+\)/, ""),
  );
  if (!parts) return declaration.replace(/\s/g, "");
  const [, before = "", parameters = "", after = ""] = parts;
  const required = parameters.split(",").filter((parameter) => !OPTIONAL.test(parameter));
  const types = required.map((parameter) => withoutName(parameter, before));
  const result = `${before.replace(SPECIFIER, "")}|${after.replace(AFTER_PARAMETERS, "")}`;
  return `${types.join()}|${result}`.replace(/[\s)]/g, "");
}

/** `before` is what stands before the function's name, and tells the language. */
function withoutName(parameter: string, before: string): string {
  // Python's callers may use the name.
  if (/\bdef\b/.test(before)) return parameter;
  const leading = /\bfunc\b/.test(before) ? /^\s*\w+(?=:|\s+\S)/ : /^\s*(?:mut )?\w+(?=:[^:])/;
  return parameter.replace(leading.test(parameter) ? leading : /(?<=[\w>][\s*&]+)\w+\s*$/, "");
}
