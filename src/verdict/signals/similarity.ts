import { IDENTIFIER, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";

/** BM25's constant for how soon repeats stop counting. */
const SATURATION = 2;
/** A name of several words says more when it is found whole. */
const WHOLE_NAME = 2;
/** The score that is worth half of a perfect match, about that of one rare name and its words. */
const FAIR_SCORE = 3;

/** English, the wording of any diagnostic, keywords and folders: rare in ten patches, yet no clue. */
const FILLER = new Set(
  `an the of to in on at by for from with and or not no is are was be been has have does do did it
  its this that these as but if else may must can cannot could should will only here there when
  which while use used using first after before error errors werror warning warnings note fatal fail
  failed failure failures expected unexpected found such file directory line undefined undeclared
  declared declaration definition reference referenced symbol implicit function variable member type
  name named unknown invalid missing argument value included generated treated required call
  assertion assert const static void int char unsigned long struct class return bool auto std
  include define true false null nullptr self def func let var new src lib build test tests home usr
  tmp cpp cc`.split(/\s+/),
);
/** A log says "overriding" where a patch says "override". */
const ENDINGS = ["", "e", "s", "es", "ed", "er", "ers", "ing", "ings", "ation", "ations"];
const ENDING = new RegExp(`(?<=^[a-z]{4,})(?:${ENDINGS.join("|")})$(?<!ss)`);
/** All but the last three parts of a path, which are mostly the builder's own folders. */
const PATH_ROOT = /(?<![^\s'"`(])[^\s'"`(]*[\\/](?=(?:[^\s\\/]+[\\/]){2}[^\s\\/])/g;

/**
 * How alike each document is to a failure's text, by BM25, from 0 to 1. A term's rarity is measured
 * among the documents, so what every suspect holds counts for little. Length is discounted in full,
 * as a large diff holds many words by chance.
 */
export function compareTexts(text: string, documents: Terms[]): number[] {
  const meanLength = documents.reduce((sum, { length }) => sum + length, 1) / documents.length;
  const terms = [...termsOfText(text.replace(PATH_ROOT, "")).counts.keys()];
  const query = [...new Set(terms.map((term) => term.replace(ENDING, "")))].map((root) => {
    const forms = /^[a-z]{4,}$/.test(root) ? ENDINGS.map((ending) => root + ending) : [root];
    const found = documents.map(({ counts }) => sum(forms.map((form) => counts.get(form) ?? 0)));
    const holders = found.filter((count) => count > 0).length;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    return { found, weight: rarity * (root.includes(" ") ? WHOLE_NAME : 1) };
  });
  const scores = documents.map(({ length }, index) => {
    const saturate = (count = 0) => count && count / (count + (SATURATION * length) / meanLength);
    return sum(query.map(({ found, weight }) => weight * saturate(found[index])));
  });
  const best = Math.max(...scores);
  return scores.map((score) => score / (best + FAIR_SCORE));
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** How often a text holds each term, and how many terms it holds in all. */
export interface Terms {
  counts: Map<string, number>;
  length: number;
}

export function termsOfText(text: string): Terms {
  const terms: Terms = { counts: new Map(), length: 0 };
  for (const name of text.match(IDENTIFIER) ?? []) addName(terms, name, 1);
  return terms;
}

const cache = new WeakMap<Edits, Terms>();

export function termsOfEdits(edits: Edits): Terms {
  const cached = cache.get(edits);
  if (cached) return cached;
  const terms = termsOfText(pathsOf(edits));
  for (const [name, lines] of edits.editsByName) addName(terms, name, lines.length);
  cache.set(edits, terms);
  return terms;
}

export function pathsOf({ files }: Edits): string {
  const altered = files.filter(({ isAltered, isDocumentation }) => isAltered && !isDocumentation);
  return altered.map(({ path }) => path).join("\n");
}

/** A name counts whole, and as each of its words. */
function addName(terms: Terms, name: string, count: number): void {
  const words = wordsOf(name);
  if (words.length > 1) words.push(words.join(" "));
  for (const word of words) {
    if (word.length < 2 || FILLER.has(word)) continue;
    terms.counts.set(word, (terms.counts.get(word) ?? 0) + count);
    terms.length += count;
  }
}
