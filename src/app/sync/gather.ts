import { suspicionOf } from "../../decide/breakage.js";
import type { Facts } from "../../decide/facts.js";
import { DERIVATION_VERSION } from "../../decide/read-report.js";
import type { Fingerprinted } from "../../history/fingerprint.js";
import { getChecks } from "../../store/checks.js";
import { failuresToLookUp } from "../../history/fragment.js";
import { spellingsOfLink } from "../../report/message-parts.js";
import { recallActions } from "../../store/actions.js";
import { historyOf, ownHistoryOf } from "../../store/history.js";
import { marksOnThread } from "../../store/marks.js";
import { outcomesOf } from "../../store/outcomes.js";
import { isBuildKey, reportsOf, type StoredReport } from "../../store/reports.js";
import type { Repository } from "../../store/repositories.js";
import { numberingSchema } from "../../store/schemas.js";
import { breakagesSuspecting, streaksOfBreakages } from "../../store/streaks.js";
import { firstSuspectedAt } from "../../store/suspects.js";
import type { Database } from "../../store/tables.js";
import { getChange, getMergeCommit, type ThreadRow } from "../../store/threads.js";
import { UNKNOWN_CHANGE } from "../../verdict/change.js";
import type { ReportFacts } from "../../verdict/scene.js";
import { rereadReports } from "../intake/record-report.js";
import { configOf, configProblemsOf } from "../repository-config.js";
import type { Archive } from "../services.js";
import { pastSuspectsIn, reversalsAround, revertedChangesIn } from "./recall-mended.js";

interface GatherOptions {
  /** In place of all the thread's reports. */
  shown?: StoredReport[];
  /** No comment will be made of the facts, so they need no related incidents. */
  isForVerdictOnly?: boolean;
}

/** Everything stored that bears on a thread. */
export async function gather(
  archive: Archive,
  repository: Repository,
  row: ThreadRow,
  { shown, isForVerdictOnly = false }: GatherOptions = {},
): Promise<Facts> {
  const { db, catalogue, publicUrl } = archive;
  const reports = withoutEchoes(shown ?? (await currentReports(db, row)));
  const { number, type, title, author, url } = row;
  const lookUp = isForVerdictOnly ? ownHistoryOf : historyOf;
  const outcomes = (await outcomesOf(db, repository.id, [number])).get(number) ?? [];
  return {
    repository: repository.name,
    thread: { number, type, title, author, url, outcomes },
    change: (await getChange(db, row.id)) ?? UNKNOWN_CHANGE,
    // It is stored with the change, which may have been fetched after the row was read.
    mergeCommit: row.merge_commit ?? (await getMergeCommit(db, row.id)),
    reports,
    checks: reports.some(({ premerge }) => premerge) ? await getChecks(db, row.id) : null,
    ...(await recall(db, repository.id, number, reports, row.id, lookUp)),
    suspicions: isForVerdictOnly ? [] : await suspicionsOf(db, repository, row),
    numbering: numberingSchema.parse(JSON.parse(row.numbering)),
    config: configOf(repository),
    configProblems: configProblemsOf(repository),
    catalogue,
    dashboardUrl: publicUrl && `${publicUrl}/repos/${repository.name}`,
  };
}

/** What a repository remembers of these reports' failures and workers. */
export async function recall(
  db: Database,
  repositoryId: number,
  number: number | null,
  reports: ReportFacts[],
  threadId = 0,
  lookUp = historyOf,
) {
  const latest = new Map<string, { failure: Fingerprinted; report: ReportFacts }>();
  for (const report of reports) {
    for (const failure of failuresToLookUp(report))
      latest.set(failure.fingerprint, { failure, report });
  }
  const histories: Facts["histories"] = {};
  for (const [fingerprint, { failure, report }] of latest) {
    const view = { repositoryId, number, threadId, at: report.at };
    histories[fingerprint] = await lookUp(db, view, failure, report);
  }
  const workers = new Set(reports.flatMap(({ header }) => header?.worker ?? []));
  const sightings = Object.values(histories).flatMap(({ own }) => own?.sightings ?? []);
  return {
    histories,
    revertedChanges: await revertedChangesIn(db, repositoryId, sightings),
    pastSuspects: await pastSuspectsIn(db, repositoryId, sightings, number),
    reversals: await reversalsAround(db, repositoryId, sightings),
    firstSuspectedAt: number === null ? null : await firstSuspectedAt(db, repositoryId, number),
    ...(await recallActions(db, repositoryId, threadId, [...latest.keys()])),
    marks: await marksOnThread(db, repositoryId, number, [...workers]),
  };
}

/** A comment that clears a change must not hide what else it may have broken. */
async function suspicionsOf(db: Database, { id }: Repository, { number, blame }: ThreadRow) {
  if (number === null || blame === "this-change") return [];
  const suspicions = [];
  for (const breakageId of await breakagesSuspecting(db, id, number))
    suspicions.push(suspicionOf(await streaksOfBreakages(db, id, [breakageId]), number));
  return suspicions.filter((suspicion) => suspicion !== null);
}

/** Where a bot has reported a build too, the App's own report of it adds nothing. */
function withoutEchoes(reports: StoredReport[]): StoredReport[] {
  const reported = reports
    .filter(({ key, source }) => !isBuildKey(key) && source === "reporter")
    .flatMap(({ buildUrl }) => (buildUrl === null ? [] : spellingsOfLink(buildUrl)));
  return reports.filter(
    ({ key, buildUrl }) => !isBuildKey(key) || !reported.includes(buildUrl ?? ""),
  );
}

async function currentReports(db: Database, row: ThreadRow): Promise<StoredReport[]> {
  const isOutdated = ({ version }: StoredReport) => version < DERIVATION_VERSION;
  const reports = await reportsOf(db, row.id);
  if (!reports.some(isOutdated)) return reports;
  await rereadReports(db, row, isOutdated);
  return reportsOf(db, row.id);
}
