import type { Event, RepositoryEvent } from "../../github/events.js";
import { atomically } from "../../store/open-database.js";
import { saveLandings } from "../../store/landings.js";
import { deleteOutcomes } from "../../store/outcomes.js";
import { deleteReport, reportsOf } from "../../store/reports.js";
import { deleteRepositories, updateRepository, type Repository } from "../../store/repositories.js";
import { forgetRedBranch } from "../../store/streaks.js";
import { deleteThread, findThread, saveTitle } from "../../store/threads.js";
import { wasUninstalled } from "../../store/uninstalls.js";
import { applyComment } from "./apply-comment.js";
import { applyNewHead, applyRun } from "./apply-run.js";
import { beginBackfill } from "./backfill.js";
import { repositoryOfEvent } from "./event-repository.js";
import { recordClosing, recordCommit, recordMerge, recordProposals } from "./record-outcomes.js";
import { recordIssue } from "./record-report.js";
import { refreshConfig } from "../repository-config.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { originOf, requestSyncOfCleared, requestSyncByNumber } from "../request-sync.js";

/** Turns an event into stored facts, and requests a sync of the threads that they concern. */
export async function applyEvent(services: Services, origin: Origin, event: Event): Promise<void> {
  const { db } = services;
  if (event.type === "uninstall") {
    const { repositories: names, githubIds = [] } = event;
    await deleteRepositories(db, origin.installation, names && { names, githubIds });
    if (names === null) await services.discardJobs(origin.installation);
    services.log.info("Deleted the data of what was uninstalled");
    return;
  }
  if (await wasUninstalled(db, origin.installation, event.repository.githubId)) {
    services.log.info("Dropped a webhook that came after the App was uninstalled");
    return;
  }
  const repository = await repositoryOfEvent(services, origin, event);
  if (!repository) return;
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
    case "proposal":
      await recordProposals(db, repository, remoteOf(services, repository), event.details);
      return [];
    case "branch-deleted":
      await forgetRedBranch(db, repository.id, event.branch);
      return [];
    case "retitle":
      await saveTitle(db, repository.id, event.thread);
      return [];
    case "new-head":
      await applyNewHead(services, origin, repository, event.details);
      return [];
    case "run":
      await applyRun(services, origin, repository, event);
      return [];
    case "push": {
      await saveLandings(db, repository.id, event.before ?? null, event.commits, origin.receivedAt);
      const touched = [];
      for (const commit of event.commits)
        touched.push(...(await recordCommit(db, repository, commit)));
      if (event.mayChangeConfig)
        await refreshConfig(db, repository, remoteOf(services, repository));
      return touched;
    }
    case "repository":
      if (event.action === "deleted")
        await deleteRepositories(db, origin.installation, {
          names: [repository.name],
          githubIds: [],
        });
      // Any of these may come with another default branch, and so with another config.
      await updateRepository(db, repository.id, { config_checked_at: null });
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
