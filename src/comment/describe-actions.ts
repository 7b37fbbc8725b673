import type { Bisection } from "../verdict/bisect.js";
import { cameToNothing, trialsOf, type Revert, type Trial } from "../verdict/experiment.js";
import { showing } from "../verdict/range.js";
import type { Commit } from "../verdict/timeline.js";
import { bold, code, link, md, own, paragraph, prose, verbatim } from "./markdown.js";
import type { Block, Phrase } from "./markdown.js";
import { describeLaterCommits, gitRevertCommand } from "./revert-text.js";
import type { Entry, Progress, Triage } from "./triage.js";
import { buildLink, commitLink, counted, listed, sentences, threadLink } from "./words.js";

const MOST_LISTED = 8;
const LABELS = { rebuild: "Rebuild:", bisect: "Bisection:" };

/** Where a failure's rebuild and bisection stand. An attempt that was repeated is left out. */
export function experimentBlocks(entry: Entry): Block[] {
  return (["rebuild", "bisect"] as const).flatMap((kind) => {
    const attempts = entry.experiments.filter((each) => each.kind === kind);
    const latest = attempts.findLast(({ ending }) => !cameToNothing(ending)) ?? attempts.at(-1);
    if (!latest) return [];
    const words = sentences([bold(own(LABELS[kind])), describeExperiment(latest, entry)]);
    return [paragraph(words), ...revisionsToTry(latest), ...directRevert(latest)];
  });
}

export function revertBlocks({ reverts }: Triage): Block[] {
  const latest = reverts.at(-1);
  if (!latest) return [];
  const command = latest.outcome?.type === "stopped" && latest.outcome.command;
  return [
    paragraph(sentences([bold(md`Revert:`), describeRevert(latest)])),
    ...(command ? [verbatim(command, "sh")] : []),
  ];
}

export function describeRevert({ outcome }: Pick<Revert, "outcome">): Phrase {
  switch (outcome?.type) {
    case undefined:
    case "requested":
      return md`A draft was asked for, and GitHub has not shown it yet.`;
    case "dry-run":
      return md`This is a dry run. The App would open a draft that reverts this pull request.`;
    case "stopped":
      return md`No draft was opened. ${prose(outcome.problem)}${own(outcome.command ? " To revert it by hand:" : "")}`;
    case "drafted":
    case "already-open": {
      const pull = threadLink({ ...outcome, type: "pull" });
      return sentences([
        outcome.type === "drafted"
          ? md`${pull} is a draft that reverts this change. The App never merges it.`
          : md`${pull} is already open, and reverts this change.`,
        describeLaterCommits(outcome.laterCommits),
      ]);
    }
  }
}

function describeExperiment(experiment: Progress, entry: Entry): Phrase {
  const { kind, ending, bisection } = experiment;
  const trials = trialsOf(experiment);
  const results = trials.length > 0 ? describeTrials(trials, entry) : [];
  if (ending?.type === "dry-run") {
    const built = ending.revision ? md`${shortSha(ending.revision)} first` : md`it again`;
    return md`This is a dry run. The App would ask ${builderOf(experiment)} to build ${built}.`;
  }
  if (ending?.type === "stopped")
    return sentences([md`It has stopped.`, prose(ending.problem), results]);
  if (kind === "rebuild")
    return trials[0] ? describeRebuild(trials[0], entry) : describeWaiting(experiment);
  if (bisection) return sentences([describeBisection(bisection, experiment), results]);
  // Its range is that of a build on another thread.
  if (ending?.type === "proven")
    return md`Builds of ${builderOf(experiment)} show that ${shortSha(ending.sha)} is the cause.`;
  const state = ending ? md`has ended without a culprit` : md`is under way`;
  return sentences([md`One ${state} on ${builderOf(experiment)}.`, results]);
}

