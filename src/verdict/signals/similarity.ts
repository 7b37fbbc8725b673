import { IDENTIFIER, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";

/** How often a text holds each term. */
type Terms = Map<string, number>;

// The usual constants of BM25: how soon repeats stop counting, and how much length is discounted.
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

/**
 * How alike each document is to a failure's text, by BM25. A term's rarity is measured among the
 * documents, so what every suspect holds counts for little. The best is near 1 if it is good.
 */
export function compareTexts(text: string, documents: Terms[]): number[] {
  const lengths = documents.map((terms) => [...terms.values()].reduce((a, b) => a + b, 0));
  const meanLength = lengths.reduce((a, b) => a + b, 1) / documents.length;
  const query = [...termsOfText(text).keys()].map((term) => {
    const holders = documents.filter((terms) => terms.has(term)).length;
    return { term, rarity: Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5)) };
  });
  const scores = documents.map((terms, index) => {
    const length = 1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * (lengths[index] ?? 0)) / meanLength;
    return query.reduce((score, { term, rarity }) => {
      const count = terms.get(term) ?? 0;
      return score + (rarity * count) / (count + SATURATION * length);
    }, 0);
  });
  const best = Math.max(...scores);
  return scores.map((score) => score / (best + 2));
}

export function termsOfText(text: string): Terms {
  const terms: Terms = new Map();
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
  if (words.length > 1) words.push(name.toLowerCase());
  for (const word of words) if (word.length > 1) terms.set(word, (terms.get(word) ?? 0) + count);
}
