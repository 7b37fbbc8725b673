import { findLandings, landingsSince } from "../../store/landings.js";
import type { Repository } from "../../store/repositories.js";
import { findBuildsSuspecting } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { findThread, getChange } from "../../store/threads.js";
import { DAY } from "../../history/incident.js";
import type { BuildResult } from "../../verdict/build.js";
import { titleOf } from "../../verdict/timeline.js";
import { breakagesOfBuilds } from "./breakages.js";

/** A builder that has not built a commit within this time is not building its branch. */
const WINDOW = 7 * DAY;
const MOST_BUILDS = 20_000;

export type PullBuilds = NonNullable<Awaited<ReturnType<typeof findPullBuilds>>>;

interface Run {
  number: number;
  url: string;
  result: BuildResult;
  finishedAt: number;
}

/** How each builder fared once it had a pull request. Null if none of its commits is known. */
export async function findPullBuilds(db: Database, repository: Repository, number: number) {
  const landed = await findLanding(db, repository.id, number);
  if (!landed) return null;
  const { title, hasThread, shas, at } = landed;
  const holding = await descendantsOf(db, repository.id, shas, at - DAY);
  const runs = await db
    .selectFrom("build_results")
    .select(["builder", "builder_url", "revision"])
    .select(["number", "url", "result", "finished_at as finishedAt"])
    .where("repository_id", "=", repository.id)
    .where("is_trial", "=", 0)
    .where("result", "in", ["success", "warnings", "failure", "exception"])
    .where((it) => it.between("finished_at", at - DAY, at + WINDOW))
    .orderBy("finished_at")
    .limit(MOST_BUILDS)
    .execute();

  const byBuilder = new Map<string, { name: string; before: Run | null; builds: Run[] }>();
  for (const { builder, builder_url, revision, ...run } of runs.sort(
    (a, b) => a.number - b.number,
  )) {
    const own = byBuilder.get(builder_url) ?? {
      name: builder ?? builder_url,
      before: null,
      builds: [],
    };
    byBuilder.set(builder_url, own);
    if (revision !== null && holding.has(revision)) own.builds.push(run);
    else if (own.builds.length === 0) own.before = run;
  }
  const builders = [...byBuilder.values()].sort((a, b) => a.name.localeCompare(b.name));
  const suspecting = await findBuildsSuspecting(db, repository.id, number);
  return {
    number,
    title,
    hasThread,
    builders: builders.filter(({ builds }) => builds.length > 0),
    /** These ran builds at the time, but none that is known to hold it. */
    otherBuilders: builders.filter(({ builds }) => builds.length === 0).map(({ name }) => name),
    breakages: await breakagesOfBuilds(
      db,
      repository,
      suspecting.map(({ id }) => id),
    ),
  };
}

/** Whether the pull request has landed, in a repository of which builds are known. */
export async function hasBuilds(db: Database, repositoryId: number, number: number) {
  const query = db
    .selectFrom("build_results")
    .select("url")
    .where("repository_id", "=", repositoryId);
  const build = await query.limit(1).executeTakeFirst();
  return build !== undefined && (await findLanding(db, repositoryId, number)) !== null;
}

/** The App may know of the merge from a push, from a build's range, or from the thread. */
async function findLanding(db: Database, repositoryId: number, number: number) {
  const thread = await findThread(db, repositoryId, number);
  const mergedAt = thread && (await getChange(db, thread.id))?.mergedAt;
  const ranged = await db
    .selectFrom("commits")
    .select(["sha", "committed_at as at", "message"])
    .where("repository_id", "=", repositoryId)
    .where("number", "=", number)
    .execute();
  const known = [
    ...(await findLandings(db, repositoryId, number)),
    ...ranged,
    ...(thread?.merge_commit ? [{ sha: thread.merge_commit, at: mergedAt }] : []),
  ];
  const times = known.flatMap(({ at }) => at ?? []);
  if (times.length === 0) return null;
  const title = thread?.title ?? (ranged[0] ? titleOf(ranged[0]) : null);
  return {
    title,
    hasThread: Boolean(thread),
    shas: known.map(({ sha }) => sha),
    at: Math.min(...times),
  };
}

/** With the commits themselves. A revision whose ancestry is unknown is left out, never guessed. */
async function descendantsOf(db: Database, repositoryId: number, shas: string[], since: number) {
  const ranged = await db
    .selectFrom("commits")
    .select(["sha", "parent as previous"])
    .where("repository_id", "=", repositoryId)
    .where((it) => it.between("committed_at", since, since + DAY + WINDOW))
    .execute();
  const following = new Map<string | null, string[]>();
  for (const { sha, previous } of [...ranged, ...(await landingsSince(db, repositoryId, since))]) {
    following.set(previous, [...(following.get(previous) ?? []), sha]);
  }
  const found = new Set(shas);
  // A set's iterator also visits what is added meanwhile.
  for (const sha of found) for (const next of following.get(sha) ?? []) found.add(next);
  return found;
}
