import { basename, parse } from "node:path/posix";
import { claimsIn, isAbout, mentions } from "../../history/claims.js";
import { isMended } from "../../history/resolutions.js";
import { splitTestName } from "../../history/test-name.js";
import type { Kind } from "../../log/failure.js";
import type { Build, Commit, OtherBuild } from "../build.js";
import type { Rule } from "../evidence.js";
import { isFileOfTest, isSameFile } from "../match-path.js";
import type { Scene } from "../scene.js";
import { placesOf } from "../signals/edits-code.js";
import { isNew } from "./past-sightings.js";

/** These may come and go because of a real race that the change brought in. */
const RACY_KINDS: Kind[] = ["sanitizer", "compile-error", "link-error", "configure-error"];
const MENDS_BOTS = /\b(?:unbreak\w*|(?:build ?)?bots?)\b/i;
const LIT_CONFIG = /^lit\..*cfg/;

/** Only the very next build counts: a red streak that ends was more likely mended than flaky. */
export const passedLater: Rule = (scene) => {
  const { report, failure, thread } = scene;
  const { before = [], after: [build, ...later] = [] } = report.build ?? {};
  if (build?.outcome !== "passed" || !build.commits || RACY_KINDS.includes(failure.kind))
    return null;
  const isAlike = (other: OtherBuild) => failedAlike(other, failure.fingerprint);
  const beganWithChange = later.some(isAlike) && !before.some(isAlike);
  if (beganWithChange || (thread && isMended(thread))) return null;
  return build.commits.some((commit) => saysItMends(commit, scene) || mayMend(commit, scene))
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

function saysItMends({ message }: Commit, { thread, report, failure }: Scene): boolean {
  if (mentions(message, thread?.number ?? null, report.build?.revision ?? null)) return true;
  if (thread && new RegExp(`\\bPR ?${thread.number}\\b`, "i").test(message)) return true;
  const names = [thread?.title, ...failure.tests.map((test) => basename(splitTestName(test).path))];
  return MENDS_BOTS.test(message) || names.some((name) => name && message.includes(name));
}

function mayMend({ files }: Commit, { change, failure, components }: Scene): boolean {
  // Every real commit touches something, so Buildbot was not told what.
  if (files.length === 0) return true;
  const places = placesOf(failure);
  return files.some(
    (path) =>
      change.files.some((file) => isSameUnit(file.path, path)) ||
      (failure.tests.length > 0 && LIT_CONFIG.test(basename(path))) ||
      failure.tests.some((test) => isFileOfTest(test, path, components)) ||
      places.some(({ file }) => isSameFile(file, path) || path.endsWith(`/${file}`)),
  );
}

/** The same file, or a source file and its header. */
function isSameUnit(one: string, other: string): boolean {
  const [a, b] = [parse(one), parse(other)];
  return one === other || (a.name === b.name && a.ext !== b.ext);
}
