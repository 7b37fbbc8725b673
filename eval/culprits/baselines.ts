import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Blame } from "../../src/verdict/evidence.js";
import type { Commit } from "../../src/verdict/timeline.js";

/** What a method says of one commit. A higher score is likelier. */
export interface Answer {
  sha: string;
  score: number;
  /** A text search orders the commits and blames none. */
  blame?: Blame;
}

export type Method = (log: string, commits: Commit[]) => Answer[];

export const namesFile: Method = (log, commits) =>
  commits.map(({ sha, files }) => ({
    sha,
    score: Number(files.some(({ path }) => log.includes(basename(path)))),
  }));

/** Textbook BM25 of the log against each commit's title, paths and patches. */
export const bm25: Method = (log, commits) => {
  const wordsOf = (text: string) => text.toLowerCase().match(/[a-z_]\w+/g) ?? [];
  const query = new Set(wordsOf(log));
  const documents = commits.map(({ sha, message, files }) => {
    const words = wordsOf([message, ...files.flatMap((f) => [f.path, f.patch ?? ""])].join("\n"));
    const counts = new Map<string, number>();
    for (const word of words) if (query.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { sha, counts, length: words.length };
  });
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return documents.map(({ sha, counts, length }) => {
    let score = 0;
    for (const [word, count] of counts) {
      const holders = documents.filter((each) => each.counts.has(word)).length;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      score += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / meanLength));
    }
    return { sha, score };
  });
};

/** The commits whose file the log names come first, and BM25 orders the rest. */
export const both: Method = (log, commits) => {
  const named = namesFile(log, commits);
  return bm25(log, commits).map(({ sha, score }, index) => ({
    sha,
    score: (named[index]?.score ?? 0) + score / (score + 1),
  }));
};

/** Release 6d15055's rules for one pull request, applied to each commit. */
export async function loadRelease(folder: string): Promise<Method> {
  const url = pathToFileURL(join(folder, "dist/decide/explain-text.js"));
  const { explainText } = (await import(
    url.href
  )) as typeof import("../../src/decide/explain-text.js");
  return (log, commits) =>
    commits.map(({ sha, files, filesComplete }) => {
      const change = { files, filesComplete, relands: [], mergedAt: null };
      const { blame, evidence } = explainText(log, { change }).verdict;
      const reasons = evidence.filter(({ points }) => points === "towards").length;
      return { sha, blame, score: (blame === "this-change" ? 10 : 0) + reasons };
    });
}
