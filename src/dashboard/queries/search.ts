import { sql, type Expression, type SqlBool } from "kysely";
import { readReport } from "../../decide/read-report.js";
import { failuresToLookUp } from "../../history/fragment.js";
import { indexKeysOf } from "../../history/index-keys.js";
import {
  attemptsFor,
  threadNamedBy,
  type Attempt,
  type ThreadReference,
} from "../../history/search-query.js";
import { phraseTokens } from "../../history/search-tokens.js";
import { maskSecrets } from "../../log/mask-secrets.js";
import { foldMessage } from "../../store/incidents.js";
import { findRelated } from "../../store/related.js";
import { findInSearch } from "../../store/search-index.js";
import type { Database } from "../../store/tables.js";
import type { Blame } from "../../verdict/evidence.js";
import type { Reading } from "../../verdict/scene.js";
import { visibleRepositories, type Viewer } from "./repositories.js";
import { listSightings, pageOfSightings, type Paging } from "./sightings.js";

export interface Search {
  q?: string;
  repo?: string;
  builder?: string;
  worker?: string;
  verdict?: Blame;
}

export type Found = Awaited<ReturnType<typeof search>>;

type Repositories = ReturnType<typeof repositoriesNamed>;

const LIKE_SPECIAL = /[!%_]/g;
const MOST_RELATED = 5;
/** Related failures are looked for in each repository by itself. */
const MOST_REPOSITORIES = 20;
const MOST_FAILURES = 10;
/** Fits in an address that proxies pass on, even if every character has to be escaped. */
const LONGEST_LINKED_QUERY = 1500;

/** `isLoose` says that nothing matched as it was asked, and that these failures come close. */
export async function search(db: Database, viewer: Viewer, asked: Search, paging: Paging) {
  const { q, repo, builder, worker, verdict } = asked;
  const repositories = repositoriesNamed(db, viewer, repo);
  const filters = [
    sql`true`,
    ...(builder ? [sql`builder = ${builder}`] : []),
    ...(worker ? [sql`worker = ${worker}`] : []),
    ...(verdict ? [sql`blame = ${verdict}`] : []),
  ];
  const filter = sql.join(filters, sql` and `);
  const inRepositories = sql<boolean>`repository_id in ${repositories}`;
  const list = async (where: Expression<SqlBool>) => ({
    ...(await listSightings(db, sql<boolean>`${where} and ${filter}`, paging)),
    isLoose: false,
  });
  if (!q) return list(inRepositories);
  const thread = threadNamedBy(q);
  if (thread) return list(isOnThread(db, repositories, thread));
  if (phraseTokens(q).length === 0) return list(sql`${inRepositories} and ${holdsSigns(q)}`);

  const condition = sql<boolean>`${inRepositories} and ${filter}`;
  const until = paging.asOf?.getTime() ?? null;
  // The index knows a sighting's builder and worker too, and skips the others faster than a filter.
  const machine = [builder, worker].flatMap((name) => phraseTokens(name ?? ""));
  for await (const { alternatives, ...how } of attemptsToFind(db, repositories, q)) {
    const attempt = { ...how, alternatives: alternatives.map((tokens) => [...machine, ...tokens]) };
    const fetch = (limit: number, offset: number) =>
      findInSearch(db, { attempt, condition, until, limit, offset });
    const page = await pageOfSightings(db, fetch, paging);
    const isPastTheEnd = async () => paging.page > 1 && (await fetch(1, 0)).length > 0;
    if (page.items.length > 0 || (await isPastTheEnd()))
      return { ...page, isLoose: how.isLoose ?? false };
  }
  const numbered = threadNamedBy(`#${q}`);
  return list(numbered ? isOnThread(db, repositories, numbered) : sql`false`);
}

/** A query that finds what a whole log would, and is short enough for a link. */
export function shortenQuery(log: string): string {
  if (log.length <= LONGEST_LINKED_QUERY) return maskSecrets(log);
  const { failures, passages } = readReport(log);
  const ids = failures.slice(0, MOST_FAILURES).map(({ fingerprint }) => fingerprint);
  const passage = passages?.[ids[0] ?? ""] ?? failures[0]?.tests[0] ?? "";
  const cause = failures[0]?.cause?.text.split("\n")[0] ?? "";
  const start = Math.max(0, passage.indexOf(cause));
  return [passage.slice(start, start + LONGEST_LINKED_QUERY), ...ids].join("\n");
}

function repositoriesNamed(db: Database, viewer: Viewer, name: string | undefined) {
  const visible = visibleRepositories(db, viewer).select("id");
  return name ? visible.where("name_key", "=", name.toLowerCase()) : visible;
}

/** The last resort costs most, so it is worked out only if all else found nothing. */
async function* attemptsToFind(db: Database, repositories: Repositories, query: string) {
  const reading = readReport(query);
  yield* attemptsFor(query, reading.failures);
  const related = await relatedFingerprints(db, repositories, reading);
  const attempt: Attempt = { alternatives: related.map(phraseTokens), isLoose: true };
  if (related.length > 0) yield attempt;
}

async function relatedFingerprints(db: Database, repositories: Repositories, reading: Reading) {
  const [failure] = failuresToLookUp(reading);
  if (!failure) return [];
  const keys = indexKeysOf(failure, reading);
  const candidates = [];
  for (const { id } of await repositories.orderBy("id").limit(MOST_REPOSITORIES).execute()) {
    const always = { repositoryId: id, at: Number.MAX_SAFE_INTEGER };
    candidates.push(...(await findRelated(db, always, keys)));
  }
  const best = candidates.sort((a, b) => b.score - a.score).slice(0, MOST_RELATED);
  if (best.length === 0) return [];
  const ids = best.map(({ incident }) => incident);
  const rows = await db
    .selectFrom("incidents")
    .select("fingerprint")
    .where("id", "in", ids)
    .execute();
  return rows.map(({ fingerprint }) => fingerprint);
}

/** It checks the repository itself. A second check would make SQLite walk all its failures by time. */
function isOnThread(
  db: Database,
  repositories: Repositories,
  { repository, number }: ThreadReference,
) {
  const named = repository
    ? repositories.where("name_key", "=", repository.toLowerCase())
    : repositories;
  const threads = db
    .selectFrom("threads")
    .select("id")
    .where("threads.repository_id", "in", named)
    .where("number", "=", number);
  return sql<boolean>`thread_id in ${threads}`;
}

/** A query without a word, such as `<<`, is beyond the index. It reads every incident's message. */
function holdsSigns(signs: string) {
  const pattern = `%${foldMessage(signs).replace(LIKE_SPECIAL, "!$&")}%`;
  return sql<boolean>`incident_id in (select incident_id from messages where text like ${pattern} escape '!')`;
}
