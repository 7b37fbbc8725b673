import type { RemoteRepository } from "../../github/remote-repository.js";
import type { PushedCommit, ThreadDetails } from "../../github/schemas.js";
import { claimsIn, pullRequestOf } from "../../history/claims.js";
import type { Outcome } from "../../history/incident.js";
import { saveOutcome } from "../../store/outcomes.js";
import { saveProposals } from "../../store/proposals.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";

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
  { sha, message, url, at }: PushedCommit,
) {
  const byNumber = pullRequestOf(message);
  const pullUrl = url.replace(/\/commit\/\w+$/, `/pull/${byNumber ?? ""}`);
  return recordClaims(db, repository, message, {
    at,
    byNumber,
    byCommit: sha,
    url: byNumber ? pullUrl : url,
  });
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
) {
  const numbers: number[] = [];
  for (const claim of claimsIn(message, repository.name, by.byNumber)) {
    const number = await saveOutcome(db, repository.id, { ...claim, ...by });
    if (number !== null) numbers.push(number);
  }
  return numbers;
}
