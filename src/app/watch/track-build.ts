import { hasFailed, isGreen, newestOf, showsState, type CiProvider } from "../../ci/provider.js";
import { findHarmlessSteps } from "../../ci/read-timeline.js";
import { isIgnoredBuilder } from "../../config/config.js";
import { followersAmong } from "../../decide/breakage.js";
import * as streaks from "../../decide/streak.js";
import type { Streak, StreakFailure } from "../../decide/streak.js";
import { wasRebuiltByApp } from "../../store/actions.js";
import { keyOfSteps, markAsTrial, saveFailures } from "../../store/build-results.js";
import { findBuild } from "../../store/builds.js";
import { isWaiting } from "../../store/finished-builds.js";
import { atomically } from "../../store/open-database.js";
import * as stored from "../../store/streaks.js";
import { noteFollowed } from "../../store/watches.js";
import type { BuildSummary, FinishedBuild } from "../../verdict/build.js";
import { readReportInWorker } from "../intake/read-in-worker.js";
import { recordBuildReport } from "../intake/record-report.js";
import { saveLogs } from "../intake/store-build.js";
import { configOf } from "../repository-config.js";
import { sourcesFor, storedNeighbours, type Tracker } from "./tracker.js";
import { trackWorker } from "./track-worker.js";

/** A commit that fails hundreds of tests is named by the first few. */
const MOST_FAILURES = 10;
/** After this many builds, one more that looks the same says little. */
const TELLING_BUILDS = 10;

type ReadBuild = Awaited<ReturnType<typeof readFailedBuild>>;

/**
 * Starts, continues or ends the streaks of a finished build's builder. It is harmless to repeat,
 * and true if the list of bad workers has changed.
 */
export async function trackBuild(tracker: Tracker, finished: FinishedBuild): Promise<boolean> {
  const { db, repository } = tracker;
  const { isLive, isSilent, ...build } = finished;
  const ci = tracker.ciOf(build.url);
  if (!ci || isIgnoredBuilder(configOf(repository), build.builder)) return false;
  if (isLive) await noteFollowed(db, repository.id, build);
  const active = await stored.activeStreaksOf(db, repository.id, build.builderUrl);
  if (!hasFailed(build) && (active.length === 0 || !isGreen(build)))
    return trackWorker(tracker, ci, build, []);

  const neighbours = await storedNeighbours(tracker, build);
  const branch = neighbours.filter((each) => each.branch === build.branch && showsState(each));
  if (build.isTrial || (await isOfOldRevision(tracker, ci, build, branch))) {
    // It turns nothing red or green, but may narrow a range.
    await markAsTrial(db, repository.id, build.url);
    const threads = active.map(({ threadId }) => threadId);
    await stored.scheduleStreaks(db, threads, "review_at", 0);
    return isGreen(build) && trackWorker(tracker, ci, build, []);
  }

  const read = hasFailed(build) ? await readFailedBuild(tracker, ci, build, neighbours) : null;
  const own = active.filter(({ opened }) => opened.branch === build.branch);
  const isNew = (failure: StreakFailure) =>
    !own.some((streak) => streaks.covers(streak, failure, build, branch));
  const fresh = read?.failures.slice(0, MOST_FAILURES).filter(isNew) ?? [];
  if (read && fresh.length > 0) {
    const begun = fresh.map((failure) => streaks.beginStreak(failure, finished, read, own));
    await openStreaks(tracker, build, read, await catchUp(tracker, ci, begun, build, branch));
  }
  for (const streak of own) await continueStreak(tracker, streak, build, read);
  return trackWorker(tracker, ci, build, read?.failures ?? []);
}

/** A rebuild gets the next number, although the builder has moved on from its revision. */
async function isOfOldRevision(
  tracker: Tracker,
  ci: CiProvider,
  build: BuildSummary,
  branch: BuildSummary[],
): Promise<boolean> {
  const earlier = branch.filter(({ number }) => number < build.number);
  const [own, newest] = [build.revision, newestOf(earlier)?.revision];
  if (!own || !newest) return false;
  // A person's rebuild of the newest revision is the builder's state, but the App's own is not.
  if (own === newest) {
    const same = earlier.filter(({ revision }) => revision === own).map(({ url }) => url);
    return wasRebuiltByApp(tracker.db, tracker.repository.id, same);
  }
  if (earlier.some(({ revision }) => revision === own)) return true;
  const { git } = sourcesFor(tracker, ci);
  if (!git || (await git.listCommits(newest, own))) return false;
  return (await git.listCommits(own, newest)) !== null;
}

