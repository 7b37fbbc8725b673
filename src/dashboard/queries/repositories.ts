import { listBreakages } from "../../app/watch/list-breakages.js";
import { prepared, type Slot } from "../../store/prepared.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { resolveScope, sumVerdicts, countVerdictsByDay } from "./period.js";
import { paged, type Paging } from "./sightings.js";

/** `anonymous` could sign in. `public` could not, as the operator has set no token. */
export type Viewer = "signed-in" | "anonymous" | "public";

/** Every query of the dashboard starts from a repository that this has let through. */
export function visibleRepositories(db: Database, viewer: Viewer) {
  return repositoriesFor(db, viewer === "signed-in");
}

function repositoriesFor(db: Database, isSignedIn: boolean) {
  const all = db.selectFrom("repositories");
  return isSignedIn ? all : all.where("is_private", "=", 0).where("has_hidden_records", "=", 0);
}

export function findVisibleRepository(db: Database, viewer: Viewer, name: string) {
  const query = visibleRepositories(db, viewer).where("name_key", "=", name.toLowerCase());
  return query.selectAll().executeTakeFirst();
}

/** Today's name of the visible repository that once had this one. */
export async function findNewName(db: Database, viewer: Viewer, formerName: string) {
  const renamed = await visibleRepositories(db, viewer)
    .innerJoin("former_names", "repository_id", "id")
    .where("former_names.name_key", "=", formerName.toLowerCase())
    .select("name")
    .executeTakeFirst();
  return renamed?.name;
}

export function describeRepository({ name, is_private, has_hidden_records }: Repository) {
  return { name, isPublic: is_private === 0 && has_hidden_records === 0 };
}

const selectPage = prepared(
  (db, { isSignedIn }: Slot<{ isSignedIn: boolean }>, limit: Slot<number>, offset: Slot<number>) =>
    repositoriesFor(db, isSignedIn).selectAll().orderBy("name_key").limit(limit).offset(offset),
);

export function listRepositories(db: Database, viewer: Viewer, paging: Paging) {
  const summarise = async (repository: Repository) => {
    const scope = await resolveScope(db, repository, { days: 30 });
    const days = await countVerdictsByDay(scope);
    const verdicts = sumVerdicts(days.map((day) => day.verdicts));
    const redNow = (await listBreakages(db, repository)).length;
    return { ...describeRepository(repository), redNow, period: scope.period, verdicts, days };
  };
  return paged(
    paging,
    (limit, offset) => selectPage(db, { isSignedIn: viewer === "signed-in" }, limit, offset),
    (rows) => Promise.all(rows.map(summarise)),
  );
}
