import type { BuildFacts, UnversionedFacts, VersionedFacts } from "../store/build-schemas.js";
import { findBuild, saveBuild, type StoredBuild } from "../store/builds.js";
import type { Database } from "../store/tables.js";
import type { OtherBuild } from "../verdict/timeline.js";
import type { FactLine } from "./lines.js";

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
