import { demangledName } from "../../history/demangle.js";
import { FRAGMENT } from "../../history/fragment.js";
import { callers } from "../../history/generic.js";
import { denoise } from "../../log/denoise.js";
import { isBuildError, type Failure } from "../../log/failure.js";
import { firstGroup } from "../../log/text/patterns.js";
import { isTestPath } from "../match-path.js";
import { IDENTIFIER } from "./read-edits.js";

/** The names in a failure's text, spelled as source code would spell them. */
export interface Names {
  /** The error's words, with the lines that they were wrapped on to. */
  wording: string;
  /** What the error is about: the missing symbol, the quoted member, the unknown flag. */
  subjects: string[];
  /** The other rare identifiers of the message. */
  rareNames: string[];
  /** The functions that a test's failing line calls. */
  calls: string[];
  /** The functions whose declaration may not fit their use, if that is what the error says. */
  mismatched: string[];
  /** The names in a compiler's error that may be types. */
  types: string[];
  /** The failing tests' own names, without their files and suites. */
  testCases: string[];
  /** The functions in which it failed, innermost first. */
  functions: string[];
  /** Whether the error says that something does not exist. */
  isMissing: boolean;
  /** Whether it is about a local variable, whose name means nothing in another file. */
  isAboutLocal: boolean;
}

