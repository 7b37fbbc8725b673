import { sql } from "kysely";
import { configOf } from "../../app/repository-config.js";
import type { Archive } from "../../app/services.js";
import { gather } from "../../app/sync/gather.js";
import { digestOf, dryRunOf, postedOf } from "../../app/sync/posted.js";
import { renderComment } from "../../comment/render-comment.js";
import { hasReports } from "../../comment/triage.js";
import { decide } from "../../decide/decide.js";
import { TRIAGE_KEY } from "../../decide/plan.js";
import { toResult } from "../../decide/result.js";
import { marksOnThread } from "../../store/marks.js";
import { outcomesOf } from "../../store/outcomes.js";
import { reportsOf } from "../../store/reports.js";
import type { Repository } from "../../store/repositories.js";
import { findThread, getComment, getThread, type ThreadRow } from "../../store/threads.js";
import { webUrl } from "../links.js";
import { breakagesOfBuilds } from "./breakages.js";
import { hasBuilds } from "./pull-builds.js";
import { describeMark, describeOutcome, listSightings, type Paging } from "./sightings.js";

export type ShownThread = NonNullable<Awaited<ReturnType<typeof findShownThread>>>;
export type ShownBuild = NonNullable<Awaited<ReturnType<typeof findShownBuild>>>;

/**
 * `outdated`: GitHub still shows an earlier wording. `dry-run`: it would stand on the thread but for
 * that mode. `not-posted`: nothing has asked for it, in any mode.
 */
export type CommentState = "posted" | "outdated" | "deleted" | "muted" | "dry-run" | "not-posted";

export async function findShownThread(
  archive: Archive,
  repository: Repository,
  number: number,
  paging: Paging,
) {
  const { db } = archive;
  const row = await findThread(db, repository.id, number);
  if (!row) return null;
  const { type, title, author } = row;
  const dryRun = configOf(repository).mode === "dry-run" ? describeDryRun(row) : null;
  const planned = dryRun?.comments.find(({ key }) => key === TRIAGE_KEY)?.body;
  const body =
    planned ?? (await getComment(db, row.id)) ?? (await wouldSay(archive, repository, row));
  const outcomes = (await outcomesOf(db, repository.id, [number])).get(number) ?? [];
  return {
    ...{ number, type, title, author },
    url: webUrl(row.url),
    verdict: row.blame,
    comment: body
      ? {
          state: planned ? "dry-run" : stateOf(row, body),
          url: webUrl(postedOf(row)?.comment?.url),
          body,
        }
      : null,
    dryRun,
    hasBuilds: await hasBuilds(db, repository.id, number),
    marks: (await marksOnThread(db, repository.id, number, [])).map(describeMark),
    outcomes: outcomes.map(describeOutcome),
    sightings: await listSightings(db, sql<boolean>`thread_id = ${row.id}`, paging),
  };
}

/** A failed build that has a thread of its own. */
export async function findShownBuild(
  archive: Archive,
  repository: Repository,
  id: number,
  paging: Paging,
) {
  const { db } = archive;
  const row = await getThread(db, id);
  if (row?.repository_id !== repository.id || row.type !== "build") return null;
  return {
    builder: row.title,
    url: webUrl(row.url),
    suspects: toResult(await decideNow(archive, repository, row)).suspects,
    breakages: await breakagesOfBuilds(db, repository, [id]),
    sightings: await listSightings(db, sql<boolean>`thread_id = ${id}`, paging),
  };
}

/** What the executor recorded instead of calling GitHub. */
function describeDryRun(row: ThreadRow) {
  const { comments = [], reactions = [], posted } = dryRunOf(row) ?? {};
  return {
    comments,
    label: posted?.label ?? null,
    reactions: reactions.map(({ commentId, reaction }) => ({
      reaction,
      url: webUrl(`${row.url}#issuecomment-${commentId}`),
    })),
  };
}

/** For imported and backfilled threads, which no server has worked on. */
async function wouldSay(archive: Archive, repository: Repository, row: ThreadRow) {
  const decision = await decideNow(archive, repository, row);
  return hasReports(decision) ? renderComment(decision) : null;
}

async function decideNow(archive: Archive, repository: Repository, row: ThreadRow) {
  return decide(
    await gather(archive, repository, row, { shown: await reportsOf(archive.db, row.id) }),
  );
}

function stateOf(row: ThreadRow, body: string): CommentState {
  const posted = postedOf(row);
  if (posted?.comment) return posted.comment.digest === digestOf(body) ? "posted" : "outdated";
  if (posted) return "deleted";
  return row.is_muted ? "muted" : "not-posted";
}
