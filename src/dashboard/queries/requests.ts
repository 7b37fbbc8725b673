import { buildsOfExperiment, isExperiment, listRequests } from "../../store/actions.js";
import type { Database } from "../../store/tables.js";
import { getThread } from "../../store/threads.js";
import { describeThread, paged, pinned, type Paging } from "./sightings.js";

type StoredRequest = Awaited<ReturnType<typeof listRequests>>[number];

export type ShownRequest = NonNullable<Awaited<ReturnType<typeof describeRequest>>>;

/** Who asked for which rebuild, bisection or revert, newest first. */
export async function listShownRequests(db: Database, repositoryId: number, paging: Paging) {
  const until = paging.asOf?.getTime();
  const fetch = async (limit: number, offset: number) =>
    (await listRequests(db, repositoryId, offset + limit, until)).slice(offset);
  const list = await paged(paging, fetch, async (rows) => {
    const requests = await Promise.all(rows.map((row) => describeRequest(db, repositoryId, row)));
    return requests.filter((request) => request !== null);
  });
  return pinned(list);
}

async function describeRequest(db: Database, repositoryId: number, action: StoredRequest) {
  const { key, kind, requestedBy, at, threadId, outcome } = action;
  const thread = await getThread(db, threadId);
  if (!thread) return null;
  const experiment = isExperiment(action) ? action.request : null;
  const runs = experiment ? await buildsOfExperiment(db, repositoryId, key) : [];
  return {
    kind,
    /** Null when the config asked for it. */
    requestedBy,
    at: new Date(at),
    thread: describeThread(thread),
    /** The failed build that a rebuild or a bisection is about. */
    build: experiment?.build ?? null,
    /** How many builds the App asked the master for. */
    buildsStarted: runs.filter((run) => run.kind === "build" && run.outcome?.state !== "refused")
      .length,
    /** A person has to start the builds. */
    isByHand: Boolean(experiment?.byHand) || runs.some((run) => run.outcome?.state === "refused"),
    outcome,
  };
}
