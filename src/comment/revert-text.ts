import type { Revert } from "../verdict/experiment.js";
import { isCommitOf } from "../verdict/range.js";
import { describeEvidence } from "./describe-evidence.js";
import { whatHappened } from "./describe-failure.js";
import { causeBlocks, detailBlocks, linksOf } from "./entry-blocks.js";
import { code, md, own, paragraph, render, type Block, type Phrase } from "./markdown.js";
import type { Entry, Triage } from "./triage.js";
import { capitalised, counted, sentences } from "./words.js";
import { pointsTowards } from "../verdict/evidence.js";
import type { Commit } from "../verdict/timeline.js";

const MOST_FAILURES = 3;
const LONGEST_TITLE = 240;

/** What is known of a revert before GitHub is asked about the pull request. */
export interface RevertText {
  reasons: Block[];
  /** The commits with which the pull request landed, oldest first, as far as they are known. */
  commits: Commit[];
}

export interface RevertedPull {
  repository: string;
  number: number;
  title: string;
  /** How many later commits touch its files. */
  laterCommits: number;
}

/** LLVM's custom: what broke, on which builders, the cause, and how to reproduce it. */
export function revertText(triage: Triage, { fingerprint, requestedBy }: Revert): RevertText {
  const chosen = triage.entries.filter(({ failure, verdict }) =>
    fingerprint === null
      ? verdict.blame !== "not-this-change"
      : failure.fingerprint === fingerprint,
  );
  const told = (chosen.length > 0 ? chosen : triage.entries).slice(0, MOST_FAILURES);
  const asker = requestedBy
    ? md`${code(requestedBy)} asked for this draft.`
    : md`The repository's settings ask for a draft once builds have proven a culprit.`;
  const accused = { number: triage.thread?.number ?? null, sha: null };
  const landed = told
    .flatMap(({ courses }) => courses)
    .map(({ course }) => course.commits.filter((commit) => isCommitOf(accused, commit)));
  return {
    reasons: [...told.flatMap((entry) => reasonsOf(entry, triage)), paragraph(asker)],
    commits: landed.sort((a, b) => b.length - a.length)[0] ?? [],
  };
}

export function renderRevert({ reasons }: RevertText, pull: RevertedPull) {
  // The one reference that the App leaves live, as it links the two pull requests.
  const reverts = own(`Reverts ${pull.repository}#${pull.number}.`);
  const warning = describeLaterCommits(pull.laterCommits);
  const blocks = [paragraph(reverts), ...reasons, ...(warning[0] ? [paragraph(warning)] : [])];
  const title = pull.title.slice(0, LONGEST_TITLE).toWellFormed();
  return { title: `Revert "${title}"`, body: render(blocks) };
}

export function describeLaterCommits(count: number): Phrase {
  if (count === 0) return [];
  const touch = own(count === 1 ? "touches" : "touch");
  return md`${counted(count, "later commit")} ${touch} the same files, and may depend on this change.`;
}

/** A merge is reverted against its first parent, and a rebased pull request newest commit first. */
export function gitRevertCommand(commits: Pick<Commit, "sha" | "message">[]): string | null {
  if (commits.length === 0) return null;
  const isMerge = commits.some(({ message }) => message.startsWith("Merge pull request #"));
  const shas = commits.map(({ sha }) => sha).reverse();
  return ["git revert", ...(isMerge ? ["-m 1"] : []), ...shas].join(" ");
}

function reasonsOf(entry: Entry, triage: Triage): Block[] {
  const { blame, evidence } = entry.verdict;
  const links = linksOf(entry, triage);
  const lead = blame === "this-change" ? md`It broke the build:` : md`A build that held it failed:`;
  const reasons = evidence.filter(pointsTowards).map((each) => describeEvidence(each, links));
  return [
    paragraph(capitalised(md`${lead} ${whatHappened(entry.failure)}.`)),
    ...causeBlocks(entry),
    ...(reasons.length > 0 ? [paragraph(sentences(reasons))] : []),
    ...detailBlocks(entry),
  ];
}
