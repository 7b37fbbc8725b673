import type { BlockContent, InlineCode, PhrasingContent, RootContent, Strong, Text } from "mdast";
import { defaultHandlers, toMarkdown, type Handle, type Options } from "mdast-util-to-markdown";
import { maskSecrets } from "../log/mask-secrets.js";

/**
 * Part of a sentence. Outside text gets into one only through `code` or `prose`: GitHub looks for
 * mentions and references after rendering, so nothing but a code span keeps them out.
 */
export type Phrase = PhrasingContent[];
export type Block = BlockContent;

const LONGEST_SPAN = 160;
const LONGEST_LINE = 400;
const INVISIBLE = /(?![\n\t])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
/** Mentions, references, links, commits, emoji and maths. */
const LIVE_WORD = /[@$]|#\w|:\/\/|www\.|[a-z]-\d|[\da-f]{7}|:[\w+-]+:/i;
const LONG_WORD = new RegExp(`(?<![^ ])[^ ]{${LONGEST_SPAN + 1}}`);
const PLAIN_WORDS = /^[A-Za-z ,.:;'?/]*$/;
/** These mean something only at the start of a line, or after a link's text. */
const PLAIN_WITHIN_LINE = /^[A-Za-z\d ,.:;'?/()%-]*$/;
const PLAIN_CODE = /^(?! )[^`\r\n]+(?<! )$/;
const SPACE_AT_LINE_END = /\n | \n/;
const GITHUB_THREAD = /^\/[^/]+\/[^/]+\/(?:pull|issues|discussions|commit)\//;

/** The product's own words, around phrases and numbers. */
export function md(words: TemplateStringsArray, ...parts: (Phrase | number)[]): Phrase {
  const phrase: Phrase = [];
  words.forEach((value, index) => {
    const part = parts[index] ?? [];
    phrase.push(...own(value), ...(typeof part === "number" ? own(String(part)) : part));
  });
  return phrase;
}

/** The product's own words, chosen at run time. */
export function own(value: string): Phrase {
  return value === "" ? [] : [{ type: "text", value }];
}

/** Several times faster than `flat`, and every sentence goes through it. */
export function concat(phrases: Phrase[], between = ""): Phrase {
  const joined: Phrase = [];
  phrases.forEach((phrase, index) => joined.push(...own(index > 0 ? between : ""), ...phrase));
  return joined;
}

export function code(text: string): Phrase {
  const value = clip(tame(text).replace(/\s+/g, " ").trim(), LONGEST_SPAN);
  return value === "" ? [] : [{ type: "inlineCode", value }];
}

/** Somebody's sentence: its `code spans` stay, and so does any word that GitHub would act on. */
export function prose(text: string): Phrase {
  const pieces = tame(text)
    .replace(/\s+/g, " ")
    .split(/`([^`]+)`/);
  return concat(pieces.map((piece, index) => (index % 2 === 1 ? code(piece) : proseWords(piece))));
}

function proseWords(text: string): Phrase {
  if (!LIVE_WORD.test(text) && !LONG_WORD.test(text)) return own(text);
  return concat(text.split(" ").map(proseWord), " ");
}

function proseWord(word: string): Phrase {
  if (!LIVE_WORD.test(word) && !LONG_WORD.test(word)) return own(word);
  const [, open = "", core = "", close = ""] = /^([("]?)(.*?)([)".,;]{0,2})$/.exec(word) ?? [];
  return [...own(open), ...code(core), ...own(close)];
}

export function bold(children: Phrase): Phrase {
  return [{ type: "strong", children }];
}

/** Plain text, when there is no web address. Threads on github.com gain no backlink from it. */
export function link(children: Phrase, address: string | null): Phrase {
  const url = address === null ? null : URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > 600) return children;
  const isThread =
    /^(?:www\.)?github\.com\.?$/.test(url.hostname) && GITHUB_THREAD.test(url.pathname);
  if (isThread) url.hostname = "redirect.github.com";
  return [{ type: "link", url: url.href, children }];
}

export function paragraph(...phrases: Phrase[]): Block {
  return { type: "paragraph", children: joinAdjacent(concat(phrases)) };
}

export function fence(text: string, lang: string | null = null): Block {
  const lines = tame(text).split("\n");
  return { type: "code", lang, value: lines.map((line) => clip(line, LONGEST_LINE)).join("\n") };
}

/** For text to be copied whole, which its maker has bounded. */
export function verbatim(text: string, lang: string): Block {
  return { type: "code", lang, value: tame(text) };
}

export function bullets(items: Phrase[]): Block {
  const children = items.map((item) => ({
    type: "listItem" as const,
    children: [paragraph(item)],
  }));
  return { type: "list", spread: false, children: children.map((c) => ({ ...c, spread: false })) };
}

/** `summary` is the product's own words. */
export function details(summary: string, blocks: Block[]): Block[] {
  const open = `<details><summary>${summary}</summary>`;
  return [{ type: "html", value: open }, ...blocks, { type: "html", value: "</details>" }];
}

export function toText(phrase: Phrase): string {
  return phrase
    .map((node) => {
      if (node.type === "inlineCode") return `\`${node.value}\``;
      return "children" in node ? toText(node.children) : "value" in node ? node.value : "";
    })
    .join("");
}

/** Most text needs no escapes, and looking for them is half the cost of rendering. */
const writeText: Handle = (node: Text, parent, state, info) => {
  const plain = /[\n\]]/.test(info.before) ? PLAIN_WORDS : PLAIN_WITHIN_LINE;
  return plain.test(node.value) && !SPACE_AT_LINE_END.test(info.before + node.value + info.after)
    ? node.value
    : defaultHandlers.text(node, parent, state, info);
};

/** The node before a text needs its first character, and would otherwise have it written twice. */
const peekAtText: Handle = (node: Text, ...rest) => {
  const first = node.value.charAt(0);
  return PLAIN_WORDS.test(first) ? first : writeText(node, ...rest);
};

const writeCode: Handle = (node: InlineCode, parent, state) =>
  PLAIN_CODE.test(node.value)
    ? `\`${node.value}\``
    : defaultHandlers.inlineCode(node, parent, state);

/** A space or punctuation follows all bold text, so it needs none of the library's costly care. */
const writeBold: Handle = (node: Strong, _, state, info) =>
  `**${state.containerPhrasing(node, { ...info, before: "*", after: "*" })}**`;

const OPTIONS: Options = {
  bullet: "-",
  unsafe: [{ character: "~" }],
  handlers: {
    text: Object.assign(writeText, { peek: peekAtText }),
    strong: Object.assign(writeBold, { peek: () => "*" }),
    inlineCode: Object.assign(writeCode, { peek: () => "`" }),
  },
};

export function render(children: RootContent[]): string {
  return toMarkdown({ type: "root", children }, OPTIONS);
}

function tame(text: string): string {
  return maskSecrets(text.replace(INVISIBLE, ""));
}

function clip(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1).toWellFormed()}…` : text;
}

/** Two code spans side by side would read as one longer run of backticks, and fall open. */
function joinAdjacent(phrase: Phrase): Phrase {
  const joined: Phrase = [];
  for (const node of phrase) {
    const last = joined.at(-1);
    if ((node.type === "inlineCode" || node.type === "text") && last?.type === node.type) {
      joined[joined.length - 1] = { type: node.type, value: last.value + node.value };
    } else joined.push(node);
  }
  return joined;
}
