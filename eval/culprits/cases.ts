import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { LocalHistory } from "../../src/git/local-history.js";
import { titleOf, type Commit } from "../../src/verdict/timeline.js";

const CONTROL_COMMITS = 5;

const pointer = z.object({
  repo: z.string(),
  mend: z.string(),
  lines: z.array(z.number()),
  good: z.string(),
  bad: z.string(),
  culprit: z.string(),
});

/** A real breakage, whose revert or fix quotes the log and names the culprit. */
export interface Breakage {
  repo: string;
  mend: string;
  log: string;
  culprit: string;
  /** The culprit and its neighbours. */
  suspects: Commit[];
  /** The commits before the culprit, among which nobody is to blame. */
  control: Commit[];
}

export function readJsonLines<T>(file: string, schema: z.ZodType<T>): T[] {
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => schema.parse(JSON.parse(line)));
}

/** Follows the pointers of `file` into the clones, and says which repositories have none. */
export async function readBreakages(file: string, clones: string): Promise<Breakage[]> {
  const pointers = readJsonLines(file, pointer);
  const breakages: Breakage[] = [];
  for (const repo of new Set(pointers.map((each) => each.repo))) {
    const own = pointers.filter((each) => each.repo === repo);
    const folder = findClone(clones, repo);
    if (folder === undefined) {
      console.log(`Left out ${own.length} breakages, as ${clones} has no clone of ${repo}.`);
      continue;
    }
    const history = await LocalHistory.open(folder, repo);
    for (const each of own) breakages.push(await readBreakage(each, history));
  }
  return breakages;
}

function findClone(clones: string, repo: string): string | undefined {
  return [repo, repo.replace("/", "+"), basename(repo)]
    .flatMap((name) => [name, `${name}.git`, join(name, "repo")])
    .map((name) => join(clones, name))
    .find((folder) => [".git", "HEAD"].some((name) => existsSync(join(folder, name))));
}

async function readBreakage(
  { repo, mend, lines, good, bad, culprit }: z.infer<typeof pointer>,
  history: LocalHistory,
): Promise<Breakage> {
  const message = (await history.listCommits(mend, mend))?.[0]?.message.split("\n");
  if (!message) throw new Error(`The clone of ${repo} lacks commit ${mend}`);
  const read = async (from: string, to: string) => {
    const { commits } = await history.readRange(from, to);
    // A description may have been written with hindsight.
    return commits.map((commit) => ({ ...commit, message: titleOf(commit) }));
  };
  return {
    ...{ repo, mend, culprit },
    log: lines.map((index) => message[index] ?? "").join("\n"),
    suspects: await read(good, bad),
    control: await read(`${culprit}~${CONTROL_COMMITS + 1}`, `${culprit}~1`),
  };
}
