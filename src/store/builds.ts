import type { Header } from "../report/report.js";
import type { Build } from "../verdict/build.js";
import { preparedRow } from "./prepared.js";
import type { Database } from "./tables.js";

export interface StoredBuild extends Build {
  url: string;
  /** For a report that is only a link. */
  header: Pick<Header, "builder" | "worker" | "step" | "stepName">;
  /** How many follow-ups are done. */
  round: number;
}

const selectBuild = preparedRow((db, repositoryId: number, url: string) =>
  db
    .selectFrom("builds")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("url", "=", url),
);

export async function findBuild(db: Database, repositoryId: number, url: string | null) {
  if (url === null) return null;
  const row = await selectBuild(db, repositoryId, url);
  if (!row) return null;
  return {
    ...(JSON.parse(row.facts) as Omit<Build, "logs">),
    url,
    round: row.round,
    header: JSON.parse(row.header) as StoredBuild["header"],
    logs: JSON.parse(row.logs) as Build["logs"],
  } satisfies StoredBuild;
}

export async function saveBuild(
  db: Database,
  repositoryId: number,
  build: StoredBuild,
): Promise<void> {
  const { url, round, header, logs, revision, logsComplete, before, after } = build;
  const values = {
    round,
    header: JSON.stringify(header),
    logs: JSON.stringify(logs),
    facts: JSON.stringify({ revision, logsComplete, before, after }),
  };
  await db
    .insertInto("builds")
    .values({ repository_id: repositoryId, url, ...values })
    .onConflict((conflict) => conflict.columns(["repository_id", "url"]).doUpdateSet(values))
    .execute();
}
