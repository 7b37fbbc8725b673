import { LRUCache } from "lru-cache";
import type { z } from "zod";

/** Of text, for each schema. What is parsed from it takes about ten times as much. */
const MOST_CHARACTERS = 500_000;

/**
 * Parses stored JSON, and gives the same object for the same text, so callers must not change it.
 * While many builders are red, every verdict reads the same few commits and reports. The indexes
 * that the signals keep on them then last from one verdict to the next.
 */
export function rememberParsed<Value extends object>(schema: z.ZodType<Value>) {
  const parsed = new LRUCache<string, Value>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (_, text) => text.length,
    memoMethod: (text) => schema.parse(JSON.parse(text)),
  });
  let given: { text: string; value: Value } | undefined;
  return Object.assign((text: string) => (text === given?.text ? given.value : parsed.memo(text)), {
    /** Keeps a text's value that is at hand, until the next one. It may hold more than the text. */
    remember: (text: string, value: Value) => void (given = { text, value }),
  });
}
