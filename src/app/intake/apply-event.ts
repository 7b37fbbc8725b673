import type { Event, RepositoryEvent } from "../../github/events.js";
import { atomically } from "../../store/open-database.js";
import { deleteOutcomes } from "../../store/outcomes.js";
import { deleteReport, reportsOf } from "../../store/reports.js";
import {
  deleteRepositories,
  ensureRepository,
  updateRepository,
  type Repository,
} from "../../store/repositories.js";
import { deleteThread, findThread, saveTitle } from "../../store/threads.js";
import { applyComment } from "./apply-comment.js";
import { beginBackfill } from "./backfill.js";
import { recordClosing, recordCommit, recordMerge } from "./record-outcomes.js";
import { recordIssue } from "./record-report.js";
import { refreshConfig } from "../repository-config.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { originOf, requestSyncOfCleared, requestSyncByNumber } from "../request-sync.js";

/** Turns an event into stored facts, and requests a sync of the threads that they concern. */
export async function applyEvent(services: Services, origin: Origin, event: Event): Promise<void> {
  const { db } = services;
  if (event.type === "uninstall") {
    await deleteRepositories(db, origin.installation, event.repositories);
    if (event.repositories === null) await services.discardJobs(origin.installation);
    services.log.info("Deleted the data of what was uninstalled");
    return;
  }
  const repository = await ensureRepository(db, {
    ...event.repository,
    installation: origin.installation,
  });
  const touched = await applyToRepository(services, origin, repository, event);
  await requestSyncByNumber(services, origin, repository.id, touched);
  for (const number of touched) await requestSyncOfCleared(services, origin, repository.id, number);
}

async function applyToRepository(
  services: Services,
  origin: Origin,
  repository: Repository,
  event: RepositoryEvent,
): Promise<number[]> {
  const { db } = services;
  switch (event.type) {
    case "comment":
      await applyComment(services, origin, repository, event);
      return [];
    case "issue":
      return applyIssue(services, repository, event);
    case "merge":
      return recordMerge(db, repository, event.details);
    case "retitle":
      await saveTitle(db, repository.id, event.thread);
      return [];
    case "push": {
      const touched = [];
      for (const commit of event.commits)
        touched.push(...(await recordCommit(db, repository, commit)));
      if (event.mayChangeConfig)
        await refreshConfig(db, repository, remoteOf(services, repository));
      return touched;
    }
    case "repository":
      if (event.action === "deleted")
        await deleteRepositories(db, origin.installation, [repository.name]);
      // Any of these may come with another default branch, and so with another config.
      await updateRepository(db, repository.id, {
        config_checked_at: null,
        ...(event.action === "publicized" &&
          (await isStillPublic(services, repository)) && { is_private: 0 }),
      });
      return [];
    case "install":
      await beginBackfill(db, repository, null);
      await services.enqueue(
        { ...originOf(origin), type: "backfill", repositoryId: repository.id },
        { lane: "background" },
      );
      return [];
  }
}

/** A redelivery may bring `publicized` after a later `privatized`. */
async function isStillPublic(services: Services, repository: Repository): Promise<boolean> {
  return (await remoteOf(services, repository).identity()).isPrivate === false;
}

async function applyIssue(
  { db }: Services,
  repository: Repository,
  event: Extract<Event, { type: "issue" }>,
) {
  const { action, details } = event;
  const { number } = details.thread;
  if (action === "deleted" || action === "transferred") {
    const thread = await findThread(db, repository.id, number);
    if (!thread) return [];
    await atomically(db, async (on) => {
      for (const { id } of await reportsOf(on, thread.id)) await deleteReport(on, id);
      await deleteThread(on, thread.id);
    });
    return [];
  }
  if (action === "edited") await saveTitle(db, repository.id, details.thread);
  if (action === "reopened") await deleteOutcomes(db, repository.id, number);
  const thread = await recordIssue(db, repository.id, details);
  if (thread && action === "closed") await recordClosing(db, repository, details);
  return [number];
}
