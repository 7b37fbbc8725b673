import { sql, type Selectable } from "kysely";
import type { GitCommit } from "../git/history.js";
import { DAY } from "../history/incident.js";
import { diffSchema } from "./build-schemas.js";
import { rememberParsed } from "./remember-parsed.js";
import type { Database, Tables } from "./tables.js";

type CommitRow = Selectable<Tables["commits"]>;

const ROWS_PER_QUERY = 500;
const LONGEST_WALK = 1000;
/** While builders are red, the same commits are saved every minute. Pruning allows for a day. */
const IS_NEWS = sql<boolean>`commits.used_at < excluded.used_at - ${sql.lit(DAY / 24)}
  or (commits.parent is null and excluded.parent is not null)
  or (commits.diff is null and (excluded.diff is not null or commits.number is distinct from excluded.number))`;
const parseDiff = rememberParsed(diffSchema);

/** Whether its files and its pull request were fetched, and not only its place in history. */
export function isFetched({ files, filesComplete }: GitCommit): boolean {
  return filesComplete || files.length > 0;
}

/** A commit that is known already keeps the files and the parent that it has. */
export async function saveCommits(db: Database, repositoryId: number, commits: GitCommit[]) {
  const rows = commits.map((commit) => {
    const { sha, parent, message, author, number, url, files, filesComplete } = commit;
    return {
      ...{ repository_id: repositoryId, sha, parent, message, author, number, url },
      committed_at: commit.committedAt,
      used_at: Date.now(),
      diff: isFetched(commit) ? JSON.stringify({ files, filesComplete }) : null,
    };
  });
  for (const chunk of inChunks([...new Map(rows.map((row) => [row.sha, row])).values()])) {
    await db
      .insertInto("commits")
      .values(chunk)
      .onConflict((conflict) =>
        conflict
          .columns(["repository_id", "sha"])
          .doUpdateSet({
            used_at: sql`excluded.used_at`,
            parent: sql`coalesce(commits.parent, excluded.parent)`,
            number: sql`case when commits.diff is null then excluded.number else commits.number end`,
            diff: sql`coalesce(commits.diff, excluded.diff)`,
          })
          .where(IS_NEWS),
      )
      .execute();
  }
}

export async function findCommits(db: Database, repositoryId: number, shas: string[]) {
  const commits: GitCommit[] = [];
  for (const chunk of inChunks([...new Set(shas)])) {
    const query = db.selectFrom("commits").selectAll().where("repository_id", "=", repositoryId);
    commits.push(...(await query.where("sha", "in", chunk).execute()).map(toCommit));
  }
  return commits;
}

/** `head` and its first parents, oldest first, back to `base` or to the first that is not stored. */
export async function walkCommits(db: Database, repositoryId: number, base: string, head: string) {
  const { rows } = await sql<CommitRow>`
    with recursive line (sha, parent, depth) as (
      select sha, parent, 0 from commits where repository_id = ${repositoryId} and sha = ${head}
      union all
      select commits.sha, commits.parent, depth + 1
      from line join commits on repository_id = ${repositoryId} and commits.sha = line.parent
      where line.sha <> ${base} and depth < ${sql.lit(LONGEST_WALK)})
    select commits.sha, commits.parent, message, author, number, url, committed_at, null as diff
    from line join commits on repository_id = ${repositoryId} and commits.sha = line.sha
    order by depth desc`.execute(db);
  return rows.map(toCommit);
}

function toCommit(row: CommitRow): GitCommit {
  const { sha, parent, message, author, number, url, committed_at: committedAt } = row;
  const diff = row.diff === null ? { files: [], filesComplete: false } : parseDiff(row.diff);
  return { sha, parent, message, author, number, url, committedAt, ...diff };
}

export function* inChunks<T>(items: T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += ROWS_PER_QUERY) {
    yield items.slice(start, start + ROWS_PER_QUERY);
  }
}
