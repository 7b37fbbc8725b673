import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

export interface Pattern {
  /** re2js looks for a pattern's literals first, and runs its program only when they are there. */
  regex: RE2JS;
  /** The words that the pattern spells out, in lower case. */
  words: string[];
}

const SYNTAX =
  /\\[pPx]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:P?<\w+>|[a-zA-Z-]*[:)])|\{[\d,]+\}/g;
const WORD = /[\p{L}\d]+/gu;

const patterns = new LRUCache<string, Pattern>({
  max: 2000,
  memoMethod: (source) => ({
    regex: RE2JS.compile(source, RE2JS.MULTILINE),
    words: [...new Set(source.replace(SYNTAX, " ").toLowerCase().match(WORD))],
  }),
});

/** Throws re2js's error when the source is not RE2. */
export function compilePattern(source: string): Pattern {
  return patterns.memo(source);
}
