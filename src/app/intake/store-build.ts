import { isDeepStrictEqual } from "node:util";
import type { CiProvider } from "../../ci/provider.js";
import { readBuildLogs, type BuildLogs } from "../../ci/read-build.js";
import { readSurroundings, type TimelineSources } from "../../ci/read-timeline.js";
import { DERIVATION_VERSION } from "../../decide/read-report.js";
import type { VersionedFacts } from "../../store/build-schemas.js";
import { awaitedBuild, saveBuild, type StoredBuild } from "../../store/builds.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { threadsOfBuild } from "../../store/threads.js";
import type { BuildStatus } from "../../verdict/build.js";
import { recordCommit } from "./record-outcomes.js";
import { rereadReports } from "./record-report.js";

export type CurrentBuild = StoredBuild<VersionedFacts>;

export function isCurrent(build: StoredBuild): build is CurrentBuild {
  return build.facts.version !== undefined;
}

/** Stores a build's logs, and reads the reports of it again. */
export async function storeLogs(
  { db, ci }: { db: Database; ci: CiProvider },
  repositoryId: number,
  url: string,
  known: StoredBuild | null,
): Promise<CurrentBuild> {
  const harmlessSteps = known && isCurrent(known) ? known.facts.harmlessSteps : [];
  const read = await readBuildLogs(ci, url, harmlessSteps);
  return saveLogs(db, repositoryId, { ...read, url, harmlessSteps }, known);
}

/** As `storeLogs`, for logs that have been read already. */
export async function saveLogs(
  db: Database,
  repositoryId: number,
  { url, harmlessSteps, ...read }: BuildLogs & { url: string; harmlessSteps: string[] },
  known: StoredBuild | null,
): Promise<CurrentBuild> {
  const before = known && isCurrent(known) ? known : awaitedBuild(url);
  // The master may have deleted logs that were stored whole.
  const kept = known?.logs.filter(({ stepName }) => !harmlessSteps.includes(stepName)) ?? [];
  const isPruned = !read.logsComplete && known?.facts.logsComplete === true && kept.length > 0;
  const build = {
    url,
    header: read.header,
    logs: isPruned ? kept : read.logs,
    round: known?.round ?? 0,
    facts: { ...before.facts, harmlessSteps, logsComplete: isPruned || read.logsComplete },
  };
  await saveBuild(db, repositoryId, build);
  for (const thread of await threadsOfBuild(db, repositoryId, url)) {
    await rereadReports(db, thread, ({ buildUrl }) => buildUrl === url);
  }
  return build;
}

/** Reads and stores the commits and the other builds around a build whose logs are stored. */
export async function storeTimeline(
  { db, ci, sources }: { db: Database; ci: CiProvider; sources: TimelineSources },
  repository: Repository,
  status: BuildStatus,
  known: CurrentBuild,
) {
  const threads = await threadsOfBuild(db, repository.id, known.url);
  const merged = threads.flatMap(({ merge_commit }) => merge_commit ?? []);
  const { isSettled, ...surroundings } = await readSurroundings(sources, status, merged);
  const facts = {
    ...known.facts,
    ...surroundings,
    isAwaited: false,
    fingerprintVersion: DERIVATION_VERSION,
  };
  if (isDeepStrictEqual(facts.harmlessSteps, known.facts.harmlessSteps)) {
    await saveBuild(db, repository.id, { ...known, facts });
  } else {
    await storeLogs({ db, ci }, repository.id, known.url, { ...known, facts });
  }
  return {
    /** Later builds can add nothing. */
    isSettled,
    /** The pull requests that the later commits revert, fix or land again. */
    mentioned: await recordLaterCommits(db, repository, facts, known.facts),
  };
}

/** A revert or a fix is known from git history also when its webhook never came. */
async function recordLaterCommits(
  db: Database,
  repository: Repository,
  { timeline, revision }: VersionedFacts,
  before: VersionedFacts,
): Promise<number[]> {
  const commits = timeline?.commits ?? [];
  const seen = new Set(before.timeline?.commits.map(({ sha }) => sha));
  const later = commits.slice(commits.findIndex(({ sha }) => sha === revision) + 1);
  const numbers: number[] = [];
  for (const { sha, message, url, committedAt, files } of later) {
    if (url === null || seen.has(sha)) continue;
    const paths = files.map(({ path }) => path);
    const commit = { sha, message, url, at: committedAt ?? Date.now(), paths };
    numbers.push(...(await recordCommit(db, repository, commit)));
  }
  return numbers;
}
