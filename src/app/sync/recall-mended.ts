// The earlier changes that may have caused a failure. Their patches tell a reland that does not call
// itself one.
import type { Sighting } from "../../history/incident.js";
import { findBuild } from "../../store/builds.js";
import { findCommits } from "../../store/commits.js";
import { findMendedSuspects, type MendedSuspect } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { findThread, getChange } from "../../store/threads.js";
import type { PastSuspect, RevertedChange } from "../../verdict/scene.js";
import type { Commit } from "../../verdict/timeline.js";

/** A failure's first builds hold its culprit, and its latest may hold a change that made it worse. */
const RECORDS_AT_EACH_END = 3;

export async function revertedChangesIn(db: Database, repositoryId: number, sightings: Sighting[]) {
  const reverted = sightings
    .filter(({ thread }) => thread.outcomes.some(({ kind }) => kind === "reverted"))
    .flatMap(({ thread }) => thread.number ?? []);
  const changes: RevertedChange[] = [];
  for (const number of new Set(reverted)) {
    const thread = await findThread(db, repositoryId, number);
    const change = thread && (await getChange(db, thread.id));
    if (change) changes.push({ ...change, number });
  }
  return changes;
}

export async function pastSuspectsIn(db: Database, repositoryId: number, sightings: Sighting[]) {
  const reported = sightings.filter(({ source }) => source === "reporter");
  const threads = [...new Map(reported.map((each) => [each.threadId, each])).values()];
  // A record gives no times of its commits.
  const isRecord = ({ thread, mergedAt }: Sighting) => thread.type === "build" && mergedAt === null;
  const others = threads.filter((each) => !isRecord(each)).map(({ threadId }) => threadId);
  const mended = await findMendedSuspects(db, others, false);
  const shas = mended.map(({ sha }) => sha);
  const stored = await findCommits(db, repositoryId, shas);
  return [
    ...mended.map((each) => withCommit(each, stored)),
    ...(await suspectsOfRecords(db, repositoryId, threads.filter(isRecord))),
  ];
}

async function suspectsOfRecords(db: Database, repositoryId: number, records: Sighting[]) {
  const threadIds = records.map(({ threadId }) => threadId);
  const mended = await findMendedSuspects(db, threadIds, true);
  const suspects: PastSuspect[] = [];
  for (const [index, { threadId, thread }] of records.entries()) {
    const own = mended.filter((each) => each.threadId === threadId);
    const isAtEnd = index < RECORDS_AT_EACH_END || index >= records.length - RECORDS_AT_EACH_END;
    if (!isAtEnd && own.length === 0) continue;
    const { facts } = (await findBuild(db, repositoryId, thread.url)) ?? {};
    const timeline = facts?.version ? facts.timeline : null;
    suspects.push(...own.map((each) => withCommit(each, timeline?.commits ?? [])));
    if (isAtEnd && timeline?.source === "given")
      suspects.push(...timeline.commits.map((commit) => ({ threadId, commit, mend: null })));
  }
  return suspects;
}

function withCommit({ threadId, sha, ...mend }: MendedSuspect, commits: Commit[]): PastSuspect {
  return { threadId, commit: commits.find((each) => each.sha === sha) ?? null, mend };
}
