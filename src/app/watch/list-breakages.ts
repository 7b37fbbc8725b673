import { isIgnoredBuilder } from "../../config/config.js";
import { toBreakage, type Breakage, type Remedy } from "../../decide/breakage.js";
import type { Outcome } from "../../history/incident.js";
import { outcomesOfCommits } from "../../store/outcomes.js";
import { proposalsAbout } from "../../store/proposals.js";
import type { Repository } from "../../store/repositories.js";
import { recentStreaks, streaksOfBreakages, type StoredStreak } from "../../store/streaks.js";
import type { Database } from "../../store/tables.js";
import { configOf } from "../repository-config.js";

/** A fix of a commit far down the list is seldom a fix of this failure. */
const MOST_SUSPECTS_WITH_REMEDIES = 3;

type Viewed = Pick<Repository, "id" | "config_text">;

/** What is red now, newest first. With `mendedSince`, also what was mended after that time. */
export async function listBreakages(
  db: Database,
  repository: Viewed,
  mendedSince?: number,
): Promise<Breakage[]> {
  const recent = await recentStreaks(db, repository.id, mendedSince);
  const ids = [...new Set(recent.flatMap(({ breakageId }) => breakageId ?? []))];
  const streaks = [
    ...(await streaksOfBreakages(db, repository.id, ids)),
    ...recent.filter(({ breakageId }) => breakageId === null),
  ];
  return (await assemble(db, repository, streaks))
    .filter(({ mendedAt }) => mendedAt === null || mendedAt > (mendedSince ?? Infinity))
    .sort((a, b) => b.redSince - a.redSince || b.id - a.id);
}

/** Red or mended. */
export async function findBreakage(db: Database, repository: Viewed, id: number) {
  const streaks = await streaksOfBreakages(db, repository.id, [id]);
  return (await assemble(db, repository, streaks))[0] ?? null;
}

async function assemble(db: Database, repository: Viewed, streaks: StoredStreak[]) {
  const config = configOf(repository);
  const groups = new Map<number, [StoredStreak, ...StoredStreak[]]>();
  for (const streak of streaks) {
    if (isIgnoredBuilder(config, streak.opened.builder)) continue;
    const id = streak.breakageId ?? streak.id;
    groups.set(id, [...(groups.get(id) ?? []), streak] as [StoredStreak, ...StoredStreak[]]);
  }
  const breakages: Breakage[] = [];
  for (const [id, group] of groups) {
    const breakage = toBreakage(id, group);
    breakages.push({ ...breakage, remedies: await remediesOf(db, repository.id, breakage) });
  }
  return breakages;
}

async function remediesOf(db: Database, repositoryId: number, { suspects, branch }: Breakage) {
  const leaders = suspects
    .filter(({ blame }) => blame !== "not-this-change")
    .slice(0, MOST_SUSPECTS_WITH_REMEDIES);
  // By address, so that a pull request that has landed takes the place of its proposal.
  const remedies = new Map<string, Remedy>();
  const add = (claimed: Outcome["kind"], remedy: Omit<Remedy, "kind">) => {
    if (claimed === "reverted" || claimed === "fixed")
      remedies.set(remedy.url, { kind: claimed === "reverted" ? "revert" : "fix", ...remedy });
  };
  for (const leader of leaders) {
    for (const { kind, url, ...open } of await proposalsAbout(db, repositoryId, leader)) {
      if (open.branch === (branch ?? open.branch))
        add(kind, { landedAt: null, number: open.by_number, url, of: leader.sha });
    }
  }
  for (const { kind, at, byNumber, url, of } of await outcomesOfCommits(db, repositoryId, leaders))
    add(kind, { landedAt: at, number: byNumber, url, of });
  return [...remedies.values()];
}
