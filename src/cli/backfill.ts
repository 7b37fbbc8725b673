import { setTimeout as sleep } from "node:timers/promises";
import { SingleBar } from "cli-progress";
import { isServerError, RateLimited } from "../github/errors.js";
import { RemoteRepository } from "../github/remote-repository.js";
import { tokenConnection } from "../github/connection.js";
import { countReports } from "../store/reports.js";
import { ensureRepository } from "../store/repositories.js";
import { beginBackfill, progressOf, stepBackfill } from "../app/intake/backfill.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { refreshConfig } from "../app/repository-config.js";
import { tell } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export interface BackfillOptions extends DatabaseOptions {
  since?: number;
}

const QUOTA_FOR_OTHER_TOOLS = 0.02;
const MOST_RETRIES = 4;
const DOING = {
  threads: "issues and merges",
  commits: "commits",
  comments: "reports",
  done: "done",
};

export async function backfill(name: string, options: BackfillOptions): Promise<void> {
  const settings = settingsFor(options);
  if (settings.GITHUB_TOKEN === null)
    tell("Without GITHUB_TOKEN, GitHub allows only 60 requests an hour.");
  const remote = new RemoteRepository(
    tokenConnection(settings.apiUrl, settings.GITHUB_TOKEN),
    name,
  );
  const identity = await patiently(() => remote.identity(), tell);

  await withDatabase(settings, "create", async (db) => {
    const known = await ensureRepository(db, identity);
    const repository = await patiently(() => refreshConfig(db, known, remote), tell);
    const archive = { db, catalogue: loadCatalogue(), publicUrl: settings.PUBLIC_URL };
    const warn = (problem: string) => tell(`${problem}.`);
    const backfiller = { ...archive, repository, remote, spare: QUOTA_FOR_OTHER_TOOLS, warn };
    let state = await beginBackfill(db, repository, options.since ?? null);

    const bar = new SingleBar({
      format: "{bar} {percentage}% {doing}",
      noTTYOutput: true,
      notTTYSchedule: 10_000,
    });
    bar.start(1, progressOf(state), { doing: DOING[state.phase] });
    try {
      while (state.phase !== "done") {
        state = await patiently(
          () => stepBackfill(backfiller, state),
          (doing) => bar.update({ doing }),
        );
        bar.update(progressOf(state), { doing: DOING[state.phase] });
      }
    } catch (cause) {
      throw new Error(
        `${(cause as Error).message.replace(/\.$/, "")}. Run the command again to resume`,
        { cause },
      );
    } finally {
      bar.stop();
    }
    tell(
      `${repository.name} now has ${await countReports(db, repository.id)} reports in its history.`,
    );
  });
}

/** Waits out a rate limit however long it is, and GitHub's own faults for a while. */
async function patiently<T>(work: () => Promise<T>, onWait: (why: string) => void): Promise<T> {
  for (let retries = 0; ;) {
    try {
      return await work();
    } catch (error) {
      const isPassing = isServerError(error) && retries < MOST_RETRIES;
      if (!(error instanceof RateLimited) && !isPassing) throw error;
      onWait(`Waiting: ${error.message}`);
      await sleep(error instanceof RateLimited ? error.until - Date.now() : 1000 * 2 ** retries++);
    }
  }
}
