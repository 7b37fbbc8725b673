import { hasReports, type Entry } from "../../comment/triage.js";
import { decide, type Decision } from "../../decide/decide.js";
import { saveJudgements, type Judgement } from "../../store/incidents.js";
import { countReportsOn } from "../../store/reports.js";
import { atomically } from "../../store/open-database.js";
import type { Repository } from "../../store/repositories.js";
import { saveSuspects } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { getThread, isOnGitHub, updateThread, type ThreadRow } from "../../store/threads.js";
import { isSuspected } from "../../verdict/judge.js";
import { gather } from "./gather.js";
import type { Archive } from "../services.js";

/**
 * Deciding a thread reads all its reports. Beyond this many, deciding anew for each one would take
 * quadratic time, so several are taken together.
 */
export const MANY_REPORTS = 20;

/** Decides a thread and stores the result, for later threads and for the dashboard. */
export async function judgeThread(
  archive: Archive,
  repository: Repository,
  row: ThreadRow,
  { isForVerdictOnly = true } = {},
) {
  const decision = decide(await gather(archive, repository, row, { isForVerdictOnly }));
  await storeVerdict(archive.db, row, decision);
  return decision;
}

/** As `judgeThread`. For a thread on GitHub, the decision also has all that a comment needs. */
export function decideThread(archive: Archive, repository: Repository, row: ThreadRow) {
  return judgeThread(archive, repository, row, { isForVerdictOnly: !isOnGitHub(row) });
}

export async function storeVerdict(
  db: Database,
  row: ThreadRow,
  decision: Decision,
): Promise<void> {
  const { entries, numbering, blame } = decision;
  await atomically(db, async (on) => {
    await updateThread(on, row.id, {
      blame: hasReports(decision) ? blame : null,
      numbering: JSON.stringify(numbering),
      ...(row.type === "build" && { merged_at: builtCommitTime(decision) }),
    });
    if (decision.suspects.length > 0) await saveSuspects(on, row, decision.suspects);
    const isCleared = row.type === "pull" && blame === "not-this-change";
    await saveJudgements(on, row.id, new Map(entries.map(judgementOf)), isCleared);
  });
}

function judgementOf({ failure, verdict, signature }: Entry): [fingerprint: string, Judgement] {
  const { blame, isWitness } = verdict;
  const id = signature?.signature.id ?? null;
  return [
    failure.fingerprint,
    { blame, isSuspected: isSuspected(verdict), isWitness, signature: id },
  ];
}

/** The time of the built commit tells which reverts and fixes a build held. */
function builtCommitTime({ entries }: Decision): number | null {
  const course = entries[0]?.courses[0]?.course;
  return course?.commits[course.position]?.committedAt ?? null;
}

/** For an import or a backfill, which decides a thread with many reports once for each batch. */
export class DeferredThreads {
  private readonly repositories = new Map<number, Repository>();

  constructor(private readonly archive: Archive) {}

  /** Returns false if the thread is small enough to be decided at once. */
  async defer(repository: Repository, { id }: ThreadRow): Promise<boolean> {
    if ((await countReportsOn(this.archive.db, id)) <= MANY_REPORTS) return false;
    this.repositories.set(id, repository);
    return true;
  }

  async judgeAll(): Promise<void> {
    for (const [id, repository] of this.repositories) {
      const row = await getThread(this.archive.db, id);
      if (row) await judgeThread(this.archive, repository, row);
    }
  }
}
