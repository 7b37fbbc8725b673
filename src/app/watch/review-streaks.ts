import { isOneBreakage } from "../../decide/breakage.js";
import { decide, suspectsByFailure } from "../../decide/decide.js";
import { describeSuspect } from "../../decide/result.js";
import type { StreakReview } from "../../decide/streak.js";
import { DAY } from "../../history/incident.js";
import { isBuildError } from "../../log/failure.js";
import { findBuild } from "../../store/builds.js";
import { atomically } from "../../store/open-database.js";
import * as stored from "../../store/streaks.js";
import type { StoredStreak } from "../../store/streaks.js";
import { getThread } from "../../store/threads.js";
import { firstFollowed } from "../../store/watches.js";
import { seemsMendedIn } from "../../verdict/age.js";
import { showsFailure, untilAbsent } from "../../verdict/range.js";
import { isCurrent, storeTimeline } from "../intake/store-build.js";
import { gather } from "../sync/gather.js";
import { storeVerdict } from "../sync/store-verdict.js";
import { sourcesFor, type Tracker } from "./tracker.js";

/**
 * Reads the timeline of a build that began streaks, and judges the suspects of each. Gives the
 * numbers of the pull requests that the later commits revert, fix or land again.
 */
export async function reviewThread(tracker: Tracker, threadId: number): Promise<number[]> {
  const { db, repository } = tracker;
  const streaks = await stored.streaksOfThread(db, repository.id, threadId);
  const opened = streaks[0]?.opened;
  const ci = opened && tracker.ciOf(opened.url);
  const known = ci && (await findBuild(db, repository.id, opened.url));
  if (!known || !isCurrent(known)) return [];
  const reading = { db, ci, sources: sourcesFor(tracker, ci) };
  const { isSettled, mentioned } = await storeTimeline(reading, repository, opened, known);

  for (const streak of await judgeStreaks(tracker, threadId, streaks, isSettled)) {
    await placeInBreakage(tracker, streak);
  }
  return mentioned;
}

async function judgeStreaks(
  tracker: Tracker,
  threadId: number,
  streaks: StoredStreak[],
  isSettled: boolean,
): Promise<StoredStreak[]> {
  const thread = await getThread(tracker.db, threadId);
  if (!thread) return [];
  const facts = await gather(tracker, tracker.repository, thread, { isForVerdictOnly: true });
  const decision = decide(facts);
  await storeVerdict(tracker.db, thread, decision);
  const byFailure = decision.entries.length > 1 ? suspectsByFailure(facts) : null;
  const builderUrl = streaks[0]?.opened.builderUrl ?? "";
  const followedFrom = await firstFollowed(tracker.db, tracker.repository.id, builderUrl);

  return streaks.map((streak) => {
    const { fingerprint } = streak.failure;
    const entry = decision.entries.find(({ failure }) => failure.fingerprint === fingerprint);
    const course = entry?.courses[0]?.course;
    const suspects = entry ? (byFailure?.get(fingerprint) ?? decision.suspects) : [];
    const earlier = untilAbsent(course?.before ?? []).findLast(showsFailure);
    const { number, url, finishedAt } = earlier ?? streak.opened;
    const review: StreakReview = {
      first: { number, url, finishedAt },
      suspects: suspects.map(describeSuspect),
      isRangeWhole: course?.range.isWhole ?? false,
      isRepeatable:
        isBuildError(streak.failure) || Boolean(course?.streak[0] ?? course?.elsewhere[0]),
      outlastsOthers: course?.outlastsOthers,
      signature: entry?.signature?.signature.id ?? null,
      isSettled,
    };
    // Only the earlier builds show that a failure is old, as when it hid behind another step's.
    const isOld = streak.review === null && number < (followedFrom ?? 0);
    const { hiddenBy } = streak;
    const isMended = hiddenBy && course && seemsMendedIn(hiddenBy.url, course);
    const ending = isMended ? { end: hiddenBy, hiddenBy: null } : {};
    return { ...streak, ...ending, review, isLive: streak.isLive && !isOld };
  });
}

/** Saves a streak. A new one joins the breakage that it belongs to, or begins one. */
async function placeInBreakage({ db, repository }: Tracker, streak: StoredStreak) {
  // A slow builder may turn red long after the others have been mended.
  const since = (streak.opened.finishedAt ?? Date.now()) - DAY;
  const others =
    streak.breakageId === null ? await stored.recentStreaks(db, repository.id, since) : [];
  const sibling = others.find((each) => each.breakageId !== null && isOneBreakage(streak, each));
  const breakageId = streak.breakageId ?? sibling?.breakageId ?? streak.id;
  // One more builder may narrow the range of a build that a pull request was told of.
  const told = others.filter((each) => each.breakageId === breakageId && each.isAttached);
  // The new range's commits, whose files are now known, may show that a hidden failure was mended.
  const hidden = others.filter((each) => each.hiddenBy?.builderUrl === streak.opened.builderUrl);
  const toReview = [...told, ...hidden]
    .map(({ threadId }) => threadId)
    .filter((id) => id !== streak.threadId);
  await atomically(db, async (on) => {
    await stored.saveStreak(on, { ...streak, breakageId });
    await stored.scheduleStreaks(on, toReview, "review_at", 0);
    await stored.scheduleStreaks(on, [streak.threadId], "tell_at", 0);
  });
}
