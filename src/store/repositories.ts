import type { Selectable, Updateable } from "kysely";
import { preparedRow, type Slot } from "./prepared.js";
import { flag, type Database, type Tables } from "./tables.js";

export type Repository = Selectable<Tables["repositories"]>;

export interface RepositoryIdentity {
  name: string;
  githubId?: number | null;
  installation?: number | null;
  isPrivate?: boolean | null;
}

const selectByName = preparedRow((db, nameKey: Slot<string>) =>
  allRepositories(db).where("name_key", "=", nameKey),
);

export function findRepository(db: Database, name: string): Promise<Repository | undefined> {
  return selectByName(db, name.toLowerCase());
}

export const getRepository = preparedRow((db, id: Slot<number>) =>
  allRepositories(db).where("id", "=", id),
);

export const findByGitHubId = preparedRow((db, githubId: Slot<number>) =>
  allRepositories(db).where("github_id", "=", githubId),
);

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
      : await findByGitHubId(db, githubId);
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

/** Returns the names of those that visitors could see until now. */
export async function setHiddenRecords(db: Database, names: string[], areHidden: boolean) {
  if (names.length === 0) return [];
  const changed = await db
    .updateTable("repositories")
    .set({ has_hidden_records: flag(areHidden) })
    .where(
      "name_key",
      "in",
      names.map((name) => name.toLowerCase()),
    )
    .where("has_hidden_records", "=", flag(!areHidden))
    .returning(["name", "is_private"])
    .execute();
  return changed.filter(({ is_private }) => areHidden && is_private === 0).map(({ name }) => name);
}

/**
 * Deletes repositories with everything that belongs to them. Without `only`, it deletes all of the
 * installation's. A repository that was transferred has a new name, and is found by its id.
 */
export async function deleteRepositories(
  db: Database,
  installation: number,
  only: { names: string[]; githubIds: number[] } | null,
) {
  const all = db.deleteFrom("repositories").where("installation", "=", installation);
  if (only === null) await all.execute();
  for (const name of only?.names ?? [])
    await all.where("name_key", "=", name.toLowerCase()).execute();
  for (const id of only?.githubIds ?? []) await all.where("github_id", "=", id).execute();
}

function allRepositories(db: Database) {
  return db.selectFrom("repositories").selectAll();
}

function naming(name: string) {
  return { name, name_key: name.toLowerCase() };
}
