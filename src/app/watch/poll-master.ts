import { LRUCache } from "lru-cache";
import { cursorSchema, type FedBuild } from "../../ci/buildbot/master-feed.js";
import { CiError, hasFailed, isGreen, showsState } from "../../ci/provider.js";
import type { GitHubApp } from "../../github/github-app.js";
import { RemoteRepository } from "../../github/remote-repository.js";
import { HOUR } from "../../history/incident.js";
import type { Again } from "../../queue/workers.js";
import { repositoryOfBuilder, saveResults } from "../../store/build-results.js";
import * as repositories from "../../store/repositories.js";
import { textsSchema } from "../../store/schemas.js";
import { forgetRedBuilder, redBuilders } from "../../store/streaks.js";
import { findWatch, saveWatch } from "../../store/watches.js";
import type { FinishedBuild } from "../../verdict/build.js";
import type { Job, Services } from "../services.js";
import { recordFinishedBuilds } from "./finished-builds.js";

const LONGEST_BACKOFF = HOUR / 4;
/** Of each builder on each branch. */
const MOST_OLD_BUILDS = 10;
/** A master that builds forks names ever more repositories. */
const MOST_LEFT_OUT = 100;
const REPOSITORY_URL =
  /^(?:[a-z+]+:\/\/[^/]+\/|[^/:]+:)(?:[^/]+\/)*?([\w.-]+\/[\w.-]+?)(?:\.git)?\/*$/i;

type WatchJob = Extract<Job, { type: "watch" }>;

/** A new installation is also announced by a webhook, so a refusal can be remembered for a while. */
const notInstalled = new WeakMap<GitHubApp, LRUCache<string, true>>();

/** Each replica calls this when it starts, and the queue keeps one job for each master. */
export async function startWatching(services: Services): Promise<void> {
  for (const master of services.watch.masters) {
    const origin = { installation: 0, delivery: null, about: master, receivedAt: Date.now() };
    const job = { ...origin, type: "watch", master } as const;
    await services.enqueue(job, { lane: "buildbot", key: `watch ${master}` });
  }
}

/** Hands on the builds that have finished since the last poll. */
export async function pollMaster(services: Services, job: WatchJob): Promise<Again> {
  const { db, buildbot, watch, log } = services;
  const { master } = job;
  if (!watch.masters.includes(master)) return null;
  const startedAt = Date.now();
  const known = await findWatch(db, master);
  try {
    const feed = buildbot.feedOf(master);
    const last = known && cursorSchema.parse(JSON.parse(known.cursor));
    const leftOut = new Set(known ? textsSchema.parse(JSON.parse(known.left_out)) : []);
    if (last) await lookBackForInstalled(services, leftOut, () => feed.before(last));
    const { builds, cursor, hasMore } = last ? await feed.next(last) : await feed.begin();
    for (const name of await distribute(services, builds)) leftOut.add(name);
    const isNewHour = hourOf(startedAt) > hourOf(known?.caught_up_at ?? startedAt);
    if (isNewHour && !hasMore) {
      for (const url of await feed.retiredAmong(await redBuilders(db)))
        await forgetRedBuilder(db, url);
    }
    const caughtUpAt = hasMore ? cursor.at * 1000 : startedAt;
    await saveWatch(db, master, cursor, caughtUpAt, [...leftOut].slice(-MOST_LEFT_OUT));
    return { againAt: hasMore ? Date.now() : startedAt + watch.interval };
  } catch (error) {
    if (!(error instanceof CiError)) throw error;
    log.warn(`Cannot poll the master: ${error.message}`);
    // The longer a master has been failing, the longer it is left in peace.
    const outage = startedAt - (known?.caught_up_at ?? job.receivedAt);
    const pause = watch.interval + Math.min(outage / 2, 15 * watch.interval, LONGEST_BACKOFF);
    return { againAt: Math.max(Date.now() + Math.round(pause), error.retryAt ?? 0) };
  }
}

/** `owner/name`, from any of the ways to write a git remote. */
export function repositoryNameOf(url: string | null): string | null {
  return REPOSITORY_URL.exec(url?.trim() ?? "")?.[1] ?? null;
}

