import { parse } from "yaml";
import type { Breakage } from "../src/decide/breakage.js";
import type { Master } from "../test/support/buildbot/master.js";
import { waitFor, type ChangedFile, type Repo, type Thread } from "../test/support/github/index.js";
import type { App } from "../test/support/start-app.js";
import { example } from "./story.js";

type Entry =
  | { number: number; title: string; files: (string | ChangedFile)[] }
  | { builds: [builder: string, worker: string, log?: string][] };

const STEP = 4 * 60_000;

/** Plays the last hour on a master that the App watches. Gives the pull requests that merged. */
export async function playWatched(app: App, repo: Repo, master: Master): Promise<Thread[]> {
  const entries = parse(example("watched.yml")) as Entry[];
  const announce = (revision?: string) => master.commit({ revision, repository: repo.url });
  const pulls: Thread[] = [];
  master.admins["ppc-worker-3"] = "The PowerPC lab";
  announce(repo.commits.at(-1)?.sha);

  for (const [index, entry] of entries.entries()) {
    const at = Date.now() - (entries.length - index) * STEP;
    if ("builds" in entry) {
      for (const [builder, worker, log] of entry.builds) {
        master.build({
          builder,
          worker,
          log: log && example(log),
          finishedAt: Math.floor(at / 1000),
        });
      }
      continue;
    }
    const pull = repo.addPull({ ...entry, merged: false });
    await pull.merge(new Date(at).toISOString());
    announce(pull.mergeCommit);
    pulls.push(pull);
  }

  const playedAt = Date.now();
  const hasPolled = async () =>
    (await readNow(app, repo)).masters.some(({ caughtUpAt }) => caughtUpAt > playedAt);
  await waitFor(hasPolled, { timeoutMs: 30_000, what: "a poll of the master" });
  await app.idle();
  return pulls;
}

/** What the dashboard's "Red now" shows. */
export async function readNow(app: App, repo: Repo) {
  const response = await fetch(`${app.url}/api/v1/repos/${repo.fullName}/now`);
  return (await response.json()) as { breakages: Breakage[]; masters: { caughtUpAt: number }[] };
}

export function describeBreakage({ failure, builders, suspects }: Breakage): string {
  const lines = suspects.map(({ title, blame }) => `  ${blame.padEnd(15)}  ${title}`);
  const shown = failure.workerFault ? [] : lines;
  return [failure.summary, `  on ${builders.join(", ")}`, ...shown].join("\n");
}
