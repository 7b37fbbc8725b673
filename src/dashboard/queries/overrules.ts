import { sql } from "kysely";
import type { Mark } from "../../history/mark.js";
import { describeMark } from "./describe-stored.js";
import { paged, type Paging } from "./paging.js";
import { isWithin, UNINDEXED_TIME, type Scope } from "./period.js";

/** A thread counts once, by the last word on it, and in the period of its reports. */
export async function overrules(scope: Scope, paging: Paging) {
  const { db, repository } = scope;
  const reported = db
    .selectFrom("reports")
    .select("thread_id")
    .where(isWithin(scope, UNINDEXED_TIME));
  const { threads } = await reported
    .clearSelect()
    .select(sql<number>`count(distinct thread_id)`.as("threads"))
    .executeTakeFirstOrThrow();
  const marks = await db
    .selectFrom("marks")
    .innerJoin("threads", (join) =>
      join
        .onRef("threads.repository_id", "=", "marks.repository_id")
        .onRef("threads.number", "=", "marks.number"),
    )
    .select(["marks.number", "kind", "mark", "title"])
    .where("marks.repository_id", "=", repository.id)
    .where("kind", "in", ["caused", "unrelated"])
    .where("undone_by", "is", null)
    .where((when) => when.exists(reported.where("thread_id", "=", sql<number>`threads.id`)))
    .orderBy("at")
    .orderBy("marks.id")
    .execute();
  const lastWords = new Map(marks.map((mark) => [mark.number, mark]));
  const words = marks.filter((mark) => lastWords.get(mark.number) === mark).reverse();
  const caused = words.filter(({ kind }) => kind === "caused").length;
  const list = await paged(
    paging,
    (limit, offset) => Promise.resolve(words.slice(offset, offset + limit)),
    (rows) => rows.map(({ mark, title }) => ({ ...describeMark(JSON.parse(mark) as Mark), title })),
  );
  return { threads, caused, unrelated: words.length - caused, ...list };
}
