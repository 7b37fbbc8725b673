import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

const SHOWN_NOT_SAID = new Set(["blockquote", "code", "inlineCode", "html"]);
/** These cannot hide a command, and are what makes a parser slow on a pasted log. */
const BLOCKS_ONLY = { disable: { null: ["attention", "labelStartLink", "labelStartImage"] } };
const QUOTED_MAIL =
  /^(?:On [^\n]{5,200}(?:\n[^\n]{0,200})?wrote:|-+ ?Original Message ?-+|_{10,}\s+From: .*)\r?$/im;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){8,}/gm;

/** The lines that a comment's author says, as opposed to quoting them or showing them as code. */
export function spokenLines(body: string, lines: RegExpExecArray[]): RegExpExecArray[] {
  const own = withoutQuotedMail(body);
  const candidates = lines.filter(({ index }) => index < own.length);
  if (candidates.every(({ index }) => index === 0)) return candidates;

  const flattened = own.replace(DEEP_NESTING, (markers) => ">".padEnd(markers.length));
  const shown = shownRanges(fromMarkdown(flattened, { extensions: [BLOCKS_ONLY] }));
  return candidates.filter((line) => {
    const slash = line.index + line[0].indexOf("/");
    return !shown.some(([start, end]) => start <= slash && slash < end);
  });
}

/** A reply by e-mail carries the message that it answers, not always behind `>`. */
export function withoutQuotedMail(text: string): string {
  const start = text.search(QUOTED_MAIL);
  return start < 0 || /^```/m.test(text.slice(0, start)) ? text : text.slice(0, start);
}

function shownRanges(node: Nodes): [number, number][] {
  if (SHOWN_NOT_SAID.has(node.type)) {
    return [[node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]];
  }
  return "children" in node ? node.children.flatMap(shownRanges) : [];
}
