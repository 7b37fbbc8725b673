import { basename, dirname, parse } from "node:path/posix";
import { isBackportTitle } from "../../history/claims.js";
import type { Fingerprinted } from "../../history/fingerprint.js";
import { DAY, type Incident, type Sighting } from "../../history/incident.js";
import type { Mark } from "../../history/mark.js";
import {
  endsBetween,
  resolutionsOf,
  SLOWEST_BUILD,
  standingSightings,
} from "../../history/resolutions.js";
import { isShard, subjectsOf, testKey } from "../../history/subjects.js";
import { isFileOfTest } from "../../log/test-files.js";
import { reportedPart } from "../age.js";
import { buildersOf, findOriginal } from "../blame.js";
import type { Doubt, Grounds } from "../evidence.js";
import { hadDetailsOf } from "../known.js";
import { isTestPath } from "../match-path.js";
import { possibleStreak } from "../range.js";
import type { Scene } from "../scene.js";
import { hasSpread, isChangeMended, keepsFailing } from "./flakes.js";
import { canMachineCause, mayProvokeFault } from "./machine.js";
import { passedUnmended } from "./other-builds.js";
import type { Gap } from "./proof.js";
import { lacksChange } from "./recurs.js";
import { likelyAttempts, mayEchoAttempt, possibleAttempts } from "./relands.js";

const INCIDENT_MARK_LIFE = 90 * DAY;
/** How long a fault of the machines is taken to last once it is marked. */
const OUTAGE = 3 * DAY;

/** A maintainer has marked the failure as flaky or as the machines' fault, or its worker as faulty. */
export function marked(scene: Scene): Grounds | null {
  const marks = standingMarks(scene).filter((each) => covers(each, scene));
  // One that was made on this very thread has no conditions.
  const own = marks.findLast(({ number }) => number === scene.thread?.number);
  const mark = own ?? workerMark(scene) ?? marks.at(-1);
  return mark ? { rule: "marked", mark } : null;
}

/** Worth telling, but one flaky test must not excuse others that fail in the same words. */
export function markedOtherTests(scene: Scene): Doubt | null {
  const marks = standingMarks(scene);
  const mark = marks.at(-1);
  if (!mark || marks.some((each) => covers(each, scene))) return null;
  return { rule: "marked-other-tests", mark };
}

/** The last `caused` or `unrelated` on this thread. Neither speaks for failures that came after it. */
export function lastWord(scene: Scene): Mark | null {
  const { marks, report, alike, failure, thread } = scene;
  const firstShownAt = Math.min(report.at, alike[0]?.at ?? Infinity);
  const word = marks.findLast(({ kind, number, anchor, fingerprint, at }) => {
    if ((kind !== "caused" && kind !== "unrelated") || number !== thread?.number) return false;
    return anchor ? fingerprint === failure.fingerprint : firstShownAt <= at;
  });
  return word?.kind === "unrelated" && isNewSince(word.at, scene) ? null : (word ?? null);
}

/** A later report shows more than the maintainer saw, or too little to be known for the same failure. */
function isNewSince(time: number, { report, alike, failure }: Scene): boolean {
  if (report.at <= time) return false;
  const seen = alike
    .flatMap(({ at, failures }) => (at <= time ? failures : []))
    .filter(({ fingerprint }) => fingerprint === failure.fingerprint);
  const known = seen.flatMap(subjectsOf);
  return (
    !canBeMarkedFlaky(failure) ||
    !seen.some((each) => hadDetailsOf(failure, each)) ||
    !subjectsOf(failure).every((subject) => known.includes(subject))
  );
}

/** A flake that names no cause is still known by its test, unless that is one of a changing shard. */
export function canBeMarkedFlaky({ generic, tests }: Fingerprinted): boolean {
  return !generic || (tests.length > 0 && !tests.some(isShard));
}

/** A mark on another thread speaks of the failure as it was there, and this one must act alike. */
export function gapInMark(mark: Mark, scene: Scene): Gap | null {
  const { failure, thread, report } = scene;
  if (mark.number === thread?.number) return null;
  if (mayProvokeFault(scene)) return "may-provoke";
  if (mark.kind === "worker") return null;
  if (mayEditTest(scene)) return "may-edit-test";
  // An outage fails every build, whatever is in it.
  if (mark.kind === "infra" && canMachineCause(failure) && Math.abs(report.at - mark.at) <= OUTAGE)
    return null;

  if (keepsFailing(scene) || hasSpreadSince(mark, scene)) return "grown-worse";
  if (findOriginal(scene)) return "original-failed";
  // To share a file with some reverted change is enough only where the log names no cause.
  const attempts = failure.generic ? possibleAttempts(scene) : likelyAttempts(scene);
  if (mayEchoAttempt(scene, attempts)) return "may-land-again";
  if (isChangeMended(scene)) return "mended";
  // Any fault may end a test without a word, so only the builds can tell that it is the flake.
  return failure.generic && !passedUnmended(scene) ? "no-pass-since" : null;
}

