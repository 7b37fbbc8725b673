import { atomically } from "../../store/open-database.js";
import { buildKey, firstReportOfBuild, takeOverSighting } from "../../store/reports.js";
import type { Repository } from "../../store/repositories.js";
import { findThread, type ThreadRow } from "../../store/threads.js";
import { requestSync } from "../request-sync.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { fetchChange, storeChange } from "./fetch-change.js";
import { derive, recordReport } from "./record-report.js";

export interface Attachment {
  /** A failed build that the App has watched, or that a bot has reported on any thread. */
  url: string;
  /** The pull request. */
  number: number;
  /** The pull request gets a comment, if it has none yet. */
  requestsComment: boolean;
  /** History then shows the build under the pull request, with what became of that. */
  isBlamed?: boolean;
}

/**
 * Puts a failed build's report on a suspect's pull request, as if a bot had posted it there. The
 * build stays one sighting. Null if there is no such build or pull request.
 */
export async function attachBuild(
  services: Services,
  origin: Origin,
  repository: Repository,
  { url, number, requestsComment, isBlamed = false }: Attachment,
): Promise<ThreadRow | null> {
  const { db } = services;
  const original = await firstReportOfBuild(db, repository.id, url);
  if (!original) return null;

  const known = await findThread(db, repository.id, number);
  const fetched = known?.merge_commit
    ? null
    : await fetchChange(remoteOf(services, repository), number);
  const identity = fetched ? fetched.details?.thread : known;
  if (identity?.type !== "pull") return null;

  const { created_at: at, body } = original;
  const key = buildKey(url, number);
  const { thread } = await recordReport(
    db,
    repository.id,
    { number, type: "pull", title: identity.title, author: identity.author, url: identity.url },
    { key, source: "reporter", url, buildUrl: url, at, editedAt: at, body },
    await derive(db, repository.id, body, undefined, url),
  );
  if (fetched) await storeChange(db, thread, fetched);
  if (isBlamed) await atomically(db, (on) => takeOverSighting(on, thread, key));
  await requestSync(services, origin, thread, {
    commentRequestedAt: requestsComment ? origin.receivedAt : null,
  });
  return thread;
}
