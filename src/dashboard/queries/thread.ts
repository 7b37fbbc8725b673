import { sql } from "kysely";
import { marksOnThread } from "../../store/marks.js";
import { outcomesOf } from "../../store/outcomes.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { findThread, type ThreadRow } from "../../store/threads.js";
import { digestOf, postedOf } from "../../triage/posted.js";
import { configOf } from "../../triage/repository-config.js";
import { webUrl } from "../web-url.js";
import { describeMark, describeOutcome } from "./describe-stored.js";
import type { Paging } from "./paging.js";
import { sightingsWhere } from "./sightings.js";

export type ShownThread = NonNullable<Awaited<ReturnType<typeof findShownThread>>>;

/** `outdated`: GitHub still shows an earlier wording. */
export type CommentState = "posted" | "outdated" | "deleted" | "muted" | "dry-run" | "not-posted";

export async function findShownThread(
  db: Database,
  repository: Repository,
  number: number,
  paging: Paging,
) {
  const row = await findThread(db, repository.id, number);
  if (!row) return null;
  const { type, title, author } = row;
  const comment = await db
    .selectFrom("comments")
    .select("body")
    .where("thread_id", "=", row.id)
    .executeTakeFirst();
  const outcomes = (await outcomesOf(db, repository.id, [number])).get(number) ?? [];
  return {
    ...{ number, type, title, author },
    url: webUrl(row.url),
    verdict: row.blame,
    comment: comment
      ? {
          state: stateOf(row, repository, comment.body),
          url: webUrl(postedOf(row)?.comment?.url),
          body: comment.body,
        }
      : null,
    marks: (await marksOnThread(db, repository.id, number, [])).map(describeMark),
    outcomes: outcomes.map(describeOutcome),
    sightings: await sightingsWhere(db, sql<boolean>`thread_id = ${row.id}`, paging),
  };
}

function stateOf(row: ThreadRow, repository: Repository, body: string): CommentState {
  const posted = postedOf(row);
  if (posted?.comment) return posted.comment.digest === digestOf(body) ? "posted" : "outdated";
  if (posted) return "deleted";
  if (row.is_muted) return "muted";
  return configOf(repository).mode === "dry-run" ? "dry-run" : "not-posted";
}
