import { preparedRow, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

// GitHub may deliver a webhook days late. These rows keep one from storing again what an uninstall
// has deleted. They hold only GitHub's ids.

/** Stands for every repository of an installation. */
const ALL = 0;

/** `githubIds` is null if the whole installation is gone. */
export async function saveUninstall(
  db: Database,
  installation: number,
  githubIds: number[] | null,
): Promise<void> {
  if (githubIds?.length === 0) return;
  await db
    .insertInto("uninstalls")
    .values((githubIds ?? [ALL]).map((github_id) => ({ installation, github_id })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** For a repository that was added again. A deleted installation's id never returns. */
export async function forgetUninstall(db: Database, installation: number, githubId: number) {
  await db
    .deleteFrom("uninstalls")
    .where("installation", "=", installation)
    .where("github_id", "=", githubId)
    .execute();
}

const selectUninstall = preparedRow((db, installation: Slot<number>, ids: Slot<number[]>) =>
  db
    .selectFrom("uninstalls")
    .select("github_id")
    .where("installation", "=", installation)
    .where("github_id", "in", ids),
);

export async function wasUninstalled(db: Database, installation: number, githubId: number | null) {
  return (await selectUninstall(db, installation, [ALL, githubId ?? ALL])) !== undefined;
}
