// The earlier changes that may have caused a failure. Their patches tell a reland that does not call
// itself one.
import { DAY, type Outcome, type Sighting } from "../../history/incident.js";
import { SLOWEST_BUILD } from "../../history/resolutions.js";
import { findBuild } from "../../store/builds.js";
import { findCommits } from "../../store/commits.js";
import { revertsAndRelandsSince } from "../../store/outcomes.js";
import { findMendedSuspects, type MendedSuspect } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { findThread, getChange } from "../../store/threads.js";
import { UNKNOWN_CHANGE } from "../../verdict/change.js";
import type { PastSuspect, RevertedChange } from "../../verdict/scene.js";
import type { Commit } from "../../verdict/timeline.js";

/** A failure's first builds hold its culprit, and its latest may hold a change that made it worse. */
const BUILDS_AT_EACH_END = 3;
/** A failure that comes back after a silence may have a new culprit. The longest silences count. */
const MOST_RETURNS = 3;
const MOST_OF_AUTHOR = 5;
/** As long as a mark lasts, which is the longest that an earlier sighting can vouch for. */
const REVERSALS_WITHIN = 90 * DAY;

/** A first attempt may never have been a suspect, so every revert counts. */
export async function reversalsAround(db: Database, repositoryId: number, sightings: Sighting[]) {
  if (sightings.length === 0) return [];
  const latest = Math.max(...sightings.map(({ at }) => at));
  return revertsAndRelandsSince(db, repositoryId, latest - REVERSALS_WITHIN);
}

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

/** `number` is that of the pull request which is being judged. */
export async function pastSuspectsIn(
  db: Database,
  repositoryId: number,
  sightings: Sighting[],
  number: number | null = null,
) {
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
    ...(await suspectsOfRecords(db, repositoryId, threads.filter(isRecord), number)),
    ...(number === null ? [] : await earlierPulls(db, repositoryId, threads, number)),
  ];
}

/**
 * A revert may be heard of late or never. The first attempt is then likely among the first pull
 * requests to meet the failure, or has the author of the second.
 */
async function earlierPulls(
  db: Database,
  repositoryId: number,
  sightings: Sighting[],
  number: number,
) {
  const pulls = sightings.filter(
    ({ thread }) =>
      thread.type === "pull" && !thread.outcomes.some((each) => isRevertBy(each, number)),
  );
  const author = pulls.length > 0 && (await findThread(db, repositoryId, number))?.author;
  const own = pulls.filter(({ thread }) => author && thread.author === author);
  const suspects: PastSuspect[] = [];
  const first = pulls
    .slice(0, BUILDS_AT_EACH_END)
    .filter(({ thread }) => thread.outcomes.every(({ kind }) => kind !== "reverted"));
  for (const { threadId, thread, mergedAt } of new Set([...first, ...own.slice(-MOST_OF_AUTHOR)])) {
    const { files, filesComplete } = (await getChange(db, threadId)) ?? UNKNOWN_CHANGE;
    const { title, author, number, url } = thread;
    const commit = {
      sha: "",
      message: title ?? "",
      committedAt: mergedAt,
      author,
      number,
      url,
      files,
      filesComplete,
    };
    const isLikelyIn = thread.outcomes.every(({ kind }) => kind !== "reverted");
    suspects.push({ threadId, commit, mend: null, isLikelyIn });
  }
  return suspects;
}

async function suspectsOfRecords(
  db: Database,
  repositoryId: number,
  records: Sighting[],
  number: number | null,
) {
  const threadIds = records.map(({ threadId }) => threadId);
  const mended = await findMendedSuspects(db, threadIds, true);
  const ends = recordsAtEnds(records);
  const suspects: PastSuspect[] = [];
  for (const { threadId, thread } of records) {
    const own = mended.filter((each) => each.threadId === threadId);
    const isAtEnd = ends.has(threadId);
    if (!isAtEnd && own.length === 0) continue;
    const { facts } = (await findBuild(db, repositoryId, thread.url)) ?? {};
    const timeline = facts?.version ? facts.timeline : null;
    suspects.push(...own.map((each) => withCommit(each, timeline?.commits ?? [])));
    if (!isAtEnd || timeline?.source !== "given") continue;
    const reverted = own.flatMap((each) => (isRevertBy(each, number) ? each.sha : []));
    const others = timeline.commits.filter(({ sha }) => !reverted.includes(sha));
    suspects.push(...others.map((commit) => ({ threadId, commit, mend: null })));
  }
  return suspects;
}

/** The revert of a change is no second attempt at it. */
function isRevertBy({ kind, byNumber }: Omit<Outcome, "url">, number: number | null): boolean {
  return kind === "reverted" && number !== null && byNumber === number;
}

function recordsAtEnds(records: Sighting[]): Set<number> {
  const returns = records
    .map(({ at }, index) => ({ index, silence: at - (records[index - 1]?.at ?? at) }))
    .filter(({ silence }) => silence >= SLOWEST_BUILD)
    .sort((a, b) => b.silence - a.silence)
    .slice(0, MOST_RETURNS);
  const starts = [0, ...returns.map(({ index }) => index)];
  const first = starts.flatMap((start) => records.slice(start, start + BUILDS_AT_EACH_END));
  return new Set([...first, ...records.slice(-BUILDS_AT_EACH_END)].map((each) => each.threadId));
}

function withCommit({ threadId, sha, ...mend }: MendedSuspect, commits: Commit[]): PastSuspect {
  return { threadId, commit: commits.find((each) => each.sha === sha) ?? null, mend };
}
