import { basename } from "node:path/posix";
import { comparePaths, stemOf } from "../match-path.js";
import type { Clues, Mention } from "./read-clues.js";
import type { Edits } from "./read-edits.js";

/** The clues for the commits before this one, in which a file that it moves had another path. */
export function withFormerPaths(clues: Clues, { files, filesByStem }: Edits): Clues {
  const former = clues.mentions.flatMap((mention): Mention[] => {
    const namesakes = filesByStem.get(stemOf(basename(mention.file))) ?? [];
    return namesakes.flatMap(({ path }) => {
      const match = comparePaths(mention.file, path);
      if (match !== "same" && match !== "namesake") return [];
      const from = files.find(({ movedTo }) => movedTo === path)?.path;
      if (from === undefined) return [];
      const file = match === "same" ? from : basename(from);
      const isKnown = (each: Mention) => each.file === file && each.line === mention.line;
      return clues.mentions.some(isKnown) ? [] : { lastPath: path, ...mention, file };
    });
  });
  return former.length > 0 ? { ...clues, mentions: [...clues.mentions, ...former] } : clues;
}
