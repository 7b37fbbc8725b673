import { LRUCache } from "lru-cache";
import { cursorSchema, type FedBuild } from "../../ci/buildbot/master-feed.js";
import { CiError, hasFailed, isGreen, newestOf } from "../../ci/provider.js";
import type { GitHubApp } from "../../github/github-app.js";
import { RemoteRepository } from "../../github/remote-repository.js";
import type { Again } from "../../queue/workers.js";
import { repositoryOfBuilder, saveResults } from "../../store/build-results.js";
import * as repositories from "../../store/repositories.js";
import { findWatch, saveWatch } from "../../store/watches.js";
import type { FinishedBuild } from "../../verdict/build.js";
import type { Services } from "../services.js";
import { recordFinishedBuilds } from "./finished-builds.js";

const LONGEST_BACKOFF = 15 * 60_000;
const REPOSITORY_URL =
  /^(?:[a-z+]+:\/\/[^/]+\/|[^/:]+:)(?:[^/]+\/)*?([\w.-]+\/[\w.-]+?)(?:\.git)?\/*$/i;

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
export async function pollMaster(services: Services, master: string): Promise<Again> {
  const { db, buildbot, watch, log } = services;
  if (!watch.masters.includes(master)) return null;
  const startedAt = Date.now();
  const known = await findWatch(db, master);
  try {
    const feed = buildbot.feedOf(master);
    const { builds, cursor, hasMore } = known
      ? await feed.next(cursorSchema.parse(JSON.parse(known.cursor)))
      : await feed.begin();
    await distribute(services, builds);
    await saveWatch(db, master, cursor, hasMore ? cursor.at * 1000 : startedAt);
    return { againAt: hasMore ? Date.now() : startedAt + watch.interval };
  } catch (error) {
    if (!(error instanceof CiError)) throw error;
    log.warn(`Cannot poll the master: ${error.message}`);
    // The longer a master has been failing, the longer it is left in peace.
    const outage = startedAt - (known?.caught_up_at ?? startedAt);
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

/**
 * Of the builds from before the watch began, only each builder's two newest on a branch are read.
 * The very newest may turn out to be a rebuild of an old revision.
 */
export function worthTracking(builds: FinishedBuild[]): FinishedBuild[] {
  const byBranch = new Map<string, FinishedBuild[]>();
  for (const build of builds) {
    if (build.isLive || build.isTrial || !(isGreen(build) || hasFailed(build))) continue;
    const key = `${build.builderUrl} ${build.branch ?? ""}`;
    byBranch.set(key, [...(byBranch.get(key) ?? []), build]);
  }
  const newest = [...byBranch.values()].flatMap((own) => {
    const last = newestOf(own);
    const others = own.filter(({ revision }) => revision !== last?.revision);
    return [newestOf(others) ?? [], last ?? []].flat();
  });
  return [...newest, ...builds.filter(({ isLive }) => isLive)];
}

async function distribute(services: Services, builds: FedBuild[]): Promise<void> {
  const { db } = services;
  const record = async (repository: repositories.Repository | undefined, own: FinishedBuild[]) => {
    if (!repository?.installation) return;
    const { id, installation, name } = repository;
    const origin = { installation, delivery: null, about: name, receivedAt: Date.now() };
    await saveResults(db, id, own);
    await recordFinishedBuilds(services, origin, repository, worthTracking(own));
  };
  for (const [name, own] of byRepository(builds)) {
    if (name) await record(await findInstalled(services, name), own);
    for (const build of name === null ? own : []) {
      const id = await repositoryOfBuilder(db, build.builderUrl);
      if (id !== null) await record(await repositories.getRepository(db, id), [build]);
    }
  }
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
