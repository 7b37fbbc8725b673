import { claimsIn, isAbout, mentions } from "../../history/claims.js";
import { isMended } from "../../history/resolutions.js";
import type { Kind } from "../../log/failure.js";
import type { Build, Commit, OtherBuild } from "../build.js";
import type { Rule } from "../evidence.js";
import { isFileOfTest, isSameFile } from "../match-path.js";
import type { Scene } from "../scene.js";
import { placesOf } from "./edits-code.js";
import { isNew } from "./past-sightings.js";

/** These may come and go because of a real race that the change brought in. */
const RACY_KINDS: Kind[] = ["sanitizer", "compile-error", "link-error", "configure-error"];

export const passedLater: Rule = (scene) => {
  const { report, failure, thread } = scene;
  const after = report.build?.after ?? [];
  const passing = after.findIndex(({ outcome }) => outcome === "passed");
  const build = after[passing];
  if (!build?.commits || RACY_KINDS.includes(failure.kind)) return null;
  // A failure that held for some builds and then stopped was more likely mended than flaky.
  const held = after
    .slice(0, passing)
    .some(({ fingerprints }) => fingerprints?.includes(failure.fingerprint) ?? true);
  if (held || (thread && isMended(thread))) return null;
  return build.commits.some((commit) => mayMend(commit, scene))
    ? null
    : { rule: "passed-later", build };
};

export const passedAfterMending: Rule = (scene) => {
  const { report, failure, thread, repository } = scene;
  if (!report.build || !thread || failure.kind === "infrastructure" || !isNew(scene)) return null;
  const mending = findMending(report.build, repository ?? "", thread.number);
  return mending && { rule: "passed-after-mending", ...mending };
};

export const failedEarlier: Rule = ({ report, failure }) => {
  if (failure.generic) return null;
  const build = report.build?.before.find((each) => failedAlike(each, failure.fingerprint));
  return build ? { rule: "failed-earlier", build } : null;
};

export function failedAlike({ fingerprints }: OtherBuild, fingerprint: string): boolean {
  return fingerprints?.includes(fingerprint) ?? false;
}

/** The revert or fix of a pull request with which the builder turned green again. */
export function findMending(
  { after, revision }: Pick<Build, "after" | "revision">,
  repository: string,
  number: number,
) {
  const passing = after.findIndex(({ outcome }) => outcome === "passed");
  const build = after[passing];
  const stillRed = new Set(after[passing - 1]?.commits?.map((commit) => commit.revision));
  for (const commit of build?.commits ?? []) {
    const claim = claimsIn(commit.message, repository, null).find(
      (each) => each.kind !== "relanded" && isAbout(each, number, revision),
    );
    if (build && claim && claim.kind !== "relanded" && !stillRed.has(commit.revision)) {
      return { build, commit, how: claim.kind };
    }
  }
  return null;
}

function mayMend(commit: Commit, { thread, report, change, failure, components }: Scene): boolean {
  if (mentions(commit.message, thread?.number ?? null, report.build?.revision ?? null)) return true;
  if (thread?.title && commit.message.includes(thread.title)) return true;
  // Every real commit touches something, so Buildbot was not told what.
  if (commit.files.length === 0) return true;
  const places = placesOf(failure);
  return commit.files.some(
    (path) =>
      change.files.some((file) => file.path === path) ||
      failure.tests.some((test) => isFileOfTest(test, path, components)) ||
      places.some(({ file }) => isSameFile(file, path) || path.endsWith(`/${file}`)),
  );
}
