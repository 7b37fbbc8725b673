import type { Selectable, Updateable } from "kysely";
import { preparedRow } from "./prepared.js";
import { flag, type Database, type Tables } from "./tables.js";

export type Repository = Selectable<Tables["repositories"]>;

export interface RepositoryIdentity {
  name: string;
  githubId?: number | null;
  installation?: number | null;
  isPrivate?: boolean | null;
}

const selectByName = preparedRow((db, nameKey: string) =>
  allRepositories(db).where("name_key", "=", nameKey),
);

export function findRepository(db: Database, name: string): Promise<Repository | undefined> {
  return selectByName(db, name.toLowerCase());
}

export function getRepository(db: Database, id: number): Promise<Repository | undefined> {
  return allRepositories(db).where("id", "=", id).executeTakeFirst();
}

export function listRepositories(db: Database): Promise<Repository[]> {
  return allRepositories(db).orderBy("id").execute();
}

/** GitHub's id follows a repository through renames. Imported history has only the name. */
export async function ensureRepository(
  db: Database,
  seen: RepositoryIdentity,
): Promise<Repository> {
  const githubId = seen.githubId ?? null;
  const byName = await findRepository(db, seen.name);
  const isSame = byName && (githubId === null || (byName.github_id ?? githubId) === githubId);
  const byId =
    githubId === null || byName?.github_id === githubId
      ? undefined
      : await allRepositories(db).where("github_id", "=", githubId).executeTakeFirst();
  const known = byId ?? (isSame ? byName : undefined);

  // The name has passed to another repository, which must not inherit the history.
  if (byName && byName !== known) {
    await updateRepository(db, byName.id, naming(`${byName.name}~${byName.id}`));
  }
  const isPrivate = seen.isPrivate ?? null;
  const values = {
    ...naming(githubId === null && known ? known.name : seen.name),
    github_id: githubId ?? known?.github_id ?? null,
    installation: seen.installation ?? known?.installation ?? null,
    // A late delivery from its public days must not reopen a repository that turned private.
    is_private:
      known?.is_private === 1 || isPrivate === null ? (known?.is_private ?? null) : flag(isPrivate),
  };
  if (!known) {
    await db
      .insertInto("repositories")
      .values(values)
      .onConflict((it) => it.doNothing())
      .execute();
    return ensureRepository(db, seen);
  }
  if (values.name_key !== known.name_key) await saveFormerName(db, known.id, known.name_key);
  const columns = Object.keys(values) as (keyof typeof values)[];
  if (columns.some((column) => values[column] !== known[column])) {
    await updateRepository(db, known.id, values);
  }
  return { ...known, ...values };
}

/** If two repositories once had a name, it leads to the later one, as on GitHub. */
export async function saveFormerName(db: Database, repository_id: number, name: string) {
  await db
    .insertInto("former_names")
    .values({ name_key: name.toLowerCase(), repository_id })
    .onConflict((conflict) => conflict.column("name_key").doUpdateSet({ repository_id }))
    .execute();
}

export async function formerNamesOf(db: Database, id: number): Promise<string[]> {
  const query = db.selectFrom("former_names").select("name_key").where("repository_id", "=", id);
  return (await query.orderBy("name_key").execute()).map(({ name_key }) => name_key);
}

export async function updateRepository(
  db: Database,
  id: number,
  values: Updateable<Tables["repositories"]>,
): Promise<void> {
  await db.updateTable("repositories").set(values).where("id", "=", id).execute();
}

/** With everything that belongs to them. `names` null means all of the installation's. */
export async function deleteRepositories(
  db: Database,
  installation: number,
  names: string[] | null,
) {
  if (names?.length === 0) return;
  await db
    .deleteFrom("repositories")
    .where("installation", "=", installation)
    .$if(names !== null, (query) =>
      query.where(
        "name_key",
        "in",
        (names ?? []).map((name) => name.toLowerCase()),
      ),
    )
    .execute();
}

function allRepositories(db: Database) {
  return db.selectFrom("repositories").selectAll();
}

function naming(name: string) {
  return { name, name_key: name.toLowerCase() };
}
