import { renderComment } from "../../comment/render-comment.js";
import { renderBadWorkers, WORKERS_KEY } from "../../comment/render-workers.js";
import * as breakage from "../../decide/breakage.js";
import { decide } from "../../decide/decide.js";
import { accuse } from "../../decide/judge-suspects.js";
import { HOUR } from "../../history/incident.js";
import type { Again } from "../../queue/workers.js";
import { recipientsOf, recipientsSince, saveNotice } from "../../store/notices.js";
import { durably } from "../../store/open-database.js";
import { getRepository, type Repository } from "../../store/repositories.js";
import { saveStreak, streaksOfBreakages, type StoredStreak } from "../../store/streaks.js";
import type { Database } from "../../store/tables.js";
import { findThread, getThread } from "../../store/threads.js";
import { listBadWorkers } from "../../store/worker-faults.js";
import { attachBuild } from "../intake/attach-build.js";
import { configOf } from "../repository-config.js";
import { requestSync } from "../request-sync.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { gather } from "../sync/gather.js";
import { ownCommentsIn } from "../sync/outlets.js";

interface TellContext {
  services: Services;
  origin: Origin;
  repository: Repository;
}

/** Tells those who should hear of a breakage. False if some must wait for the hourly cap. */
export async function tellSuspects(telling: TellContext, breakageId: number): Promise<boolean> {
  const { services, repository } = telling;
  const { db, log } = services;
  const config = configOf(repository);
  if (config.mode === "on-demand") return true;
  const streaks = await streaksOfBreakages(db, repository.id, [breakageId]);
  await refreshCleared(telling, streaks);

  for (const suspect of breakage.whomToTell(streaks)) {
    const { sha, number } = suspect;
    const isBlamed = breakage.isBlamed(suspect);
    if (number === null && !(isBlamed && config.commitComments && config.mode === "comment"))
      continue;
    const recipient = number === null ? sha : `#${number}`;
    const told = await recipientsOf(db, repository.id, breakageId);
    const isNews = !told.includes(recipient);
    const builds = breakage.buildsToShow(streaks, suspect);
    if (!builds[0] || (isNews && !breakage.hasRoomFor(suspect, told.length))) continue;

    const recent = await recipientsSince(db, repository.id, Date.now() - HOUR);
    if (isNews && !recent.has(recipient) && recent.size >= config.commentsPerHour) {
      log.warn(`Holding back a comment, as commentsPerHour is ${config.commentsPerHour}`);
      return false;
    }
    if (number !== null) await tellPullRequest(telling, number, builds, { isNews, isBlamed });
    const save = (on: Database) => saveNotice(on, repository.id, breakageId, recipient);
    if (number === null && isNews) {
      // A commit's comment is posted at most once, so the notice is on the disk before the call.
      await durably(db, save);
      await commentOnCommit(telling, builds[0], sha);
    } else await save(db);
  }
  return true;
}

/** A comment that clears a suspect of other failures also says whether this one is still open. */
async function refreshCleared(
  { services, origin, repository }: TellContext,
  streaks: StoredStreak[],
) {
  const lead = breakage.leadOf(streaks);
  if (!lead || !breakage.isLasting(streaks, lead)) return;
  for (const number of new Set(breakage.suspectsOf(lead).flatMap((each) => each.number ?? []))) {
    const thread = await findThread(services.db, repository.id, number);
    if (thread?.blame === "not-this-change") await requestSync(services, origin, thread);
  }
}

async function tellPullRequest(
  { services, origin, repository }: TellContext,
  number: number,
  builds: StoredStreak[],
  { isNews, isBlamed }: { isNews: boolean; isBlamed: boolean },
) {
  for (const streak of builds) {
    const { url } = streak.opened;
    await attachBuild(services, origin, repository, {
      url,
      number,
      isBlamed,
      requestsComment: isNews,
    });
    if (!streak.isAttached) await saveStreak(services.db, { ...streak, isAttached: true });
  }
}

/** A direct push has no thread, so its comment is the verdict of the moment and is not edited. */
async function commentOnCommit(
  { services, repository }: TellContext,
  { threadId }: StoredStreak,
  sha: string,
) {
  const thread = await getThread(services.db, threadId);
  const facts = thread && (await gather(services, repository, thread));
  const commit = facts?.reports[0]?.build?.timeline?.commits.find((each) => each.sha === sha);
  if (!facts || !commit) return;
  const { change } = accuse(commit, repository.name);
  const decision = decide({ ...facts, thread: null, change, mergeCommit: sha });
  const body = renderComment(decision, { takesCommands: false });
  await remoteOf(services, repository).commentOnCommit(sha, body);
}

/** Keeps one comment about the bad workers, on the issue that the config names. */
export async function updateWorkersComment(
  services: Services,
  repositoryId: number,
): Promise<Again> {
  const { db, github } = services;
  const repository = await getRepository(db, repositoryId);
  const config = repository && configOf(repository);
  if (!repository || config?.workersIssue === undefined || config.mode !== "comment") return null;
  if ((await findThread(db, repositoryId, config.workersIssue))?.is_muted) return null;

  const workers = await listBadWorkers(db, repositoryId);
  const body = renderBadWorkers(workers);
  const issue = remoteOf(services, repository).thread(config.workersIssue);
  const listed = await ownCommentsIn(await issue.comments(), github);
  const [own, ...twins] = listed.filter(({ key }) => key === WORKERS_KEY);
  for (const { id } of twins) await issue.deleteComment(id);
  if (own && own.body !== body) await issue.editComment(own.id, body);
  if (!own && workers.length > 0) await issue.addComment(body);
  const isCurrent = renderBadWorkers(await listBadWorkers(db, repositoryId)) === body;
  return isCurrent ? null : { againAt: Date.now() };
}
