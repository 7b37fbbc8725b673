import { sql, type Selectable } from "kysely";
import { z } from "zod";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import { storableText as text } from "../github/schemas.js";
import { DAY } from "../history/incident.js";
import type { Experiment, Revert, Run } from "../verdict/experiment.js";
import { maybe, otherBuildSchema } from "./build-schemas.js";
import { prepared, type Operand, type Slot } from "./prepared.js";
import type { Database, Tables } from "./tables.js";

// Whatever is done outside is stored here before the call, under a key that can be taken only once.

const MOST_RECALLED = 500;
const RECENT = 7 * DAY;

const stopped = z.object({ type: z.literal("stopped"), problem: text });

const ending = z.union([
  z.object({ type: z.literal("proven"), sha: text, failedUrl: text, passedUrl: text }),
  z.object({ type: z.literal("done") }),
  z.object({ type: z.literal("dry-run"), revision: maybe(text) }),
  stopped,
]);

const runOutcome = z.union([
  z.object({ state: z.literal("requested") }),
  z.object({
    state: z.literal("finished"),
    trial: otherBuildSchema.omit({ otherBuilder: true, isTrial: true }),
    fingerprintVersion: z.int(),
  }),
  z.object({ state: z.enum(["refused", "failed"]), problem: text }),
]);

const revertOutcome = z.union([
  z.object({
    type: z.literal("requested"),
    at: z.int(),
    command: maybe(text),
    laterCommits: z.int(),
  }),
  z.object({
    type: z.enum(["drafted", "already-open"]),
    number: z.int32(),
    url: text,
    laterCommits: z.int(),
  }),
  z.object({ type: z.literal("dry-run") }),
  stopped.extend({ command: maybe(text) }),
]);

const common = z.object({ key: text, fingerprint: text, requestedBy: maybe(text), at: z.int() });

/** As it is stored, and as `export` writes it. */
export const actionSchema = z.discriminatedUnion("kind", [
  common.extend({
    kind: z.enum(["rebuild", "bisect"]),
    request: z.object({
      command: maybe(text),
      build: z.object({ url: text, builder: maybe(text) }),
      byHand: maybe(text),
    }),
    outcome: maybe(ending),
  }),
  common.extend({
    /** The App starts a `build`, and a person a `manual-build`. */
    kind: z.enum(["build", "manual-build"]),
    // `after` is the number of the builder's latest build before the call.
    request: z.object({ experiment: text, revision: maybe(text), after: z.int() }),
    outcome: maybe(runOutcome),
  }),
  common.extend({
    kind: z.literal("revert"),
    fingerprint: maybe(text),
    request: z.object({ command: maybe(text), number: z.int32() }),
    outcome: maybe(revertOutcome),
  }),
]);

export type Action = z.output<typeof actionSchema>;
export type StoredAction = Action & { threadId: number };
export type ExperimentAction = Extract<StoredAction, { kind: "rebuild" | "bisect" }>;
export type BuildAction = Extract<StoredAction, { kind: "build" | "manual-build" }>;
export type RevertAction = Extract<StoredAction, { kind: "revert" }>;

/** False if the key is taken, by an earlier attempt or by another replica. */
export async function claimAction(db: Database, repositoryId: number, action: StoredAction) {
  const { key, kind, fingerprint, threadId, requestedBy, at, request } = action;
  const inserted = await db
    .insertInto("actions")
    .values({
      ...{ key, kind, fingerprint, repository_id: repositoryId, thread_id: threadId },
      requested_by: requestedBy,
      created_at: at,
      request: JSON.stringify(request),
      outcome: outcomeText(action),
    })
    .onConflict((conflict) => conflict.columns(["repository_id", "key"]).doNothing())
    .returning("key")
    .execute();
  return inserted.length > 0;
}

