// The earlier changes that may have caused a failure. Their patches tell a reland that does not call
// itself one.
import type { Sighting } from "../../history/incident.js";
import { findBuild } from "../../store/builds.js";
import { findCommits } from "../../store/commits.js";
import { findMendedSuspects } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { findThread, getChange } from "../../store/threads.js";
import type { PastSuspect, RevertedChange } from "../../verdict/scene.js";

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
  const byThread = new Map(reported.map((sighting) => [sighting.threadId, sighting]));
  const mended = await findMendedSuspects(db, [...byThread.keys()]);
  const stored = await findCommits(
    db,
    repositoryId,
    mended.map(({ sha }) => sha),
  );
  const suspects = mended.map(({ threadId, sha, kind, at }): PastSuspect => {
    const commit = stored.find((each) => each.sha === sha) ?? null;
    return { threadId, commit, mend: { kind, at } };
  });
  for (const { threadId, thread, mergedAt } of byThread.values()) {
    // A record gives no times of its commits, so a build with one is no record.
    if (thread.type !== "build" || mergedAt !== null) continue;
    const { facts } = (await findBuild(db, repositoryId, thread.url)) ?? {};
    const commits = facts?.version && facts.timeline?.source === "given" && facts.timeline.commits;
    for (const commit of commits || []) suspects.push({ threadId, commit, mend: null });
  }
  return suspects;
}