function describeRebuild(trial: Trial, { failure }: Entry): Phrase {
  const build = md`The same revision was built again, in ${trialLink(trial)}`;
  switch (showing(trial, failure)) {
    case "same":
      return md`${build}, and failed in the same way.`;
    case "absent":
      return md`${build}, and did not show this failure. So it comes and goes, as a flaky test or a new race does.`;
    case "unknown":
      return trial.failures === null
        ? md`${build}, and did not pass. Whether it failed in the same way is not known.`
        : md`${build}, and failed in another way. That settles nothing.`;
  }
}

function describeBisection(bisection: Bisection, experiment: Progress): Phrase {
  switch (bisection.state) {
    case "proven": {
      const { culprit, failed, passed } = bisection;
      return md`The cause is ${commitLink(culprit)}: it fails in ${buildLink(failed)}, and its parent passes in ${buildLink(passed)}.`;
    }
    case "stuck":
      return md`It is one of ${listCommits(bisection.suspects)}. The builds that would tell fail for another reason.`;
    case "contradicted": {
      const failed = bisection.failed ? buildLink(bisection.failed) : md`the reported build`;
      return md`The results contradict each other: ${buildLink(bisection.passed)} passed with all the code that failed in ${failed}. The failure may come and go, so no commit is named.`;
    }
    case "open": {
      const { suspects } = bisection;
      const left =
        suspects.length > 1
          ? md`${counted(suspects.length, "commit")} are left.`
          : md`Only ${listCommits(suspects)} is left, and more builds have to confirm it.`;
      return sentences([left, describeWaiting(experiment)]);
    }
  }
}

function describeWaiting(experiment: Progress): Phrase {
  const { kind, byHand, build, runs, bisection } = experiment;
  if (byHand !== null) {
    const next = bisection?.state === "open" ? code(bisection.next.sha) : [];
    const task =
      kind === "rebuild"
        ? md`Start it again from ${link(md`the build's page`, build.url)}`
        : md`Force a build of ${next} on ${builderOf(experiment)}`;
    return md`${prose(byHand)} ${task}, and this comment will follow the result.`;
  }
  const revision = runs.find(({ state }) => state === "requested")?.revision;
  const what = revision ? shortSha(revision) : md`the same revision again`;
  return md`The App has asked ${builderOf(experiment)} to build ${what}.`;
}

function describeTrials(trials: Trial[], { failure }: Entry): Phrase {
  const words = { same: "fails", absent: "passes", unknown: "fails for another reason" };
  const results = trials.map(
    (trial) =>
      md`${shortSha(trial.revision)} ${link(own(words[showing(trial, failure)]), trial.url)}`,
  );
  return md`In ${counted(trials.length, "build")}, ${listed(results, 2 * MOST_LISTED)}.`;
}

/** A person who starts the builds may want to start several at once. */
function revisionsToTry({ byHand, ending, bisection }: Progress): Block[] {
  if (byHand === null || ending || bisection?.state !== "open") return [];
  const shas = bisection.suspects.map(({ sha }) => sha);
  if (shas.length < 2 || shas.length > 2 * MOST_LISTED) return [];
  return [paragraph(md`The commits that are left, oldest first:`), verbatim(shas.join("\n"), "")];
}

function directRevert({ bisection }: Progress): Block[] {
  if (bisection?.state !== "proven" || bisection.culprit.number !== null) return [];
  return [
    paragraph(md`It was pushed directly, so there is no pull request to revert. By hand:`),
    verbatim(gitRevertCommand([bisection.culprit]) ?? "", "sh"),
  ];
}

function builderOf({ build: { builder, url } }: Progress): Phrase {
  return link(builder ? code(builder) : md`the builder`, url.replace(/\/builds\/\d+.*/, ""));
}

function listCommits(commits: Commit[]): Phrase {
  return listed(commits.map(commitLink), MOST_LISTED);
}

function trialLink(trial: Trial): Phrase {
  return buildLink({ ...trial, otherBuilder: null });
}

function shortSha(sha: string): Phrase {
  return code(sha.slice(0, 10));
}
