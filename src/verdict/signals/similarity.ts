import { alteredFiles, IDENTIFIER, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";

/** BM25's constant for how soon repeats stop counting. */
const SATURATION = 2;
/** Above 1, a word that only one suspect holds outweighs several that a few of them share. */
const RARITY_POWER = 1.5;
/** What a name is worth in a comment or beside an edit, where one in an edit is worth 1. */
const NEARBY_NAME = 0.5;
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
const ENDINGS = ["", ..."e s es ed er ers ing ings ion ions ation ations".split(" ")];
const ENDING = new RegExp(`(?<=^[a-z]{4,})(?:${ENDINGS.join("|")})$(?<!ss)`);
/** Tests, flags and titles join their words with hyphens too. */
const NAME_IN_PROSE = /[A-Za-z_][\w-]+/g;
/** All but the last three parts of a path, which are mostly the builder's own folders. */
const PATH_ROOT = /(?<![^\s'"`(])[^\s'"`(]*[\\/](?=(?:[^\s\\/]+[\\/]){2}[^\s\\/])/g;
const FOLDERS_OF_PLACE = /(?<![^\s'"`(])[^\s'"`(]*[\\/](?=[^\s\\/]+[:(]\d)/g;

/** The folders of `path:line` say where to look for an edit, and are words of much unrelated code. */
export function withoutFolders(text: string): string {
  return text.replace(FOLDERS_OF_PLACE, "");
}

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
    return { found, weight: rarity ** RARITY_POWER };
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
  for (const name of text.match(NAME_IN_PROSE) ?? []) addName(terms, name, 1);
  return terms;
}

/** A title is written to say what the change is about, so its words count twice. */
export function termsOfTitle(title: string, edits: Edits): Terms {
  return termsOfText([title, title, pathsOf(edits)].join("\n"));
}

const cache = new WeakMap<Edits, Terms>();

export function termsOfEdits(edits: Edits): Terms {
  const cached = cache.get(edits);
  if (cached) return cached;
  const terms = termsOfText(pathsOf(edits));
  const names = new Set<string>();
  for (const { patch } of alteredFiles(edits))
    for (const name of patch.match(IDENTIFIER) ?? []) names.add(name);
  for (const name of names) {
    const lines = edits.editsByName.get(name)?.length;
    // A rename repeats one name on many lines, and says it only once.
    addName(terms, name, NEARBY_NAME + (lines ? 1 + Math.log(lines) : 0));
  }
  cache.set(edits, terms);
  return terms;
}

/** The names of its files and folders, each once. */
export function pathsOf(edits: Edits): string {
  return [...new Set(alteredFiles(edits).flatMap(({ path }) => path.split("/")))].join("\n");
}

function addName(terms: Terms, name: string, count: number): void {
  for (const term of termsOfName(name)) {
    terms.counts.set(term, (terms.counts.get(term) ?? 0) + count);
    terms.length += count;
  }
}

/** A name counts whole, as each word and as each pair of words, so `dllexport` finds `DLLExportAttr`. */
function termsOfName(name: string): string[] {
  const words = wordsOf(name);
  const terms = words.filter((word) => word.length > 1 && !FILLER.has(word));
  for (let at = 1; at < words.length; at++) terms.push(`${words[at - 1]}${words[at]}`);
  if (words.length > 2) terms.push(words.join(""));
  return terms;
}
