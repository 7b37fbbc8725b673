import { denoise } from "../log/denoise.js";
import { isFrame } from "../log/stack-frames.js";
import type { Fingerprinted } from "./fingerprint.js";
import { subjectsOf } from "./subjects.js";

// Text is cut into tokens here, and not by a database, so that SQLite and PostgreSQL agree. A token
// is a word or a pair of neighbouring words, and a text holds a phrase if it has the phrase's pairs.

const WORD = /[\p{L}\p{N}]+(?:_+[\p{L}\p{N}]+)*/gu;
/** Nearly all text is ASCII, which needs no care for accents or scripts. */
const ASCII = /^[\t\n -~]*$/;
const ASCII_WORD = /[A-Za-z\d]+(?:_+[A-Za-z\d]+)*/g;
/** Chinese and Japanese put no space between words, so each character counts as one. */
const IDEOGRAPH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const ACCENT = /\p{M}/gu;
const HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=_)(?!_)/gu;
const HAS_HUMP = /.[\p{Lu}_]/u;
const SEPARATOR = /[/\\]/;
export const JOINER = "·";
const LONGEST_WORD = 64;
/** The longest tokens of a phrase are its rarest, and this many of them are enough to find it. */
const MOST_OF_PHRASE = 24;
/** A path is known by its last parts, which are the same in every checkout. */
export const PATH_DEPTH = 3;
const MOST_FRAMES = 10;
/** PostgreSQL indexes at most a megabyte of tokens a row. */
const MOST_BYTES = 900_000;

export interface Machine {
  builder: string | null;
  worker: string | null;
}

/** All by which a search can find one sighting. `passage` is the log around the failure. */
export function searchTokensOf(
  failure: Fingerprinted,
  machine?: Machine | null,
  passage = failure.context,
): string[] {
  const { fingerprint, summary, message, location, frames, tests, targets } = failure;
  const cause = failure.cause?.text ?? "";
  const lines = passage.split("\n").filter((line) => !isFrame(line));
  const texts = [
    ...[fingerprint, summary, cause, location?.file, machine?.builder, machine?.worker],
    ...[...new Set([message, cause, lines.join("\n")])].map(denoise),
    ...lines.flatMap(pathsIn),
    ...frames.slice(0, MOST_FRAMES).map((frame) => frame.function),
    ...[...tests, ...subjectsOf(failure), ...targets],
  ];
  const [tokens, names] = [new Set<string>(), new Set<string>()];
  for (const text of new Set(texts)) {
    const words = wordsOf(text ?? "");
    const folded = words.map(fold);
    for (const token of folded) tokens.add(token);
    for (const token of pairsOf(folded)) tokens.add(token);
    for (const word of words) if (HAS_HUMP.test(word)) names.add(word);
  }
  for (const name of names) for (const ending of endingsOf(name)) tokens.add(fold(ending));
  const all = [...tokens];
  if (Buffer.byteLength(all.join("")) <= MOST_BYTES) return all;
  let bytes = 0;
  return all.filter((token) => (bytes += Buffer.byteLength(token)) <= MOST_BYTES);
}

/** The tokens that a text has if it holds these words in this order. The last word's token is last. */
export function phraseTokens(phrase: string): string[] {
  const words = wordTokens(phrase);
  const tokens = words.length > 1 ? pairsOf(words) : words;
  return [...longest(tokens.slice(0, -1)), ...tokens.slice(-1)];
}

/** The tokens that a text has if it holds these words in any order. */
export function anyOrderTokens(text: string): string[] {
  return longest(wordTokens(text));
}

function pathsIn(line: string): string[] {
  return line
    .split(/[\s:'"`()]+/)
    .filter((word) => SEPARATOR.test(word))
    .map((path) => path.split(SEPARATOR).slice(-PATH_DEPTH).join("/"));
}

function wordTokens(text: string): string[] {
  return wordsOf(text).map(fold);
}

function longest(tokens: string[]): string[] {
  return [...new Set(tokens)].sort((a, b) => b.length - a.length).slice(0, MOST_OF_PHRASE);
}

function wordsOf(text: string): string[] {
  if (ASCII.test(text)) return text.match(ASCII_WORD) ?? [];
  return text.normalize("NFKD").replace(ACCENT, "").replace(IDEOGRAPH, " $& ").match(WORD) ?? [];
}

/** By way of upper case, in which `ß` is `SS`. Lower case has two forms of sigma. */
function fold(word: string): string {
  const lower = ASCII.test(word)
    ? word.toLowerCase()
    : word.toUpperCase().toLowerCase().replaceAll("ς", "σ");
  return lower.length <= LONGEST_WORD ? lower : Array.from(lower).slice(0, LONGEST_WORD).join("");
}

function pairsOf(words: string[]): string[] {
  return words.slice(1).map((word, index) => `${words[index] ?? ""}${JOINER}${word}`);
}

/** `UsageAnalysis` and `Analysis` for `ResourceUsageAnalysis`, so that a part of a name finds it. */
function endingsOf(word: string): string[] {
  return Array.from(word.slice(0, LONGEST_WORD).matchAll(HUMP), ({ index }) => word.slice(index));
}
