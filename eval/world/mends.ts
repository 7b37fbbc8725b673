import { editLines, editTest, makeChange, undoEdit } from "./changes.js";
import { MIX } from "./mix.js";
import { itemAt, type Random } from "./random.js";
import { REPOSITORY, subjectOf, type Change, type Commit, type Fault } from "./world.js";

export type MendKind = keyof typeof MIX.mends.kinds;

export function chooseMend(random: Random, { symptom }: Fault): MendKind {
  const kind = random.choose(MIX.mends.kinds);
  return kind === "test update" && symptom.tests.length === 0 ? "silent fix" : kind;
}

export function writeMend(random: Random, kind: MendKind, fault: Fault, culprit: Commit): Change {
  const tag = /^\[.*?\]/.exec(culprit.title)?.[0] ?? "";
  const fix = culprit.edits
    .slice(0, random.between(1, 2))
    .map(({ path }) => editLines(path, { line: random.between(20, 900), added: ["  (void)V;"] }));
  switch (kind) {
    case "revert":
      return writeRevert(random, culprit);
    case "unnamed revert":
      return makeChange(`${tag} Back out the last change for now`, culprit.edits.map(undoEdit));
    case "named fix": {
      const name = culprit.pull === null ? culprit.sha.slice(0, 12) : `#${culprit.pull}`;
      return random.chance(0.6)
        ? makeChange(`${tag} Fix the build after ${name}`, fix)
        : makeChange(`${tag} Add a missing check`, fix, `Follow-up to ${name}.`);
    }
    case "silent fix":
      return makeChange(`${tag} ${random.pick(["Fix a warning", "Tidy up", "Fix the bots"])}`, fix);
    case "test update":
      return writeTestUpdate(random, fault);
  }
}

export function writeTestUpdate(random: Random, { symptom: { tests } }: Fault): Change {
  const title = `[${itemAt(tests, 0).area.name}] ${random.pick(["Update tests", "Relax a check"])}`;
  return makeChange(
    title,
    tests.map((test) => editTest(random, test)),
  );
}

/** In the words of GitHub's button, or of `git revert`. */
export function writeRevert(random: Random, commit: Commit): Change {
  const edits = commit.edits.map(undoEdit);
  return commit.pull !== null && random.chance(0.5)
    ? makeChange(`Revert "${commit.title}"`, edits, `Reverts ${REPOSITORY}#${commit.pull}`)
    : makeChange(`Revert "${subjectOf(commit)}"`, edits, `This reverts commit ${commit.sha}.`);
}

export function writeReland(random: Random, original: Commit, revert: Commit): Change {
  const { title, edits } = original;
  if (random.chance(MIX.mends.relandedUnderAnotherTitle))
    return makeChange(title.replace(/\] \w+/, "] Rework"), edits);
  return random.chance(0.5)
    ? makeChange(`Reland "${subjectOf(original)}"`, edits)
    : makeChange(`Reapply "${subjectOf(original)}"`, edits, `This reverts commit ${revert.sha}.`);
}