/** Groups builds by the repository that they name. One that names none goes with its builder. */
export function byRepository(builds: FedBuild[]): Map<string | null, FinishedBuild[]> {
  const groups = new Map<string | null, FinishedBuild[]>();
  for (const { repository, ...build } of builds) {
    const url =
      repository ??
      builds.find((it) => it.builderUrl === build.builderUrl && it.repository)?.repository;
    const name = repositoryNameOf(url ?? null)?.toLowerCase() ?? (url ? "" : null);
    groups.set(name, [...(groups.get(name) ?? []), build]);
  }
  return groups;
}

/** Of the builds from before the watch began, only those that tell what is red now are read. */
export function worthTracking(builds: FinishedBuild[]): FinishedBuild[] {
  const byBranch = new Map<string, FinishedBuild[]>();
  for (const build of builds.filter((each) => !each.isLive && showsState(each))) {
    const key = `${build.builderUrl} ${build.branch ?? ""}`;
    byBranch.set(key, [...(byBranch.get(key) ?? []), build]);
  }
  const latest = [...byBranch.values()].flatMap((own) => {
    const sorted = own.toSorted((a, b) => a.number - b.number).slice(-MOST_OLD_BUILDS);
    // A rebuild's pass says nothing, and the newest build may yet turn out to be one.
    const isFirstOfRevision = (build: FinishedBuild) =>
      build.revision === null ||
      sorted.find(({ revision }) => revision === build.revision) === build;
    const green = sorted.filter(isFirstOfRevision).slice(0, -1).findLast(isGreen);
    return sorted.filter(({ number }) => number >= (green?.number ?? 0));
  });
  return [...latest, ...builds.filter(({ isLive }) => isLive)];
}

/** Where the App has been installed since the watch began, it has yet to learn what is red. */
async function lookBackForInstalled(
  services: Services,
  leftOut: Set<string>,
  listOldBuilds: () => Promise<FedBuild[]>,
): Promise<void> {
  // It is tried once, so that it cannot hold up the new builds. Those show what is red too.
  const giveUp = (error: unknown) => {
    if (!(error instanceof CiError)) throw error;
    services.log.warn(`Cannot list the master's earlier builds: ${error.message}`);
    return [];
  };
  let old: Map<string | null, FinishedBuild[]> | undefined;
  for (const name of leftOut) {
    const repository = await repositories.findRepository(services.db, name);
    if (!repository?.installation) continue;
    old ??= byRepository(await listOldBuilds().catch(giveUp));
    await record(services, repository, old.get(name) ?? []);
    leftOut.delete(name);
  }
}

/** Gives the names of the repositories that it had to leave out. */
async function distribute(services: Services, builds: FedBuild[]): Promise<string[]> {
  const { db } = services;
  const leftOut: string[] = [];
  for (const [name, own] of byRepository(builds)) {
    if (name) {
      const repository = await findInstalled(services, name);
      if (repository) await record(services, repository, own);
      else leftOut.push(name);
    }
    for (const build of name === null ? own : []) {
      const id = await repositoryOfBuilder(db, build.builderUrl);
      const repository = id === null ? undefined : await repositories.getRepository(db, id);
      if (repository) await record(services, repository, [build]);
      else if (hasFailed(build))
        services.log.info(`Leaving out ${build.url}, which names no repository`);
    }
  }
  return leftOut;
}

async function record(
  services: Services,
  repository: repositories.Repository,
  builds: FinishedBuild[],
): Promise<void> {
  const { id, installation, name } = repository;
  if (!installation) return;
  const origin = { installation, delivery: null, about: name, receivedAt: Date.now() };
  await saveResults(services.db, id, builds);
  await recordFinishedBuilds(services, origin, repository, worthTracking(builds));
}

function hourOf(time: number): number {
  return Math.floor(time / HOUR);
}

async function findInstalled({ db, github, log }: Services, name: string) {
  const known = await repositories.findRepository(db, name);
  if (known?.installation) return known;
  const refused = notInstalled.get(github) ?? new LRUCache({ max: 1000, ttl: 10 * 60_000 });
  notInstalled.set(github, refused);
  if (refused.has(name)) return undefined;

  const installation = await new RemoteRepository(github.connect(), name).installation();
  if (installation === null) {
    log.info(`Leaving out the builds of ${name}, as the App is not installed there`);
    refused.set(name, true);
    return undefined;
  }
  const identity = await new RemoteRepository(github.connect(installation), name).identity();
  return repositories.ensureRepository(db, { ...identity, installation });
}
