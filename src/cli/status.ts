import { loadCatalogue } from "../app/load-catalogue.js";
import { digestLogInWorker } from "../app/intake/read-in-worker.js";
import { claimsOfPull } from "../app/intake/record-outcomes.js";
import { listBreakages } from "../app/watch/list-breakages.js";
import { byRepository, worthTracking } from "../app/watch/poll-master.js";
import { reviewThread } from "../app/watch/review-streaks.js";
import { trackBuild } from "../app/watch/track-build.js";
import type { Tracker } from "../app/watch/tracker.js";
import { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import { parseMasters } from "../ci/buildbot/masters.js";
import { CiError } from "../ci/provider.js";
import type { GitHistory } from "../git/history.js";
import { LocalHistory } from "../git/local-history.js";
import { GitHubHistory } from "../github/commit-history.js";
import { tokenConnection } from "../github/connection.js";
import { Reverts } from "../github/reverts.js";
import type { ThreadDetails } from "../github/schemas.js";
import type { Settings } from "../server/settings.js";
import { saveResults } from "../store/build-results.js";
import { dismissBuild, saveFinishedBuilds } from "../store/finished-builds.js";
import { openDatabase } from "../store/open-database.js";
import { saveProposals } from "../store/proposals.js";
import { ensureRepository } from "../store/repositories.js";
import { recentStreaks } from "../store/streaks.js";
import { listBadWorkers } from "../store/worker-faults.js";
import type { FinishedBuild } from "../verdict/build.js";
import { readConfig } from "./read-config.js";
import { readText } from "./read-input.js";
import { renderBadWorker, renderBreakage } from "./render-breakage.js";
import { complain, print, tell } from "./terminal.js";
import { settingsFor } from "./with-database.js";

export interface StatusOptions {
  json?: boolean;
  git?: string;
  config?: string;
}

/** Lists what is red on a master. It does what the App does on its first start, in memory. */
export async function status(address: string, options: StatusOptions): Promise<void> {
  const settings = settingsFor({});
  const [master] = parseMasters(address, "MASTER_URL");
  if (!master) throw new Error("Give the address of the master's front page");
  const checkout = options.git === undefined ? null : await LocalHistory.open(options.git);
  const configText = options.config === undefined ? null : await readConfigText(options.config);
  const ci = new BuildbotClient({
    masters: [master, ...settings.masters],
    digest: digestLogInWorker,
  });
  const { builds } = await ci.feedOf(master.href).begin();

  const db = await openDatabase(":memory:");
  const archive = { db, catalogue: loadCatalogue(), publicUrl: null };
  let count = 0;
  try {
    for (const [name, own] of byRepository(builds)) {
      const repository = await ensureRepository(db, { name: name ?? "" });
      const github = name && !checkout ? optionalGitHub(settings, name) : null;
      const tracker = {
        ...archive,
        repository: { ...repository, config_text: configText },
        git: checkout ?? github,
        ciOf: () => ci,
      };
      await trackLatest(own, tracker);
      if (github) await recordOpenPulls(github, tracker);
      const breakages = await listBreakages(db, tracker.repository);
      for (const breakage of breakages) {
        const json = JSON.stringify({ ...breakage, repository: name === "" ? null : name });
        await print(options.json ? json : `${count > 0 ? "\n" : ""}${renderBreakage(breakage)}`);
        count++;
      }
      for (const worker of options.json ? [] : await listBadWorkers(db, repository.id))
        await print(`\n${renderBadWorker(worker)}`);
    }
  } finally {
    await db.destroy();
  }
  const builders = new Set(builds.map(({ builderUrl }) => builderUrl)).size;
  if (count === 0 && !options.json && !process.exitCode)
    await print(`Nothing is red on ${builders} builder${builders === 1 ? "" : "s"}.`);
}

/** One builder that cannot be read does not hide the others. */
async function trackLatest(builds: FinishedBuild[], tracker: Tracker): Promise<void> {
  const { db, repository } = tracker;
  const failing = (url: string) => (error: unknown) => {
    if (!(error instanceof CiError)) throw error;
    complain(`Cannot read ${url}: ${error.message}`);
  };
  await saveResults(db, repository.id, builds);
  const latest = worthTracking(builds);
  await saveFinishedBuilds(db, repository.id, latest);
  for (const build of latest.toSorted((a, b) => a.number - b.number)) {
    await trackBuild(tracker, build).catch(failing(build.url));
    await dismissBuild(db, repository.id, build.url);
  }
  // The commits of the failure that hides another may show that the other was mended.
  const red = (await recentStreaks(db, repository.id)).sort(
    (a, b) => Number(a.hiddenBy !== null) - Number(b.hiddenBy !== null),
  );
  for (const [threadId, url] of new Map(red.map((it) => [it.threadId, it.opened.url]))) {
    await reviewThread(tracker, threadId).catch(failing(url));
  }
}

/** The App hears of open reverts and fixes by webhook. Here they have to be looked up. */
async function recordOpenPulls(github: OptionalGitHub, { db, repository }: Tracker) {
  const red = await listBreakages(db, repository);
  if (red.every(({ suspects }) => suspects.length === 0)) return;
  const since = Math.min(...red.map(({ redSince }) => redSince));
  for (const pull of (await github.listOpenPulls(since)) ?? []) {
    const claims = claimsOfPull(pull, repository.name);
    if (claims.length > 0) await saveProposals(db, repository.id, pull, claims);
  }
}

interface OptionalGitHub extends GitHistory {
  listOpenPulls(since: number): Promise<ThreadDetails[] | null>;
}

/** Without GitHub the breakages are still listed, with the suspects that the master knows of. */
function optionalGitHub({ apiUrl, GITHUB_TOKEN }: Settings, name: string): OptionalGitHub {
  const { client } = tokenConnection(apiUrl, GITHUB_TOKEN);
  const history = new GitHubHistory(client, name);
  let isDown = false;
  const ask = async <T>(what: string, advice: string, request: () => Promise<T>) => {
    if (isDown) return null;
    return request().catch((error: unknown) => {
      tell(`Leaving out ${what}: ${(error as Error).message}. ${advice}.`);
      isDown = true;
      return null;
    });
  };
  const advice = GITHUB_TOKEN === null ? "Set GITHUB_TOKEN, or give --git" : "Try --git";
  return {
    listCommits: (base, head) => ask("git history", advice, () => history.listCommits(base, head)),
    readCommit: (revision) => ask("git history", advice, () => history.readCommit(revision)),
    listOpenPulls: (since) =>
      ask("open reverts and fixes", "Check GITHUB_TOKEN", () =>
        new Reverts(client, name).listOpen(since),
      ),
  };
}

async function readConfigText(file: string): Promise<string> {
  await readConfig(file);
  return readText(file);
}
