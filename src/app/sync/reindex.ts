import { setImmediate as nextTurn } from "node:timers/promises";
import { DERIVATION_VERSION } from "../../decide/read-report.js";
import { outdatedThreads } from "../../store/reports.js";
import { getRepository } from "../../store/repositories.js";
import { getThread, threadsNoLongerCleared } from "../../store/threads.js";
import { RECENT } from "../../verdict/age.js";
import { requestSync } from "../request-sync.js";
import type { Archive, Services } from "../services.js";
import { postedOf } from "./posted.js";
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

/**
 * Re-indexing posts nothing, so a comment may still clear a change on grounds that no longer hold.
 * Recent ones are corrected. Nobody acts on an old one any more.
 */
export async function correctStaleClearings(services: Services): Promise<void> {
  for (const thread of await threadsNoLongerCleared(services.db)) {
    if (Date.now() - (postedOf(thread)?.writtenAt ?? 0) > RECENT) continue;
    const { installation, name } = (await getRepository(services.db, thread.repository_id)) ?? {};
    if (!installation) continue;
    const origin = { installation, delivery: null, about: name ?? null, receivedAt: Date.now() };
    await requestSync(services, origin, thread);
  }
}
