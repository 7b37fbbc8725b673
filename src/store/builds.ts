import type { z } from "zod";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import type { Build, StepLog } from "../verdict/build.js";
import type { Commit } from "../verdict/timeline.js";
import * as schemas from "./build-schemas.js";
import type { BuildFacts, VersionedFacts } from "./build-schemas.js";
import { findCommits, saveCommits } from "./commits.js";
import { atomically } from "./open-database.js";
import { preparedRow, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import type { Database } from "./tables.js";

/** A failed build that a report is about. */
export interface StoredBuild<Facts = BuildFacts> {
  url: string;
  /** For a report that is only a link. */
  header: z.output<typeof schemas.headerSchema>;
  logs: StepLog[];
  /** How many follow-ups are done. */
  round: number;
  facts: Facts;
}

/** A build of which nothing has been read yet. */
export function awaitedBuild(url: string): StoredBuild<VersionedFacts> {
  return {
    url,
    header: { builder: null, worker: null, step: null, stepName: null },
    logs: [],
    round: 0,
    facts: {
      version: schemas.BUILD_FACTS_VERSION,
      fingerprintVersion: DERIVATION_VERSION,
      revision: null,
      logsComplete: false,
      isAwaited: true,
      harmlessSteps: [],
      timeline: null,
    },
  };
}

const selectBuild = preparedRow((db, repositoryId: Slot<number>, url: Slot<string>) =>
  db
    .selectFrom("builds")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("url", "=", url),
);

export async function findBuild(
  db: Database,
  repositoryId: number,
  url: string | null,
): Promise<StoredBuild | null> {
  const row = url === null ? undefined : await selectBuild(db, repositoryId, url);
  if (!row) return null;
  const [facts] = await parseBuildFacts(db, repositoryId, [row.facts]);
  const header = schemas.headerSchema.parse(JSON.parse(row.header));
  const logs = schemas.logsSchema.parse(JSON.parse(row.logs));
  return facts ? { url: row.url, round: row.round, header, logs, facts } : null;
}

export function saveBuild(db: Database, repositoryId: number, build: StoredBuild): Promise<void> {
  const values = toRow(build);
  return atomically(db, async (on) => {
    await saveCommits(on, repositoryId, gitCommitsOf(build.facts));
    await on
      .insertInto("builds")
      .values({ repository_id: repositoryId, ...values })
      .onConflict((conflict) => conflict.columns(["repository_id", "url"]).doUpdateSet(values))
      .execute();
  });
}

/** Records that a build will be read, so that nothing is concluded from its excerpt meanwhile. */
export async function expectBuild(db: Database, repositoryId: number, url: string): Promise<void> {
  await db
    .insertInto("builds")
    .values({ repository_id: repositoryId, ...toRow(awaitedBuild(url)) })
    .onConflict((conflict) => conflict.columns(["repository_id", "url"]).doNothing())
    .execute();
}

const parseFacts = rememberParsed(schemas.storedFactsSchema);

/** Parses the `facts` of several builds, and reads the commits that they share once. */
export async function parseBuildFacts(
  db: Database,
  repositoryId: number,
  texts: (string | null)[],
): Promise<(BuildFacts | null)[]> {
  const stored = texts.map((text) => (text === null ? null : parseFacts(text)));
  const wanted = stored.flatMap((facts) => (facts?.version ? facts.shas : []));
  const found = await findCommits(db, repositoryId, wanted);
  const bySha = new Map(found.map(({ parent, ...commit }) => [commit.sha, commit]));
  return stored.map((each) => {
    if (!each?.version) return each;
    const { shas, ...facts } = each;
    if (facts.timeline?.source !== "git") return facts;
    const commits = shas.flatMap((sha) => bySha.get(sha) ?? []);
    if (commits.length === shas.length)
      return { ...facts, timeline: { ...facts.timeline, commits } };
    // What a lost commit showed may have spoken against a change, so none is cleared.
    return { ...facts, timeline: null, isAwaited: true };
  });
}

/** What a verdict may rest on. Facts and fingerprints of another version prove nothing. */
export function trustedFacts(facts: BuildFacts): Omit<Build, "logs"> {
  const { logsComplete } = facts;
  if (!facts.version) return { revision: null, logsComplete, timeline: null };
  const { revision, isAwaited, timeline } = facts;
  if (!timeline || facts.fingerprintVersion === DERIVATION_VERSION) {
    return { revision, logsComplete, isAwaited, timeline };
  }
  const builds = timeline.builds.map((build) => ({ ...build, failures: null }));
  const hasLostLogs = timeline.builds.some(({ failures }) => (failures?.length ?? 0) > 0);
  return { revision, logsComplete, isAwaited, hasLostLogs, timeline: { ...timeline, builds } };
}

export function isOutdated(facts: BuildFacts): boolean {
  return !facts.version || facts.fingerprintVersion !== DERIVATION_VERSION;
}

/** The recently reported builds whose facts are of another version, each with one of its threads. */
export async function findOutdatedBuilds(db: Database, since: number) {
  const current = `{"version":${schemas.BUILD_FACTS_VERSION},"fingerprintVersion":${DERIVATION_VERSION},%`;
  return db
    .selectFrom("reports")
    .innerJoin("builds", (join) =>
      join
        .onRef("builds.repository_id", "=", "reports.repository_id")
        .onRef("builds.url", "=", "build_url"),
    )
    .select(["builds.repository_id as repositoryId", "builds.url", "round"])
    .select((it) => it.fn.min("thread_id").as("threadId"))
    .where("created_at", ">=", since)
    .where("facts", "not like", current)
    .groupBy(["builds.repository_id", "builds.url", "round"])
    .execute();
}

function toRow({ url, round, header, logs, facts }: StoredBuild) {
  return {
    url,
    round,
    saved_at: Date.now(),
    header: JSON.stringify(header),
    logs: JSON.stringify(logs),
    facts: JSON.stringify(facts.version ? withoutGitCommits(facts) : facts),
  };
}

function withoutGitCommits(facts: VersionedFacts) {
  const { version, fingerprintVersion, timeline, ...rest } = facts;
  return {
    // These two come first, where `findOutdatedBuilds` looks for them.
    ...{ version, fingerprintVersion },
    ...rest,
    timeline: timeline?.source === "git" ? { ...timeline, commits: [] } : timeline,
    shas: gitCommitsOf(facts).map(({ sha }) => sha),
  };
}

function gitCommitsOf(facts: BuildFacts): (Commit & { parent: string | null })[] {
  const commits = facts.version && facts.timeline?.source === "git" ? facts.timeline.commits : [];
  return commits.map((commit, index) => ({ ...commit, parent: commits[index - 1]?.sha ?? null }));
}
