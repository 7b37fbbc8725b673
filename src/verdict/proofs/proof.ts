import { dirname } from "node:path/posix";
import { WORDED_CHECK } from "../../history/fingerprint.js";
import type { Mark } from "../../history/mark.js";
import { isBuildError } from "../../log/failure.js";
import { isFileOfTest } from "../../log/test-files.js";
import type { Diff } from "../change.js";
import type { Grounds } from "../evidence.js";
import { fullyRead, hadDetailsOf, knownCourse, knownFiles, type Known } from "../known.js";
import { positionOf } from "../range.js";
import { isDocs } from "../documents.js";
import { canReach, outOfReach } from "../reach.js";
import type { Scene } from "../scene.js";
import { measure } from "../signals/measure.js";
import { isStillRedElsewhere } from "./flakes.js";
import { machineFailed, needsNoDiff } from "./machine.js";
import { gapInMark, marked } from "./marks.js";
import {
  alreadyFailing,
  otherCommitProven,
  passedAgain,
  passedUnmended,
  showsInDetail,
} from "./other-builds.js";
import { recurs } from "./recurs.js";
import { mayEchoAttempt } from "./relands.js";
import { otherCommitBisected, provenGuilty } from "./trials.js";

/** Why grounds for clearing a change fall short of a proof. */
export type Gap =
  | "linked"
  | "unread-failures"
  | "files-unknown"
  | "patch-unknown"
  | "test-file-unknown"
  | "new-details"
  | "grown-worse"
  | "original-failed"
  | "may-land-again"
  | "may-edit-test"
  | "mended"
  | "may-provoke"
  | "no-pass-since";

/** The facts that speak for the change, weightiest first. */
export function findGrounds(scene: Scene): Grounds[] {
  // Builds of the change and of its parent outweigh whatever is inferred.
  if (provenGuilty(scene)) return [];
  const course = knownCourse(scene.course);
  return [
    marked(scene),
    otherCommitBisected(scene) ?? (course && otherCommitProven(scene, course)),
    machineFailed(scene),
    course && alreadyFailing(scene, course),
    outOfReach(scene),
    recursAlone(scene),
    course && passedAgain(scene, course),
  ].filter((grounds) => grounds !== null);
}

/** The only thing that clears a change. There is no way to make one but the two below. */
export class Proof {
  readonly #grounds: Grounds;

  private constructor(grounds: Grounds) {
    this.#grounds = grounds;
  }

  get grounds(): Grounds {
    return this.#grounds;
  }

  /** A maintainer looked at this very thread. */
  static fromMark(mark: Mark): Proof {
    return new Proof({ rule: "said-unrelated", mark });
  }

  /**
   * `isLinked` says that a signal or an accusation points towards the change, and `isOnlyNear` that the
   * change does no more than edit the area of the failure.
   */
  static from(grounds: Grounds, scene: Scene, isLinked: boolean, isOnlyNear = false): Proof | Gap {
    if (!fullyRead(scene.report)) return "unread-failures";
    if (isLinked && grounds.rule !== "other-commit" && !(isOnlyNear && isSureFlake(grounds, scene)))
      return "linked";
    if (!coversDetails(grounds, scene)) return "new-details";
    return gapIn(grounds, scene) ?? new Proof(grounds);
  }
}

/** A maintainer, the builds without the change and the next build with it all show a flake. */
function isSureFlake(grounds: Grounds, scene: Scene): boolean {
  if (grounds.rule !== "marked" || grounds.mark.kind !== "flaky") return false;
  if (!passedUnmended(scene) || isStillRedElsewhere(scene)) return false;
  return recursAlone(scene) !== null;
}

/** It recurs, and not for an earlier attempt at the change. */
function recursAlone(scene: Scene): Grounds | null {
  const grounds = recurs(scene);
  return grounds && !mayEchoAttempt(scene) ? grounds : null;
}

/** That a failure's first error is not this change's says nothing of the errors below it. */
function coversDetails(grounds: Grounds, scene: Scene): boolean {
  const { failure, course, number, incident } = scene;
  // The last two have compared the details already.
  if (!failure.details || ["out-of-reach", "passed-later", "recurs"].includes(grounds.rule))
    return true;
  if (grounds.rule === "marked") {
    const { number: marked, at } = grounds.mark;
    const lookedAt = (incident?.sightings ?? []).filter(
      (each) => each.thread.number === marked && each.at <= at,
    );
    // A mark lasts for months, in which the lines of a test move.
    const details = failure.details.filter((key) => !key.startsWith(WORDED_CHECK));
    if (marked === number || details.length === 0) return true;
    if (lookedAt.some((each) => hadDetailsOf({ details }, each))) return true;
  }
  const position = course && positionOf(scene, course);
  if (!course || position === null) return false;
  // A build that passed with the change in had none of them.
  const passed = grounds.rule === "other-commit" ? grounds.passed.revision : null;
  if (course.commits.findIndex(({ sha }) => sha === passed) >= position) return true;
  const latest = course.before.find((build) => build.position < position);
  return latest !== undefined && showsInDetail(latest, failure);
}

function gapIn(grounds: Grounds, scene: Scene): Gap | null {
  const change = knownFiles(scene.change);
  switch (grounds.rule) {
    case "other-commit":
    case "out-of-reach":
    case "said-unrelated":
      return null;
    case "worker-failed":
      // Any other failure of the report needs a proof of its own, so this one cannot hide it.
      return change || needsNoDiff(scene.failure) ? null : "files-unknown";
    case "marked":
      if (!change) return "files-unknown";
      return gapInMark(grounds.mark, scene) ?? gapInPatches(change, scene);
    case "failed-earlier":
    case "passed-later":
    case "recurs":
      return change ? (gapInPatches(change, scene) ?? gapInTests(change, scene)) : "files-unknown";
  }
}

/**
 * A file whose patch is absent counts by its path. Beside the failing code, or for a compile or
 * link error, the patch is likely to matter, so it is taken to hold the words of the error.
 */
function gapInPatches(change: Known<Diff>, scene: Scene): Gap | null {
  const { message, symbols, location, frames } = scene.failure;
  const folders = [location, ...frames].flatMap((at) => (at?.file ? dirname(at.file) : []));
  const mayMatter = (path: string) =>
    isBuildError(scene.failure) || folders.includes(dirname(path));
  const unseen = change.files.filter(({ path, patch }) => patch === undefined && mayMatter(path));
  if (unseen.length === 0 || !canReach(change, scene)) return null;
  const words = [message, ...symbols].join(" ");
  const patch = `@@ -1 +1 @@\n-${words}\n+"${words}"`;
  const worstCase = { ...change, files: unseen.map(({ path }) => ({ path, patch })) };
  return measure(worstCase, scene).length > 0 ? "patch-unknown" : null;
}

/** Without the file of a failing test, nobody can say that the change leaves the test alone. */
function gapInTests(change: Known<Diff>, scene: Scene): Gap | null {
  const { failure } = scene;
  if (!canReach(change, scene)) return null;
  const paths = change.files.map(({ path }) => path).filter((path) => !isDocs(path));
  const answers = failure.tests.flatMap((test) =>
    paths.map((path) => isFileOfTest(failure, test, path)),
  );
  if (answers.includes(true)) return "linked";
  return answers.includes(null) ? "test-file-unknown" : null;
}
