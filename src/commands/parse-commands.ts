import { closest, distance } from "fastest-levenshtein";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { hasFence } from "../report/parse-report.js";
import { VERBS, type Command, type CommitName, type ThreadName, type Verb } from "./command.js";

const MOST_COMMANDS = 5;
const COMMAND_LINE = /^[^\S\r\n]*\/triage(?=[\s.!?:,]|$)(?<rest>.*)/gim;
const TWO_WORD_VERB = /^(same|fixed)[\s_]?(as|by)\b/i;
const FIRST_WORD = /^(?<word>[\w-]*)[\s:,.!?]*(?<rest>.*)/;
const LEADING_NUMBER = /^(?:failure\s*)?[#([]?(?<number>\d{1,9})[)\]]?[:,.]?(?:\s+|$)(?<rest>.*)/i;
const BARE_THREAD_NUMBER = /^(?=\d+\b)/;
/** Seven digits alone are a thread's number, as large repositories have that many. */
const COMMIT_FIRST =
  /^(?:(?<failure>\d{1,6})\s+)?(?:commit\s+)?[<`]?(?:https?:\/\/[^\s/]+\/(?<repository>[\w.-]+\/[\w.-]+)\/commit\/|(?!\d{7}\b))(?<sha>[\da-f]{7,40})\b\S*(?<note>.*)/i;
const THREAD_NAME =
  /(?:https?:\/\/[^\s/]+\/(?<linked>[\w.-]+\/[\w.-]+)\/(?:pull|issues)\/|(?<named>[\w.-]{1,100}\/[\w.-]{1,100})?#)(?<number>\d{1,9})\S*/;

/** A quick look that spares ordinary comments the Markdown parser. */
export function mayHoldCommand(body: string): boolean {
  return body.search(COMMAND_LINE) >= 0;
}

export function parseCommands(body: string): Command[] {
  const lines = unquotedLines(body, [...body.matchAll(COMMAND_LINE)]);
  if (lines.length > MOST_COMMANDS) return [{ verb: "too-many", most: MOST_COMMANDS }];
  return lines.map((line, index) => {
    const words = (line.groups?.rest ?? "").replace(/^[.!?:,]+/, "").trim();
    if (words !== "" && !/^(?:<?https?:|```)/i.test(words)) return parseWords(words);
    const below = body.slice(line.index + line[0].length, lines[index + 1]?.index);
    const above = index === 0 ? body.slice(0, line.index) : "";
    const pasted = withoutQuotedMail(words + below).trim() || (hasFence(above) ? above.trim() : "");
    return { verb: "triage", pasted: pasted || null };
  });
}

function parseWords(words: string): Command {
  const { word = "", rest = "" } =
    FIRST_WORD.exec(words.replace(TWO_WORD_VERB, "$1-$2"))?.groups ?? {};
  const verb = VERBS.find((each) => each === word.toLowerCase());
  switch (verb) {
    case undefined:
      return { verb: "unknown", typed: word || words, nearest: nearestVerb(word.toLowerCase()) };
    case "help":
    case "undo":
    case "mute":
    case "unmute":
      return { verb };
    case "similar":
    case "signature":
    case "rebuild":
    case "bisect":
    case "revert":
      return { verb, failure: numberAndNote(rest).failure };
    case "same-as":
      return { verb, ...withOtherThread(rest) };
    case "fixed-by":
      return { verb, ...(withCommit(rest) ?? withOtherThread(rest)) };
    case "infra":
      return parseInfra(rest);
    default:
      return { verb, ...numberAndNote(rest) };
  }
}

/** Both `infra worker 2` and `infra 2 worker` are what someone would type. */
function parseInfra(rest: string): Command {
  const { failure, note } = numberAndNote(rest);
  const afterWorker = /^worker(?:[\s:,]+|$)(.*)/i.exec(note ?? "")?.[1];
  if (afterWorker === undefined) return { verb: "infra", failure, note };
  if (failure !== null) return { verb: "worker", failure, note: afterWorker || null };
  return { verb: "worker", ...numberAndNote(afterWorker) };
}

function withCommit(words: string) {
  const { failure, repository, sha, note } = COMMIT_FIRST.exec(words)?.groups ?? {};
  if (!sha) return null;
  const other: CommitName = { repository: repository ?? null, sha: sha.toLowerCase() };
  return { failure: failure ? Number(failure) : null, note: note?.trim() || null, other };
}

function withOtherThread(words: string) {
  const text = THREAD_NAME.test(words) ? words : words.replace(BARE_THREAD_NUMBER, "#");
  const found = THREAD_NAME.exec(text);
  if (!found?.groups) return { ...numberAndNote(text), other: null };
  const { linked, named, number } = found.groups;
  const other: ThreadName = { repository: linked ?? named ?? null, number: Number(number) };
  return { ...numberAndNote(text.replace(found[0], " ").trim()), other };
}

function numberAndNote(text: string): { failure: number | null; note: string | null } {
  const { number, rest = text } = LEADING_NUMBER.exec(text)?.groups ?? {};
  return { failure: number === undefined ? null : Number(number), note: rest.trim() || null };
}

function nearestVerb(word: string): Verb | null {
  const nearest = closest(word.slice(0, 40), VERBS) as Verb;
  return distance(word.slice(0, 40), nearest) <= nearest.length / 2 ? nearest : null;
}

const QUOTING_NODES = new Set(["blockquote", "code", "inlineCode", "html"]);
/** These cannot hide a command, and are what makes a parser slow on a pasted log. */
const BLOCKS_ONLY = { disable: { null: ["attention", "labelStartLink", "labelStartImage"] } };
const QUOTED_MAIL =
  /^(?:On [^\n]{5,200}(?:\n[^\n]{0,200})?wrote:|-+ ?Original Message ?-+|_{10,}\s+From: .*)\r?$/im;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){8,}/gm;

/** The lines that a comment's author says, as opposed to quoting them or showing them as code. */
function unquotedLines(body: string, lines: RegExpExecArray[]): RegExpExecArray[] {
  const own = withoutQuotedMail(body);
  const candidates = lines.filter(({ index }) => index < own.length);
  if (candidates.every(({ index }) => index === 0)) return candidates;

  const flattened = own.replace(DEEP_NESTING, (markers) => ">".padEnd(markers.length));
  const shown = quotedRanges(fromMarkdown(flattened, { extensions: [BLOCKS_ONLY] }));
  return candidates.filter((line) => {
    const slash = line.index + line[0].indexOf("/");
    return !shown.some(([start, end]) => start <= slash && slash < end);
  });
}

/** A reply by e-mail carries the message that it answers, not always behind `>`. */
function withoutQuotedMail(text: string): string {
  const start = text.search(QUOTED_MAIL);
  return start < 0 || /^```/m.test(text.slice(0, start)) ? text : text.slice(0, start);
}

function quotedRanges(node: Nodes): [number, number][] {
  if (QUOTING_NODES.has(node.type)) {
    return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
  }
  return "children" in node ? node.children.flatMap(quotedRanges) : [];
}
