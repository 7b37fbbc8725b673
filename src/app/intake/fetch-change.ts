import type { RemoteRepository } from "../../github/remote-repository.js";
import { relandedBy } from "../../history/claims.js";
import { atomically } from "../../store/open-database.js";
import { saveMergeCommit } from "../../store/outcomes.js";
import type { Database } from "../../store/tables.js";
import { saveChange, type ThreadRow } from "../../store/threads.js";
import type { Change } from "../../verdict/change.js";

export async function fetchChange(remote: RemoteRepository, number: number) {
  const pull = remote.thread(number);
  const details = await pull.pullDetails();
  const message = `${details?.thread.title ?? ""}\n${details?.body ?? ""}`;
  const change: Change = {
    ...(await pull.files(details?.fileCount ?? null)),
    relands: relandedBy(message, remote.name, number),
    mergedAt: details?.mergedAt ?? null,
    ...(details?.head && details.mergedAt === null && { head: details.head }),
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
