import { standingNeeded, type MarkCommand } from "../../commands/command.js";
import { replies } from "../../comment/replies.js";
import type { Entry } from "../../comment/triage.js";
import { GitHubHistory } from "../../github/commit-history.js";
import { nullIfNotFound } from "../../github/errors.js";
import { anchorTo, type Mark } from "../../history/mark.js";
import { maskSecrets } from "../../log/mask-secrets.js";
import { allMarks, saveMark, undoMark } from "../../store/marks.js";
import { reportsOf } from "../../store/reports.js";
import { findThread } from "../../store/threads.js";
import { canBeMarkedFlaky } from "../../verdict/proofs/marks.js";
import {
  isAnswer,
  confirmMark,
  refuseWith,
  type CommandAnswer,
  type CommandContext,
} from "./answer.js";
import { chooseFailure, entriesOf } from "./look-up.js";
import { checkPermission } from "./guards.js";

type Subject = Partial<Pick<Mark, "anchor" | "worker" | "other">>;
type Naming = Extract<MarkCommand, { other: unknown }>;

export async function mark(context: CommandContext, command: MarkCommand): Promise<CommandAnswer> {
  const { services, repository, row, comment, key } = context;
  const subject = await subjectOf(context, command, await entriesOf(context));
  if (isAnswer(subject)) return subject;
  const made: Mark = {
    key,
    kind: command.verb,
    number: row.number,
    author: comment.author,
    note: command.note && maskSecrets(command.note),
    at: comment.at,
    url: comment.url || row.url,
    ...{ anchor: null, worker: null, other: null, ...subject },
  };
  await saveMark(services.db, repository.id, made);
  return confirmMark(replies.marked(made));
}

export async function undo(context: CommandContext): Promise<CommandAnswer> {
  const { services, repository, row, key } = context;
  const marks = await allMarks(services.db, repository.id, row.number);
  const last =
    marks.find(({ undoneBy }) => undoneBy === key) ??
    marks.findLast(({ undoneBy }) => undoneBy === null);
  if (!last) return refuseWith(replies.nothingToUndo());
  // An author may take back their own admission, but not a maintainer's finding.
  const isOwn = last.author.toLowerCase() === context.comment.author.toLowerCase();
  const refused = await checkPermission(
    context,
    "undo",
    isOwn ? standingNeeded(last.kind) : "triager",
  );
  if (refused) return refused;
  await undoMark(services.db, repository.id, last.key, key);
  return confirmMark(replies.undone(last.kind));
}

async function subjectOf(
  context: CommandContext,
  command: MarkCommand,
  entries: Entry[],
): Promise<Subject | CommandAnswer> {
  const { verb, failure } = command;
  if (verb === "caused" || verb === "unrelated") {
    if (context.row.type === "issue") return refuseWith(replies.noChange());
    const hasReports = (await reportsOf(context.services.db, context.row.id)).length > 0;
    if (failure === null && hasReports) return {};
  }
  if (verb === "worker") return workerOf(entries, failure);

  const entry = chooseFailure(entries, verb, failure);
  if (isAnswer(entry)) return entry;
  const anchor = anchorTo(entry.reports[0].key, entry.failure);
  if (verb === "flaky" && !canBeMarkedFlaky(entry.failure))
    return refuseWith(replies.tooGeneric(verb));
  if (!("other" in command)) return { anchor };
  const other = await findNamed(context, command, entry);
  return isAnswer(other) ? other : { anchor, other };
}

function workerOf(entries: Entry[], number: number | null): Subject | CommandAnswer {
  const workersOf = (list: Entry[]) => [
    ...new Set(
      list.flatMap(({ reports }) => reports.flatMap(({ header }) => header?.worker ?? [])),
    ),
  ];
  const [worker, second] = workersOf(entries);
  if (worker !== undefined && second === undefined && number === null) return { worker };
  const entry = chooseFailure(entries, "worker", number);
  if (isAnswer(entry)) return entry;
  const workers = workersOf([entry]);
  return workers.length === 1
    ? { worker: workers[0] }
    : refuseWith(replies.noSingleWorker(workers));
}

async function findNamed(context: CommandContext, { verb, other }: Naming, entry: Entry) {
  const { repository, row } = context;
  const isHere =
    (other?.repository ?? repository.name).toLowerCase() === repository.name.toLowerCase();
  if (!other || !isHere) return refuseWith(replies.needsThread(verb));
  if ("sha" in other) return findFixingCommit(context, other.sha);
  if (other.number === row.number) return refuseWith(replies.needsThread(verb));
  return verb === "fixed-by"
    ? findFixingThread(context, other.number)
    : findFailureOn(context, other.number, entry);
}

async function findFixingCommit({ remote, repository }: CommandContext, sha: string) {
  const commit = await new GitHubHistory(remote.connection.client, repository.name).readCommit(sha);
  if (!commit?.url) return refuseWith(replies.noSuchCommit(sha));
  return { number: null, commit: commit.sha, url: commit.url, anchor: null };
}

async function findFixingThread({ remote }: CommandContext, number: number) {
  const fix = await remote.thread(number).details().catch(nullIfNotFound);
  if (!fix) return refuseWith(replies.noSuchThread(number));
  const landedAt = fix.thread.type === "pull" ? fix.mergedAt : fix.completedAt;
  if (landedAt === null) return refuseWith(replies.fixHasNotLanded(number));
  return { number, url: fix.thread.url, anchor: null };
}

async function findFailureOn(
  { services, repository }: CommandContext,
  number: number,
  entry: Entry,
) {
  const thread = await findThread(services.db, repository.id, number);
  const reports = thread ? await reportsOf(services.db, thread.id) : [];
  const failures = reports.flatMap(({ key, failures }) =>
    failures.map((failure) => ({ key, failure })),
  );
  const distinct = [...new Map(failures.map((each) => [each.failure.fingerprint, each])).values()];
  const alike =
    distinct.length > 1
      ? distinct.filter(({ failure }) => failure.kind === entry.failure.kind)
      : distinct;
  const [match, second] = alike;
  if (!thread || distinct.length === 0) return refuseWith(replies.noFailureThere(number));
  if (!match || second) return refuseWith(replies.severalFailuresThere(number));
  return { number, url: thread.url, anchor: anchorTo(match.key, match.failure) };
}
