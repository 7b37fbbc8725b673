import type { BuildFacts, UnversionedFacts, VersionedFacts } from "../store/build-schemas.js";
import { awaitedBuild, findBuild, saveBuild, type StoredBuild } from "../store/builds.js";
import type { Database } from "../store/tables.js";
import { buildKey } from "../store/reports.js";
import { findBuildThread } from "../store/threads.js";
import { recordBuildReport } from "../app/intake/record-report.js";
import type { Reading } from "../verdict/scene.js";
import type { Commit, OtherBuild } from "../verdict/timeline.js";
import type { BuildRecord, FactLine } from "./lines.js";

type BuildLine = Extract<FactLine, { fact: "build" }>;

/** Facts without a version are written as they were read. */
export function toBuildLine(repo: string, { facts, ...build }: StoredBuild): BuildLine {
  const neighbours = facts.version ? splitTimeline(facts) : {};
  return { fact: "build", repo, ...build, ...neighbours, ...facts };
}

export async function importBuildFacts(db: Database, repositoryId: number, line: BuildLine) {
  const { fact, repo, url, round, header, logs, ...rest } = line;
  const facts: BuildFacts = rest;
  const known = await findBuild(db, repositoryId, url);
  // An old export must not undo what has been read since.
  if (known?.facts.version && !known.facts.isAwaited && (!facts.version || known.round > round))
    return;
  await saveBuild(db, repositoryId, { url, round, header, logs, facts });
}

/** A build that is known already keeps its text and its range. */
export async function storeBuildRecord(
  db: Database,
  repositoryId: number,
  { url, createdAt: at, body, builder, worker, commits }: BuildRecord,
  reading: Reading,
) {
  const key = buildKey(url);
  const thread = await findBuildThread(db, repositoryId, url);
  if (thread) return { thread, key, isNew: false };

  const known = await findBuild(db, repositoryId, url);
  const { header, facts, ...build } = awaitedBuild(url);
  const range = [...new Map(commits?.map((each) => [each.sha, toCommit(each)])).values()];
  if (!known || (range.length > 0 && !(known.facts.version && known.facts.timeline))) {
    await saveBuild(db, repositoryId, {
      ...build,
      header: known?.header ?? { ...header, builder, worker },
      logs: known?.logs ?? [],
      facts: {
        ...facts,
        revision: range.at(-1)?.sha ?? null,
        logsComplete: true,
        isAwaited: false,
        timeline:
          range.length > 0 ? { source: "given" as const, commits: range, builds: [] } : null,
      },
    });
  }
  return { ...(await recordBuildReport(db, repositoryId, { url, at, body }, reading)), key };
}

function toCommit(given: NonNullable<BuildRecord["commits"]>[number]): Commit {
  const { sha, title, author, number, files, filesComplete } = given;
  return {
    ...{ sha, author, number, message: title ?? "", url: null, committedAt: null },
    files: files ?? [],
    filesComplete: files !== null && (filesComplete ?? true),
  };
}

/** The builder's own builds as `before` and `after`, which readers of an export rely on. */
function splitTimeline({ timeline, revision }: VersionedFacts) {
  const { commits = [], builds = [], source = null } = timeline ?? {};
  const indexOf = (sha: string | null) => commits.findIndex((commit) => commit.sha === sha);
  const built = indexOf(revision);
  const own = builds.filter(({ otherBuilder }) => otherBuilder === null);
  const describe = ({ number, url, outcome, failures }: OtherBuild) => {
    const fingerprints = failures?.map(({ fingerprint }) => fingerprint) ?? null;
    return { number, url, outcome, fingerprints: outcome === "passed" ? null : fingerprints };
  };
  const commitsUpTo = (build: OtherBuild) => {
    const since = commits.slice(built + 1, indexOf(build.revision) + 1);
    const isKnown = since.every(({ filesComplete }) => filesComplete && source === "git");
    if (!isKnown) return null;
    return since.map(({ sha, message, files }) => ({
      revision: sha,
      message,
      files: files.map(({ path }) => path),
    }));
  };
  return {
    before: own
      .filter((build) => indexOf(build.revision) < built)
      .map(describe)
      .reverse(),
    after: own
      .filter((build) => indexOf(build.revision) >= built)
      .map((build) => ({ ...describe(build), commits: commitsUpTo(build) })),
  } satisfies Pick<UnversionedFacts, "before" | "after">;
}
