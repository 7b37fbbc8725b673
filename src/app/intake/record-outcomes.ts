import type { RemoteRepository } from "../../github/remote-repository.js";
import type { PushedCommit, ThreadDetails } from "../../github/schemas.js";
import { claimsIn, isRevertTitle, pullRequestOf, type Claim } from "../../history/claims.js";
import type { Outcome } from "../../history/incident.js";
import { saveOutcome } from "../../store/outcomes.js";
import { saveProposals } from "../../store/proposals.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";

/** A reland repeats most of a revert's files, so the first ones are enough to know it by. */
const MOST_PATHS = 100;
const NAMELESS_REVERT: Claim = { kind: "reverted", number: null, commit: null };

export function claimsOfPull({ thread, body }: ThreadDetails, repository: string) {
  return claimsIn(`${thread.title}\n${body}`, repository, thread.number);
}

/** Events come late and out of order, so GitHub is asked how the pull request stands now. */
export async function recordProposals(
  db: Database,
  repository: Repository,
  remote: RemoteRepository,
  heard: ThreadDetails,
): Promise<void> {
  const current = await remote.thread(heard.thread.number).pullDetails();
  const claims = current?.completedAt === null ? claimsOfPull(current, repository.name) : [];
  await saveProposals(db, repository.id, current ?? heard, claims);
}

// Each of these gives the numbers of the threads that it was about.

export function recordMerge(
  db: Database,
  repository: Repository,
  { thread, body, mergedAt, mergeCommit }: ThreadDetails,
) {
  if (mergedAt === null) return Promise.resolve([]);
  const by = { at: mergedAt, byNumber: thread.number, byCommit: mergeCommit, url: thread.url };
  return recordClaims(db, repository, `${thread.title}\n${body}`, by);
}

export function recordCommit(
  db: Database,
  repository: Repository,
  { sha, message, url, at, paths }: PushedCommit,
) {
  const byNumber = pullRequestOf(message);
  const pullUrl = url.replace(/\/commit\/\w+$/, `/pull/${byNumber ?? ""}`);
  const by = { at, byNumber, byCommit: sha, url: byNumber ? pullUrl : url };
  return recordClaims(db, repository, message, by, paths);
}

export async function recordClosing(
  db: Database,
  repository: Repository,
  { thread, completedAt }: ThreadDetails,
) {
  if (completedAt === null) return;
  const { number, url } = thread;
  const by = { byNumber: null, byCommit: null };
  await saveOutcome(db, repository.id, {
    kind: "closed",
    at: completedAt,
    number,
    commit: null,
    url,
    ...by,
  });
}

export async function recordClaims(
  db: Database,
  repository: Repository,
  message: string,
  by: Omit<Outcome, "kind">,
  touched: string[] = [],
) {
  const paths = touched.length > 0 ? touched.slice(0, MOST_PATHS) : undefined;
  const claims = claimsIn(message, repository.name, by.byNumber);
  if (paths && claims.length === 0 && isRevertTitle(message)) claims.push(NAMELESS_REVERT);
  const numbers: number[] = [];
  for (const claim of claims) {
    const outcome = { ...claim, ...by, ...(claim.kind === "reverted" && { paths }) };
    const number = await saveOutcome(db, repository.id, outcome);
    if (number !== null) numbers.push(number);
  }
  return numbers;
}