/** On a large master a flake hits a few builders at once. Then each of them passes again. */
function hasSpreadSince(mark: Mark, scene: Scene): boolean {
  const { incident, alike } = scene;
  if (!incident || buildersOf(alike).length <= 2 || passedUnmended(scene)) return false;
  const isOfFlake = (each: Sighting) =>
    each.thread.number === mark.number || (!each.suspected && lacksChange(each, scene));
  return hasSpread(scene, reportedPart(incident).sightings.filter(isOfFlake));
}

/** Where a test's file is unknown, any test file may be it whose name or folder is in the test's name. */
function mayEditTest({ failure, change }: Scene): boolean {
  const paths = change.files.map(({ path }) => path).filter(isTestPath);
  return failure.tests.some((test) => {
    const parts = test.split(/[\s/.:]+/);
    const isNamed = (path: string) =>
      parts.includes(parse(path).name) || parts.includes(basename(dirname(path)));
    return paths.some((path) => isFileOfTest(failure, test, path) ?? isNamed(path));
  });
}

function workerMark({ marks, report, thread, failure, alike, course }: Scene): Mark | undefined {
  // One worker's fault does not show on another.
  const workers = [
    ...alike.map(({ header }) => header?.worker),
    ...(course ? [...possibleStreak(course), ...course.elsewhere] : []).map(({ worker }) => worker),
  ];
  const isShared = workers.some((worker) => worker !== report.header?.worker);
  if (!canMachineCause(failure) || (isShared && !failure.workerFault)) return undefined;
  return marks.findLast(({ kind, worker, at, number }) => {
    if (kind !== "worker" || worker !== report.header?.worker) return false;
    return report.at < at ? number === thread?.number : report.at - at <= OUTAGE;
  });
}

function standingMarks(scene: Scene): Mark[] {
  const { incident, report, thread } = scene;
  if (!incident?.marks.length) return [];
  const reported = reportedPart(incident);
  const resolutions = resolutionsOf(reported);
  return incident.marks.filter(
    (mark) =>
      (mark.kind === "flaky" || mark.kind === "infra") &&
      (mark.number === thread?.number || carriesOver(mark, reported, scene)) &&
      !endsBetween(resolutions, mark.at, report.at),
  );
}

/** Whether a mark that was made on another thread speaks of this report too. */
function carriesOver({ kind, at }: Mark, incident: Incident, scene: Scene): boolean {
  const { report, failure, course, change } = scene;
  const isRecognisable = kind === "flaky" ? canBeMarkedFlaky(failure) : !failure.generic;
  if (!isRecognisable || Math.abs(report.at - at) > INCIDENT_MARK_LIFE) return false;
  // The builds of another branch lack a backport, but may have held its original.
  if (isBackportTitle(scene.title ?? "")) return false;
  const hasBuilds = course !== null && course.source !== "given";
  const { mergedAt } = change;

  // A change may have brought in a flake that nobody saw before it, and be reported last.
  const subjects = kind === "flaky" ? subjectsOf(failure) : [];
  const sightings = standingSightings(incident, report.at).filter(
    (each) =>
      report.at - each.at <= INCIDENT_MARK_LIFE &&
      subjects.every((subject) => each.subjects.includes(subject)),
  );
  if (!hasBuilds && mergedAt === null)
    return at <= report.at && isOlderByReports([{ at, builder: null }, ...sightings], scene);
  // With no builds to go by, the build of an earlier change is taken to lack this one.
  const isOfEarlierChange = (each: Sighting) =>
    each.thread.number !== scene.number && (each.mergedAt ?? Infinity) <= (mergedAt ?? 0);
  if (!hasBuilds && at <= report.at && sightings.some(isOfEarlierChange)) return true;
  return [{ at, buildUrl: null }, ...sightings].some((each) => lacksChange(each, scene));
}

/** Without the time of the merge, only the order of the reports can show that the failure is older. */
function isOlderByReports(earlier: Pick<Sighting, "at" | "builder">[], scene: Scene): boolean {
  const { report, change, failure } = scene;
  // An open pull request is in no build of the branch.
  if (report.premerge || change.head !== undefined || failure.workerFault) return true;
  // One builder reports changes in the order in which they landed.
  return earlier.some(
    ({ at, builder }) =>
      report.at - at >= SLOWEST_BUILD || (builder !== null && builder === report.header?.builder),
  );
}

/** Whether all that fails here also failed on a thread that a maintainer looked at. */
function covers(mark: Mark, { incident, failure, thread }: Scene): boolean {
  // A machine's fault hits any test, but a timeout is known by nothing else than its test.
  if (mark.kind === "infra" && failure.kind !== "timeout") return true;
  const said = [mark, ...(incident?.marks ?? []).filter(({ kind }) => kind === "same-as")];
  const places = said.flatMap((each) => (each.other ? [each, each.other] : [each]));
  const wasLookedAt = (number?: number | null) =>
    number !== null && places.some((place) => place.number === number);
  if (wasLookedAt(thread?.number)) return true;
  const sightings = (incident?.sightings ?? []).filter(
    (each) => each.source === "reporter" && wasLookedAt(each.thread.number),
  );
  const known = new Set([
    ...sightings.flatMap(({ subjects }) => subjects),
    ...places.flatMap(({ anchor }) => (anchor?.test ? testKey(anchor.test) : [])),
  ]);
  return subjectsOf(failure).every((subject) => known.has(subject));
}
