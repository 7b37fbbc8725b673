import { mayHoldCommand } from "../../commands/parse-commands.js";
import { markerOf } from "../../comment/markers.js";
import { isReporter, isWatchedWorkflow } from "../../config/config.js";
import type { CommentEvent, Event, RepositoryEvent } from "../../github/events.js";
import type { Comment } from "../../github/schemas.js";
import { claimsIn, isRevertTitle } from "../../history/claims.js";
import { mayBeReport } from "../../report/parse-report.js";
import { hasProposals } from "../../store/proposals.js";
import {
  findByGitHubId,
  findRepository,
  updateRepository,
  type Repository,
} from "../../store/repositories.js";
import { recentStreaks } from "../../store/streaks.js";
import { forgetUninstall, saveUninstall } from "../../store/uninstalls.js";
import { findThread } from "../../store/threads.js";
import { configOf, hasFreshConfig } from "../repository-config.js";
import type { Services } from "../services.js";
import { claimsOfPull } from "./record-outcomes.js";

/** By then the worker that posted a comment has noted its id, so that its echo costs nothing. */
const ECHO_DELAY = 2000;

export interface Delivery {
  id: string;
  installation: number;
}

/** Stores an event as a job if it may matter. It calls nobody, as GitHub is waiting for an answer. */
export async function acceptEvent(
  services: Services,
  delivery: Delivery,
  event: Event,
): Promise<boolean> {
  await noteInstallation(services, delivery.installation, event);
  if (event.type !== "uninstall") {
    await hideIfPrivate(services, event);
    if (!(await mayMatter(services, event))) return false;
  }
  const isEcho =
    event.type === "comment" && event.action === "created" && looksLikeOurs(event.comment);
  await services.enqueue(
    {
      type: "event",
      event,
      installation: delivery.installation,
      delivery: delivery.id,
      about: aboutOf(event),
      receivedAt: Date.now(),
    },
    { runAt: Date.now() + (isEcho ? ECHO_DELAY : 0) },
  );
  return true;
}

/** This cannot wait for the job, as jobs run side by side and a report's might come first. */
async function noteInstallation({ db }: Services, installation: number, event: Event) {
  if (event.type === "uninstall")
    await saveUninstall(db, installation, event.repositories && (event.githubIds ?? []));
  if (event.type === "install" && event.repository.githubId !== null)
    await forgetUninstall(db, installation, event.repository.githubId);
}

async function mayMatter(services: Services, event: RepositoryEvent): Promise<boolean> {
  const { name } = event.repository;
  switch (event.type) {
    case "comment":
      return commentMayMatter(services, event, name);
    case "push":
      if (event.mayChangeConfig) await outdateConfig(services, name);
      return (
        event.mayChangeConfig ||
        event.commits.some(({ message }) => claimsIn(message, name, null).length > 0) ||
        event.commits.some(({ message }) => isRevertTitle(message)) ||
        (await findFollowed(services, name)) !== null
      );
    case "merge":
      return claimsOfPull(event.details, name).length > 0;
    case "proposal": {
      const followed = await findFollowed(services, name);
      if (!followed) return false;
      const { details } = event;
      if (claimsOfPull(details, name).length > 0) return true;
      return hasProposals(services.db, followed.id, details.thread.number);
    }
    case "branch-deleted": {
      const followed = await findFollowed(services, name);
      const red = followed ? await recentStreaks(services.db, followed.id) : [];
      return red.some(({ opened }) => opened.branch === event.branch);
    }
    case "new-head": {
      const known = await findRepository(services.db, name);
      const { number } = event.details.thread;
      return known !== undefined && (await findThread(services.db, known.id, number)) !== undefined;
    }
    case "run": {
      const known = await findRepository(services.db, name);
      if (!known || !hasFreshConfig(known)) return true;
      return isWatchedWorkflow(configOf(known), event.run.workflow);
    }
    default:
      return true;
  }
}

/** The repository, if the App may be following all its builds, and so knows what is red. */
async function findFollowed({ db, watch }: Services, name: string): Promise<Repository | null> {
  const known = await findRepository(db, name);
  return known && (watch.masters.length > 0 || configOf(known).actions) ? known : null;
}

async function commentMayMatter(
  { db }: Services,
  event: CommentEvent,
  name: string,
): Promise<boolean> {
  const { action, thread, comment, previousBody } = event;
  if (looksLikeOurs(comment)) return action !== "edited";
  // A deleted command may have carried a log.
  if (action !== "edited" && looksLikeCommand(comment)) return true;
  if (thread.type !== "pull" || !(mayBeReport(comment.body) || mayBeReport(previousBody ?? "")))
    return false;
  const repository = await findRepository(db, name);
  if (!repository || !hasFreshConfig(repository)) return true;
  return [comment.body, previousBody ?? ""].some((body) =>
    isReporter(configOf(repository), { ...comment, body }),
  );
}

/** At once and not in a job, or a new reporter's first comment could be dropped meanwhile. */
async function outdateConfig({ db }: Services, name: string): Promise<void> {
  const repository = await findRepository(db, name);
  if (repository) await updateRepository(db, repository.id, { config_checked_at: null });
}

/** Any delivery will do, as the one that said it turned private may have been missed. */
async function hideIfPrivate({ db }: Services, { repository }: RepositoryEvent): Promise<void> {
  if (!repository.isPrivate) return;
  // The job that follows a rename may still be waiting for GitHub.
  const known =
    (await findByGitHubId(db, repository.githubId ?? 0)) ??
    (await findRepository(db, repository.name));
  if (known?.is_private === 0) await updateRepository(db, known.id, { is_private: 1 });
}

function aboutOf(event: Event): string | null {
  if (event.type === "uninstall") return null;
  const thread =
    "thread" in event ? event.thread : "details" in event ? event.details.thread : null;
  return thread ? `${event.repository.name}#${thread.number}` : event.repository.name;
}

/** A quick check that calls nobody. Another App could carry the same marker. */
export function looksLikeOurs({ isBot, body }: Comment): boolean {
  return isBot && markerOf(body) !== null;
}

function looksLikeCommand({ isBot, body }: Comment): boolean {
  return !isBot && mayHoldCommand(body);
}