/** False if the outcome has changed since `action` was read, and then nothing is stored. */
export async function saveOutcome<T extends Action>(
  db: Database,
  repositoryId: number,
  action: T,
  outcome: NonNullable<T["outcome"]>,
): Promise<boolean> {
  const before = outcomeText(action);
  const { numUpdatedRows } = await db
    .updateTable("actions")
    .set({ outcome: outcomeText({ ...action, outcome }) })
    .where("repository_id", "=", repositoryId)
    .where("key", "=", action.key)
    .where("outcome", before === null ? "is" : "=", before)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** The schema puts the keys in one order, so that equal outcomes are equal texts. */
function outcomeText(action: { outcome: object | null }): string | null {
  return action.outcome && JSON.stringify(actionSchema.parse(action).outcome);
}

export async function findAction(db: Database, repositoryId: number, key: string) {
  const [action] = await read(actionsOf(db, repositoryId).where("key", "=", key));
  return action ?? null;
}

const selectRecalled = prepared(
  (db, repositoryId: Slot<number>, threadId: Slot<number>, fingerprints: Slot<string[]>) =>
    actionsOf(db, repositoryId)
      .where((it) => it.or([it("thread_id", "=", threadId), it("fingerprint", "in", fingerprints)]))
      .limit(sql.lit(MOST_RECALLED)),
);

/** The experiments on these failures, and all that was begun on this thread. */
export async function recallActions(
  db: Database,
  repositoryId: number,
  threadId: number,
  fingerprints: string[],
) {
  const rows = await selectRecalled(db, repositoryId, threadId, ["", ...fingerprints]);
  const actions = rows.map(parse).reverse();
  const reverts = actions.flatMap((action): Revert[] => {
    if (action.kind !== "revert" || action.threadId !== threadId) return [];
    const { key, requestedBy, fingerprint, outcome, request } = action;
    return [{ key, requestedBy, fingerprint, outcome, command: request.command }];
  });
  return { experiments: toExperiments(actions, threadId), reverts };
}

/** Oldest first. */
export async function buildsOfExperiment(db: Database, repositoryId: number, key: string) {
  const actions = await read(actionsOf(db, repositoryId).where("key", "like", `${key}/%`));
  return buildsOf({ key }, actions.reverse());
}

/** The ids of the threads on which an action's failure showed most recently. */
export async function threadsShowing(db: Database, repositoryId: number, action: Action) {
  const incident = db
    .selectFrom("incidents")
    .select("id")
    .where("repository_id", "=", repositoryId)
    .where("fingerprint", "=", action.fingerprint);
  const builds = db
    .selectFrom("failures")
    .innerJoin("reports", "reports.id", "failures.report_id")
    .select("reports.build_url")
    .where("incident_id", "=", incident)
    .where("failures.created_at", ">", action.at - RECENT);
  // A build that was put on a suspect's pull request is no sighting there, so go by the builds.
  const rows = await db
    .selectFrom("reports")
    .select("thread_id")
    .where("repository_id", "=", repositoryId)
    .where("build_url", "in", builds)
    .orderBy("created_at", "desc")
    .limit(MOST_RECALLED)
    .execute();
  return rows.map(({ thread_id }) => thread_id);
}

/** Whether the App has lately been asked to repeat one of these builds, and could do so itself. */
export async function wasRebuiltByApp(db: Database, repositoryId: number, urls: string[]) {
  const rebuilds = await actionsSince(db, repositoryId, "rebuild", Date.now() - RECENT);
  return rebuilds.some(
    ({ request }) => request.byHand === null && urls.includes(request.build.url),
  );
}

export async function allActions(db: Database, repositoryId: number) {
  return (await read(actionsOf(db, repositoryId))).reverse();
}

/** What people and the config asked for, newest first, without the builds that it took. */
export function listRequests(
  db: Database,
  repositoryId: number,
  most: number,
  until = Number.MAX_SAFE_INTEGER,
) {
  const query = actionsOf(db, repositoryId)
    .where("kind", "in", ["rebuild", "bisect", "revert"])
    .where("created_at", "<=", until);
  return read(query.limit(most)) as Promise<(ExperimentAction | RevertAction)[]>;
}

export function actionsSince<Kind extends Action["kind"]>(
  db: Database,
  repositoryId: number,
  kind: Kind,
  at: number,
) {
  const query = actionsOf(db, repositoryId).where("kind", "=", kind).where("created_at", ">=", at);
  return read(query) as Promise<(StoredAction & { kind: Kind })[]>;
}

export function isExperiment(action: StoredAction): action is ExperimentAction {
  return action.kind === "rebuild" || action.kind === "bisect";
}

function buildsOf({ key }: Pick<Action, "key">, actions: StoredAction[]): BuildAction[] {
  return actions.filter(
    (each): each is BuildAction => "experiment" in each.request && each.request.experiment === key,
  );
}

export function toExperiments(actions: StoredAction[], threadId: number): Experiment[] {
  return actions.filter(isExperiment).map((action) => {
    const { key, kind, requestedBy, fingerprint, request, outcome } = action;
    const runs = buildsOf(action, actions).map(toRun);
    const [refusal] = runs.flatMap((run) => (run.state === "refused" ? run.problem : []));
    return {
      ...{ key, kind, requestedBy, fingerprint, runs, ...request },
      isOwn: action.threadId === threadId,
      byHand: request.byHand ?? refusal ?? null,
      ending: outcome,
    };
  });
}

function toRun({ request: { revision }, outcome }: BuildAction): Run {
  if (outcome === null) return { revision, state: "requested" };
  if (outcome.state !== "finished") return { revision, ...outcome };
  const { trial, fingerprintVersion } = outcome;
  const isCurrent = fingerprintVersion === DERIVATION_VERSION || trial.outcome === "passed";
  return { revision, state: "finished", trial: isCurrent ? trial : { ...trial, failures: null } };
}

function actionsOf(db: Database, repositoryId: Operand<number>) {
  return db
    .selectFrom("actions")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .orderBy("created_at", "desc")
    .orderBy("key", "desc");
}

async function read(query: ReturnType<typeof actionsOf>): Promise<StoredAction[]> {
  return (await query.execute()).map(parse);
}

function parse(row: Selectable<Tables["actions"]>): StoredAction {
  return {
    threadId: row.thread_id,
    ...actionSchema.parse({
      ...row,
      requestedBy: row.requested_by,
      at: row.created_at,
      request: JSON.parse(row.request) as unknown,
      outcome: JSON.parse(row.outcome ?? "null") as unknown,
    }),
  };
}
