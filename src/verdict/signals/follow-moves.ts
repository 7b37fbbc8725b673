import { basename } from "node:path/posix";
import { comparePaths, stemOf } from "../match-path.js";
import type { Clues, Mention } from "./read-clues.js";
import type { Edits } from "./read-edits.js";

/** The clues for the commits before this one, in which a file that it moves had another path. */
export function withFormerPaths(clues: Clues, edits: Edits): Clues {
  if (edits.formerPaths.size === 0) return clues;
  const isNew = ({ file, line }: Mention) =>
    !clues.mentions.some((each) => each.file === file && each.line === line);
  const former = clues.mentions.flatMap((mention) => beforeMove(mention, edits) ?? []);
  return { ...clues, mentions: [...clues.mentions, ...former.filter(isNew)] };
}

function beforeMove(mention: Mention, { filesByStem, formerPaths }: Edits): Mention | null {
  const moves = (filesByStem.get(stemOf(basename(mention.file))) ?? []).flatMap(({ path }) => {
    const [from, match] = [formerPaths.get(path), comparePaths(mention.file, path)];
    if (from === undefined || (match !== "same" && match !== "namesake")) return [];
    return { lastPath: path, ...mention, file: match === "same" ? from : basename(from) };
  });
  // A log that fits several of the moved files does not say which one to follow.
  return moves.length === 1 ? (moves[0] ?? null) : null;
}
