import { LocalHistory } from "../git/local-history.js";
import type { Build } from "../verdict/build.js";
import { tell } from "./terminal.js";

export interface Revisions {
  good: string;
  bad: string;
}

/** Reads `--range` from a checkout, as the build that held those commits. */
export async function readRange(folder: string, { good, bad }: Revisions, repository?: string) {
  const history = await LocalHistory.open(folder, repository);
  const { commits, isWhole, lackingPatches } = await history.readRange(good, bad);
  if (!isWhole) {
    const reason = (await history.isShallow())
      ? "the clone is shallow: try `git fetch --unshallow`"
      : `${good} is not in the history of ${bad}`;
    tell(`The range is partial, as ${reason}.`);
  }
  const cut = commits.filter(({ filesComplete }) => !filesComplete);
  for (const { sha } of cut.slice(0, 10)) tell(`Not all files of ${sha} could be read.`);
  for (const sha of lackingPatches.slice(0, 10))
    tell(`Some patches of ${sha} are too long or absent, so those files count by their paths.`);
  return {
    revision: commits.at(-1)?.sha ?? null,
    logsComplete: true,
    // Without a last good build, the commits from git are a range that has no known start.
    timeline: { commits, source: isWhole ? "given" : "git", builds: [] },
  } satisfies Omit<Build, "logs">;
}