async function readFailedBuild(
  tracker: Tracker,
  ci: CiProvider,
  build: BuildSummary,
  neighbours: BuildSummary[],
) {
  const sources = sourcesFor(tracker, ci);
  const all = await sources.readSteps(build);
  const harmlessSteps = await findHarmlessSteps(sources, build, all, neighbours);
  const steps = all.filter(({ name }) => !harmlessSteps.includes(name));
  const failed = steps.filter(hasFailed);
  const { logs, logsComplete, failures: shown } = await ci.readLogs(build, failed);
  if (shown) {
    const bySteps = { [keyOfSteps(failed)]: shown };
    await saveFailures(tracker.db, tracker.repository.id, build.url, bySteps);
  }
  const found = (await readReportInWorker("", logs)).failures.map(streaks.toStreakFailure);
  const failures = found.length > 0 ? found : [streaks.UNREAD_FAILURE];
  const { builder, worker } = build;
  const [step] = failed;
  const header = { builder, worker, step: step?.number ?? null, stepName: step?.name ?? null };
  return { steps, failures, harmlessSteps, header, logs, logsComplete };
}

/** A slow worker's build may finish after later ones, which then say what became of its failures. */
async function catchUp(
  tracker: Tracker,
  ci: CiProvider,
  begun: Streak[],
  build: BuildSummary,
  branch: BuildSummary[],
): Promise<Streak[]> {
  let current = begun;
  for (const later of branch.filter((each) => streaks.isAfter(each, build))) {
    if (current.every(({ end }) => end !== null)) break;
    if (await isWaiting(tracker.db, tracker.repository.id, later.url)) continue;
    if (await isOfOldRevision(tracker, ci, later, branch)) continue;
    const read = hasFailed(later) ? await readFailedBuild(tracker, ci, later, branch) : null;
    current = current.map((streak) => streaks.advance(streak, later, read));
  }
  return current;
}

/** Only a build with a new failure gets a thread, and with it a place in history. */
async function openStreaks(
  { db, repository }: Tracker,
  { url, finishedAt }: BuildSummary,
  { header, logs, logsComplete, harmlessSteps }: ReadBuild,
  begun: Streak[],
) {
  const known = await findBuild(db, repository.id, url);
  await saveLogs(db, repository.id, { url, header, logs, logsComplete, harmlessSteps }, known);
  const report = { url, at: finishedAt ?? Date.now(), body: url };
  const { thread } = await recordBuildReport(db, repository.id, report);
  await atomically(db, async (on) => {
    if ((await stored.streaksOfThread(on, repository.id, thread.id)).length > 0) return;
    for (const streak of begun) await stored.addStreak(on, repository.id, thread.id, streak);
    await stored.scheduleStreaks(on, [thread.id], "review_at", 0);
  });
}

async function continueStreak(
  { db, repository }: Tracker,
  streak: stored.StoredStreak,
  build: BuildSummary,
  read: ReadBuild | null,
) {
  const next = streaks.advance(streak, build, read);
  const age = build.number - (next.end ?? next.opened).number;
  const isTelling = age <= TELLING_BUILDS || (next.end === null && age % TELLING_BUILDS === 0);
  const isOver = next.end !== null && !isTelling;
  const review = next.review && { ...next.review, isSettled: isOver };
  const breakage = isTelling && streak.breakageId !== null ? [streak.breakageId] : [];
  const siblings = await stored.streaksOfBreakages(db, repository.id, breakage);
  const followers = followersAmong(siblings);
  // The first builder to recover shows whether the others have outlasted its mend.
  const isFirstToEnd = next.end !== null && siblings.every(({ end }) => end === null);
  const due = (isFirstToEnd && siblings.length > 0 ? siblings : [streak]).filter(
    ({ id }) => isTelling && !followers.some((follower) => follower.id === id),
  );
  await atomically(db, async (on) => {
    await stored.saveStreak(on, { ...streak, ...next, review });
    await stored.scheduleStreaks(
      on,
      due.map(({ threadId }) => threadId),
      "review_at",
      0,
    );
  });
}
