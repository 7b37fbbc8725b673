import { renderComment } from "../comment/render-comment.js";
import { decide, type Decision } from "../decide/decide.js";
import type { Facts, Numbered } from "../decide/facts.js";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import type { RemoteRepository } from "../github/remote-repository.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { historyOf } from "../store/history.js";
import { saveJudgement } from "../store/incidents.js";
import { marksOnThread } from "../store/marks.js";
import { atomically } from "../store/open-database.js";
import { outcomesOf, saveMergeCommit } from "../store/outcomes.js";
import { reportsOf, type StoredReport } from "../store/reports.js";
import type { Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import {
  getChange,
  saveChange,
  saveComment,
  updateThread,
  type ThreadRow,
} from "../store/threads.js";
import { UNKNOWN_CHANGE, type Change } from "../verdict/change.js";
import { pointsTowards } from "../verdict/evidence.js";
import type { ReportFacts } from "../verdict/scene.js";
import { relandedBy } from "./record-outcomes.js";
import { rereadReports } from "./record-report.js";
import { configOf, configProblemsOf } from "./repository-config.js";
import type { Archive } from "./services.js";

/** Everything stored that bears on a thread. */
export async function gather(
  archive: Archive,
  repository: Repository,
  row: ThreadRow,
  shown?: StoredReport[],
): Promise<Facts> {
  const { db, catalogue, publicUrl } = archive;
  const reports = shown ?? (await currentReports(db, row));
  const { number, type, title, author, url } = row;
  const outcomes = (await outcomesOf(db, repository.id, [number])).get(number) ?? [];
  return {
    repository: repository.name,
    thread: { number, type, title, author, url, outcomes },
    change: (await getChange(db, row.id)) ?? UNKNOWN_CHANGE,
    reports,
    ...(await recall(db, repository.id, number, reports)),
    numbering: JSON.parse(row.numbering) as Numbered[],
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
) {
  const latest = new Map<string, { failure: Fingerprinted; at: number }>();
  for (const { failures, at } of reports) {
    for (const failure of failures) latest.set(failure.fingerprint, { failure, at });
  }
  const histories: Facts["histories"] = {};
  for (const [fingerprint, { failure, at }] of latest) {
    histories[fingerprint] = await historyOf(db, { repositoryId, number, at }, failure);
  }
  const workers = new Set(reports.flatMap(({ header }) => header?.worker ?? []));
  return { histories, marks: await marksOnThread(db, repositoryId, number, [...workers]) };
}

/** Decides a thread and stores the result, for later threads and for the dashboard. */
export async function settle(archive: Archive, repository: Repository, row: ThreadRow) {
  const decision = decide(await gather(archive, repository, row));
  return { decision, body: await saveDecision(archive.db, row, decision) };
}

/** Gives the comment that ought to exist, if there is any report to answer. */
export async function saveDecision(
  db: Database,
  row: ThreadRow,
  decision: Decision,
): Promise<string | null> {
  const { entries, blankReports, numbering, blame } = decision;
  const body = entries.length + blankReports.length > 0 ? renderComment(decision) : null;
  await atomically(db, async (on) => {
    await updateThread(on, row.id, {
      blame: body === null ? null : blame,
      numbering: JSON.stringify(numbering),
    });
    await saveComment(on, row.id, body);
    for (const { failure, verdict, signature } of entries) {
      await saveJudgement(on, row, {
        fingerprint: failure.fingerprint,
        blame: verdict.blame,
        isSuspected: verdict.blame !== "not-this-change" && verdict.evidence.some(pointsTowards),
        signature: signature?.signature.id ?? null,
      });
    }
  });
  return body;
}

export async function fetchChange(remote: RemoteRepository, number: number) {
  const pull = remote.thread(number);
  const details = await pull.pullDetails();
  const message = `${details?.thread.title ?? ""}\n${details?.body ?? ""}`;
  const change: Change = {
    ...(await pull.files(details?.fileCount ?? null)),
    relands: relandedBy(message, remote.name, number),
    mergedAt: details?.mergedAt ?? null,
  };
  return { change, details };
}

export async function storeChange(
  db: Database,
  row: ThreadRow,
  { change, details }: Awaited<ReturnType<typeof fetchChange>>,
) {
  await atomically(db, async (on) => {
    await saveChange(on, row.id, change);
    if (details?.mergeCommit) await saveMergeCommit(on, row, details.mergeCommit);
  });
}

async function currentReports(db: Database, row: ThreadRow): Promise<StoredReport[]> {
  const isOutdated = ({ version }: StoredReport) => version < DERIVATION_VERSION;
  const reports = await reportsOf(db, row.id);
  if (!reports.some(isOutdated)) return reports;
  await rereadReports(db, row, isOutdated);
  return reportsOf(db, row.id);
}
