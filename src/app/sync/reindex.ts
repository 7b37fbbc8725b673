import { setImmediate as nextTurn } from "node:timers/promises";
import { DERIVATION_VERSION } from "../../decide/read-report.js";
import { outdatedThreads } from "../../store/reports.js";
import { getRepository } from "../../store/repositories.js";
import { getThread } from "../../store/threads.js";
import type { Archive } from "../services.js";
import { judgeThread } from "./store-verdict.js";

/** Reads anew some of the reports that an older release read. True while there may be more. */
export async function reindexSome(archive: Archive): Promise<boolean> {
  const { db } = archive;
  const outdated = await outdatedThreads(db, DERIVATION_VERSION);
  for (const id of outdated) {
    const thread = await getThread(db, id);
    const repository = thread && (await getRepository(db, thread.repository_id));
    if (repository) await judgeThread(archive, repository, thread);
    await nextTurn();
  }
  return outdated.length > 0;
}
