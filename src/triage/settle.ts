import { renderComment } from "../comment/render-comment.js";
import { decide, type Decision } from "../decide/decide.js";
import { saveJudgement } from "../store/incidents.js";
import { atomically } from "../store/open-database.js";
import type { Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import { saveComment, updateThread, type ThreadRow } from "../store/threads.js";
import { pointsTowards } from "../verdict/evidence.js";
import { gather } from "./gather.js";
import type { Archive } from "./services.js";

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
