import { sql } from "kysely";
import { configOf } from "../../app/repository-config.js";
import { isIgnoredBuilder } from "../../config/config.js";
import { isBlamed, suspectsOf } from "../../decide/breakage.js";
import { DAY } from "../../history/incident.js";
import { testKey } from "../../history/subjects.js";
import { isBuildError } from "../../log/failure.js";
import { recentStreaks, type StoredStreak } from "../../store/streaks.js";
import { bigint, type Scope } from "./period.js";
import { pageOf, type Paging } from "./sightings.js";

/** One red build that no change explains. */
export interface Flake {
  builder: string;
  builderUrl: string;
  worker: string | null;
  url: string;
  at: number;
  /** The build that passed after it. */
  passedUrl: string;
  /** Each failure of the build, with its breakage. */
  failures: { breakageId: number; summary: string; tests: string[] }[];
}

export interface FlakeRate {
  name: string;
  flakes: number;
  /** The green builds of the builders on which it flaked. */
  passes: number;
  /** Of the runs that should have passed, the share that did not. */
  rate: number;
}

export type Flaky = "test" | "builder";

/** Tests or builders, by their flakes. By rate, those that ran twice would lead. */
export async function rankFlaky(scope: Scope, what: Flaky, paging: Paging) {
  const groups = new Map<string, { name: string; flakes: Set<Flake> }>();
  for (const flake of await loadFlakes(scope)) {
    for (const name of what === "test" ? testsOf(flake) : [flake.builder]) {
      const key = what === "test" ? testKey(name) : name;
      const group = groups.get(key) ?? { name, flakes: new Set() };
      groups.set(key, group);
      group.flakes.add(flake);
    }
  }
  const passesOn = await countPasses(scope);
  const rates = [...groups.values()].map(({ name, flakes }): FlakeRate => {
    const builders = new Set([...flakes].map(({ builderUrl }) => builderUrl));
    const passes = [...builders].reduce((sum, url) => sum + (passesOn.get(url) ?? 0), 0);
    return { name, flakes: flakes.size, passes, rate: flakes.size / (flakes.size + passes) };
  });
  rates.sort((a, b) => b.flakes - a.flakes || b.rate - a.rate || a.name.localeCompare(b.name));
  return pageOf(rates, paging);
}

export async function listFlakes(
  scope: Scope,
  filter: Partial<Record<Flaky, string>>,
  paging: Paging,
) {
  const { test, builder } = filter;
  const flakes = (await loadFlakes(scope))
    .filter((flake) => !builder || flake.builder === builder)
    .filter((flake) => !test || testsOf(flake).map(testKey).includes(testKey(test)));
  return { filter, total: flakes.length, ...(await pageOf(flakes, paging)) };
}

/** Newest first. */
async function loadFlakes(scope: Scope): Promise<Flake[]> {
  const { db, repository, start, end } = scope;
  const config = configOf(repository);
  const streaks = await recentStreaks(db, repository.id, start - 1);
  const builders = new Map<number | null, number>();
  for (const { breakageId } of streaks)
    builders.set(breakageId, (builders.get(breakageId) ?? 0) + 1);
  const mended = await loadMends(scope);

  const flakes = new Map<string, Flake>();
  for (const streak of streaks) {
    const { opened, end: passed, breakageId, failure } = streak;
    const { builderUrl, worker, url } = opened;
    const at = opened.finishedAt ?? 0;
    if (!passed || breakageId === null || at < start || at > end) continue;
    if (isIgnoredBuilder(config, opened.builder)) continue;
    if (!isFlake(streak, builders.get(breakageId) === 1, mended)) continue;
    const builder = opened.builder ?? builderUrl;
    const blank = { builder, builderUrl, worker, url, at, passedUrl: passed.url, failures: [] };
    const flake: Flake = flakes.get(url) ?? blank;
    const tests = failure.workerFault ? [] : failure.tests;
    flake.failures.push({ breakageId, summary: failure.summary, tests });
    flakes.set(url, flake);
  }
  return [...flakes.values()].sort((a, b) => b.at - a.at);
}

/**
 * The failure showed in one build and was gone in the next. Unless that built the same revision or
 * the machine was at fault, nothing may suggest that one commit broke it and another mended it.
 */
function isFlake(streak: StoredStreak, isOnOneBuilder: boolean, mends: Mend[]): boolean {
  const { opened, last, end, failure, review, isReplaced } = streak;
  const isOneBuild = last.url === opened.url && (review?.first.url ?? opened.url) === opened.url;
  if (!isOneBuild || isReplaced) return false;
  if (failure.workerFault || (opened.revision !== null && opened.revision === end?.revision))
    return true;
  const isMended = ({ sha, number }: { sha: string; number: number | null }) =>
    mends.some((it) => (it.number === null ? sha.startsWith(it.sha) : it.number === number));
  const isExplained = suspectsOf(streak).some((it) => isBlamed(it) || isMended(it));
  return review !== null && isOnOneBuilder && !isBuildError(failure) && !isExplained;
}

/** A pull request or a commit that was reverted or fixed. The SHA may be cut short. */
interface Mend {
  number: number | null;
  sha: string;
}

/** A revert may land while the red build still runs, and so before the period. */
function loadMends({ db, repository, start }: Scope): Promise<Mend[]> {
  return db
    .selectFrom("outcomes")
    .select(["number", sql<string>`coalesce(commit_sha, '-')`.as("sha")])
    .where("repository_id", "=", repository.id)
    .where("kind", "in", ["reverted", "fixed"])
    .where("at", ">=", start - DAY)
    .execute();
}

async function countPasses({ db, repository, start, end }: Scope) {
  const { rows } = await sql<{ builder_url: string; passes: number }>`
    select builder_url, count(*) as passes from build_results
    where repository_id = ${repository.id} and result in ('success', 'warnings') and is_trial = 0
      and finished_at between ${bigint(start)} and ${bigint(end)}
    group by builder_url
  `.execute(db);
  return new Map(rows.map(({ builder_url, passes }) => [builder_url, passes]));
}

function testsOf({ failures }: Flake): string[] {
  return failures.flatMap(({ tests }) => tests);
}