const MOST_NAMES = 20;
const MOST_FUNCTIONS = 6;
const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
const QUOTED = /(?<!\w)(?:[`'‘]([^`'‘’\n]{1,200})['’`]|["“]([\w:./@-]{1,200})["”])/g;
const UNQUOTED =
  /(?:undefined(?: symbol| macro| label| reference to(?: symbol)?(?! symbol)|(?! ref))|(?:external|duplicate) symbol|symbol(?: not found)?:(?: +(?:method|variable|class))?|unknown (?:option|argument|field)|missing method|Label or path|no field or method|uninitialized constant|no module named|locate package|distribution found for|(?:no required module provides|cannot find) (?:package|-l)|^\w*Error: package):? *([\w:./@-]+)|(?<![\w.])(?!possibly )([\w.]+) (?:is not (?:defined|a function|a constructor)|(?<=_\w+ )not found|undefined|undeclared|redeclared|declared (?:and|but) not used)/gim;
const OWNER =
  /[`'‘]([^`'‘’\n]{1,200})['’]\s+has\s+no\s+member|(?:no\s+member\s+named\s+\S+\s+in|not\s+a\s+member\s+of)\s+[`'‘]([^`'‘’\n]{1,200})/g;
const FLAG = /\[(?:-Werror[=,])?(?:-W)?([a-z][a-z\d+]*(?:-[a-z\d+]+)+)=?\]/g;
/** A compiler's or a linker's "in function", and the frames of debuggers and kernels. */
const ENCLOSING =
  /(?:\b[Ii]n (?:\w+ )?function|inlined from) [`'‘"]?(?:[^'’(]*[ :*&])?(\w+)[('’"]|\bin function _?(\w+)|^\s*#\d+ +(?:0x\w+ in )?(?:\w+::)*(\w+)|(\w+)(?:\.\w+)*\+0x[\da-f]+\/0x|^\s*>>>.*:\((?:\w+::)*(\w+)/;
/** GCC's own crash, a debugger's stop, and the findings of static analysers. */
const REPORTED_IN =
  /\bin (\w+), at |^0x\w+ in (\w+) \(|\b(?:in|the function) (\w+)\(\)|:\d+ (\w+)\(\) (?:error|warn)/;
const SUGGESTION = /(?:did you mean|similar name)[^\n]*|[({]aka (?:['‘][^'’\n]*['’][)}]|[^\n]*)/gi;
const DIAGNOSTIC = /error|undefined|undeclared|unresolved|cannot|no such|not found|symbol|^E[: ]/i;
const SOURCE_LINE = /^\s*>?\s*\d*\s*\||[;{]$/;
const MISSING =
  /undeclared|undefined(?![ -]?behavio)|unresolved|implicit\s+declaration|not\s+(?:been\s+)?(?:declared(?!\s+as\b)|defined|found|exported|a\s+(?:member|function|constructor))|no\s+(?:such|member|attribute|field|method|module|type|(?:known\s+)?rule|exported|variant|template|matching\s+(?:dist|version))|unknown\s+(?:type|field|variable|\w+\s+command|option|argument)|(?:cannot|can't|could\s+not|unable\s+to|failed\s+to)\s+(?:find|import|resolve|locate|open|load)|does\s+not\s+(?:exist|name|provide)|uninitialized\s+constant|KeyError|NoSuch\w+|NotFound|no\s+`\w+`\s+in|incomplete\s+type|non-existent/i;
const MISMATCH =
  /too\s+(?:few|many)\s+(?:\w+\s+)?arguments|not\s+enough\s+arguments|no\s+matching\s+(?:member\s+)?(?:function|constructor)|not\s+match\s+any\s+declaration|no\s+declaration\s+matches|conflicting\s+types|marked\s+['‘]override|not\s+override|abstract\s+(?:class|type)|takes?\s+\d+\s+(?:positional\s+)?arguments?|expected\s+\d+\s+arguments?|passing\s+argument\s+\d|(?:convert|initialize)\s+(?:argument|a\s+parameter)|cannot\s+be\s+applied|(?:positional|keyword)\s+argument/i;
/** The value that a function returns or takes may have changed its type. */
const WRONG_TYPE =
  /cannot\s+(?:convert|initialize|bind|use)\b|(?:invalid|no\s+viable|no\s+known)\s+conversion|(?:incompatible|mismatched)\s+(?:\w+\s+){0,2}types?|(?:discards|drops)\s+(?:\S+\s+)?qualifier|not\s+assignable|not\s+(?:contextually\s+)?convertible|hides\s+(?:overloaded\s+)?virtual|different\s+return\s+type|conflicting\s+return/i;
const MOST_WRAPPED_LINES = 3;
const ENDS_DIAGNOSTIC = /\[-[Wf][^\]]*\]\W*$/;
/** Prose, a quoted name or a flag, but no code and no message of its own. */
const GOES_ON =
  /^(?=\s*(?:[a-z]+(?:[ ,:'’]|$)|[`'‘"]|\(aka )|.*\[-[Wf])(?!.*(?:\b(?:error|warning|note):|[;{]$))/;
const CARETS = /^[\s~]*\^[\s~^]*$/;
const CALL = /\b([A-Za-z_]\w{2,})\(/g;
const TYPE = /\b(?:struct |union |enum |sizeof\((?!struct|union))(?:\w+::)*(\w+)/g;
const MANGLED = /\b_?_Z[NL\d]\w+/g;
const ABOUT_LOCAL =
  /uninitialized\b(?! constant)|unused[ -](?:variable|parameter)|(?:but|and)\s+not\s+used|never\s+read/;
/** Names that any patch to a compiler may hold. */
const EVERYDAY_NAME =
  /^(?:(?:u?int\w*|s?size|ptrdiff|w?char\d*|off)_t|\w+_ptr|\w*_cast\w*|static_assert|string_view|basic_string|(?:get|set|is|has|to)[A-Z][a-z]+|get(?:Num\w+|ValueType|DebugLoc|[SZ]ExtValue|\w*SizeInBits)|Small[A-Z]\w+|[A-Z][a-z]+Ref|Dense(?:Map|Set)|Machine(?:Function|BasicBlock|Instr|Operand)|SelectionDAG|BasicBlock|raw_ostream|runOn\w+|\w+Sanitizer|[A-Z][A-Za-z]+(?:Error|Exception)|LLVMContext|(?:assert|ASSERT|EXPECT|CHECK)\w*)$/;
const KEYWORD =
  /^(?:const|unsigned|signed|int|long|short|char|void|bool|float|double|struct|class|enum|union|auto|static|virtual|override|volatile|inline|operator|typename|template|for|if|else|return|new|delete|this|self|std|str|string|crate|main|true|false|null|nullptr|None|NoneType|object|undefined|public|private|to|of|in|is)$/;

export function readNames(failure: Failure, lines: string[]): Names {
  const wrapped = wrappedLines(failure, lines);
  // A long diagnostic is often wrapped, so the line after it counts too.
  const diagnostics = lines
    .filter((line, index) => DIAGNOSTIC.test(line) || /error/.test(lines[index - 1] ?? ""))
    .filter((line) => !SOURCE_LINE.test(line) && !/\bnote\b/.test(line));
  const message = failure === FRAGMENT ? firstWarning(lines) : failure.message;
  const wording = [message, ...wrapped].join(" ");
  const text = [wording, ...diagnostics].join("\n").replace(SUGGESTION, "");
  const isAboutValues = failure.kind === "test-mismatch" && !MISSING.test(failure.message);
  const found = [QUOTED, UNQUOTED, FLAG].flatMap((pattern) =>
    isAboutValues ? [] : [...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? ""),
  );
  const symbols = [...failure.symbols, ...(text.match(MANGLED) ?? [])].slice(0, MOST_NAMES);
  const named = distinct([...symbols, ...found].flatMap(spellingsOf));
  // Many patches use a type, and that takes none of its members away.
  const owners = [...text.matchAll(OWNER)].flatMap((match) => spellingsOf(firstGroup(match) ?? ""));
  const subjects = named.filter((name) => !owners.includes(name));
  const identifiers = denoise(wording).match(IDENTIFIER) ?? [];
  const isMismatch = MISMATCH.test(text) || WRONG_TYPE.test(text);
  const rareNames = identifiers.filter((name) => name.length >= 10 && isDistinctive(name));
  return {
    wording,
    subjects,
    rareNames: distinct(rareNames.filter((name) => !subjects.includes(name))),
    calls: isOfTest(failure) ? distinct(callsIn(failure, lines)) : [],
    // Some compilers name the function only in the source that they quote.
    mismatched: isMismatch
      ? distinct([...subjects, ...namesCalledIn(lines), ...membersSetIn(lines)])
      : [],
    types: failure.kind === "compile-error" ? distinct([...named, ...typesIn(text)]) : [],
    testCases: distinct(failure.tests.slice(0, MOST_NAMES).flatMap(testCaseOf)),
    functions: distinct(functionsIn(failure, lines)).slice(0, MOST_FUNCTIONS),
    isMissing: MISSING.test(text) || MISSING.test(failure.cause?.text ?? ""),
    isAboutLocal: ABOUT_LOCAL.test(`${failure.cause?.text ?? ""} ${wording}`),
  };
}

/** Somebody who quotes nothing but a warning is asking about that. */
function firstWarning(lines: string[]): string {
  return /\bwarning\b.*?: (.+)/i.exec(lines.join("\n"))?.[1] ?? "";
}

/** Mails and commit messages wrap a compiler's error. It ends with its flag, or where code begins. */
function wrappedLines(failure: Failure, lines: string[]): string[] {
  const cause = isBuildError(failure) ? (failure.cause?.text ?? "") : "";
  const at = lines.findIndex((line) => line.trim() !== "" && cause.endsWith(line.trim()));
  const wrapped: string[] = [];
  for (let next = at + 1; at >= 0 && wrapped.length < MOST_WRAPPED_LINES; next++) {
    const [before = "", line = "", after = ""] = lines.slice(next - 1, next + 2);
    if (ENDS_DIAGNOSTIC.test(before) || !GOES_ON.test(line) || CARETS.test(after)) break;
    wrapped.push(line.trim());
  }
  return wrapped;
}

function distinct(names: string[]): string[] {
  return [...new Set(names)].slice(0, MOST_NAMES);
}

/** How source code would spell what a tool printed, which may be qualified or mangled. */
function spellingsOf(printed: string): string[] {
  const isLiteral = /^[\w@.+/=-]+$/.test(printed) && /[-/]|\.\w{1,4}$/.test(printed);
  if (isLiteral) return /[a-z]{2}/i.test(printed) ? [printed.replace(/^[./]+/, "")] : [];
  const qualified = (demangledName(printed.replace(/^__imp_/, "")) ?? printed)
    .replace(/\(anonymous namespace\)|<.*>/g, "")
    .replace(/\(.*/, "");
  const words = qualified.split(/[\s*&]+/).filter((word) => word !== "" && !KEYWORD.test(word));
  const last = words.at(-1) ?? "";
  // Several words are a phrase, unless they are a function's signature.
  if ((words.length > 1 && !printed.includes("(")) || last.startsWith("std::")) return [];
  const name = /[A-Za-z_]\w+$/.exec(last)?.[0];
  if (name === undefined || KEYWORD.test(name)) return [];
  // Linkers on macOS and Windows put an underscore before a C name.
  return /^_[a-z]\w{2}/i.test(name) ? [name, name.slice(1)] : [name];
}

/** An excerpt may leave out the test's name, and show only the line of its check. */
function isOfTest(failure: Failure): boolean {
  const { tests, location } = failure;
  return tests.length > 0 || (!isBuildError(failure) && isTestPath(location?.file ?? ""));
}

/** Test runners quote the failing line in the cause, or mark it with `>`. */
function callsIn({ cause }: Failure, lines: string[]): string[] {
  const marked = lines.filter((line) => /^\s*>\s|^\s*(?:self\.)?(?:assert|expect)/.test(line));
  return namesCalledIn([cause?.text ?? "", ...marked]).filter(
    (name) => !/^(?:assert|expect|check|require|test|describe)/i.test(name),
  );
}

function namesCalledIn(lines: string[]): string[] {
  return [...lines.join("\n").matchAll(CALL)].map(([, name = ""]) => name);
}

/** C fills a table of functions with lines such as `.start_xmit = send_frame,`. Many have a `remove`. */
function membersSetIn(lines: string[]): string[] {
  return lines
    .flatMap((line) => /(?<![\w)\]])\.(\w+) *= /.exec(line)?.[1] ?? [])
    .filter(isDistinctive);
}

function typesIn(text: string): string[] {
  return [...text.matchAll(TYPE)].map(([, name = ""]) => name);
}

/** The words of a test that has a sentence for a name, or else its last rare identifier. */
function testCaseOf(test: string): string[] {
  if (test.includes(" :: ") && /\.\w{1,4}$/.test(test)) return [];
  const sentence = / [›>] ([^›>]{12,})$/.exec(test)?.[1];
  if (sentence !== undefined) return [sentence];
  // Parameters follow a bracket, or a slash after `Suite.Name`.
  const name = test
    .replace(/[[(].*|(?<=\.\w+)\/\w+$/, "")
    .replace(/^\S+\.\w+(?=::|$)(?<=\.[a-z]{1,4})/, "");
  return name.match(IDENTIFIER)?.filter(isDistinctive).slice(-1) ?? [];
}

function functionsIn(failure: Failure, lines: string[]): string[] {
  const frames = callers(failure).map((frame) => frame.function);
  const namedIn = (line: string) => (ENCLOSING.exec(line) ?? REPORTED_IN.exec(line))?.slice(1);
  const named = frames.length > 0 ? frames : lines.map((line) => namedIn(line)?.join(""));
  return [failure.function, ...named]
    .map((name) => name?.split(/::|\./).at(-1) ?? "")
    .filter(isDistinctive);
}

export function isKeyword(word: string): boolean {
  return KEYWORD.test(word);
}

/** Whether a name is unlikely to mean two things in one repository. */
export function isDistinctive(name: string): boolean {
  return wordsOf(name).length > 1 && name.length > 5 && !EVERYDAY_NAME.test(name);
}

/** `parseHTTPHeader` and `parse_http_header` have the same words. */
export function wordsOf(name: string): string[] {
  return name.match(WORD)?.map((word) => word.toLowerCase()) ?? [];
}
