import type { Context } from "probot";
import { z } from "zod";
import { CONFIG_PATH } from "../config/config.js";
import { runSchema, type WorkflowRun } from "./remote-actions.js";
import {
  commentSchema,
  repositorySchema,
  storableText,
  threadSchema,
  type Comment,
  type PushedCommit,
  type ThreadDetails,
} from "./schemas.js";

type RepositoryName = z.output<typeof repositorySchema>;

export type CommentEvent = {
  type: "comment";
  action: string;
  thread: ThreadDetails["thread"];
  comment: Comment;
  previousBody: string | null;
};

export type RunEvent = { type: "run"; run: WorkflowRun; defaultBranch: string };

export type RepositoryEvent = { repository: RepositoryName } & (
  | CommentEvent
  | { type: "issue"; action: string; details: ThreadDetails }
  | { type: "merge"; details: ThreadDetails }
  | { type: "new-head"; details: ThreadDetails }
  | { type: "proposal"; details: ThreadDetails }
  | { type: "branch-deleted"; branch: string }
  | RunEvent
  | { type: "retitle"; thread: ThreadDetails["thread"] }
  | { type: "push"; before?: string; commits: PushedCommit[]; mayChangeConfig: boolean }
  | { type: "repository"; action: string }
  | { type: "install" }
);

/** A webhook, cut down to what the App acts on. */
export type Event =
  | RepositoryEvent
  /** `repositories` is null if the whole installation is gone. */
  | { type: "uninstall"; repositories: string[] | null; githubIds?: number[] };

/** Reads a webhook's payload, and throws if a field that the App needs is missing. */
export type PayloadReader = (payload: unknown) => Event[];

/** The part of Probot's `Context` that the App uses. */
export interface Webhook {
  id: string;
  payload: unknown;
}

/** Resolves to true if the webhook was stored as a job. */
export type WebhookHandler = (webhook: Webhook) => Promise<boolean>;
export type HandlerFactory = (reader: PayloadReader) => WebhookHandler;

/** The part of `Probot` that the App registers its handlers with. */
export interface WebhookSource {
  on: (name: Context["name"], handler: WebhookHandler) => unknown;
}

const action = z.string();
const repository = repositorySchema;
const repositories = z.array(repository).default([]);
const defaultBranch = z.object({ repository: z.object({ default_branch: z.string().optional() }) });
const paths = z.array(z.string()).default([]);
const titleChange = z.object({ title: z.object({}).optional() }).optional();
const pushedCommit = z.object({
  id: z.string(),
  message: storableText,
  url: z.string().default(""),
  timestamp: z.string().optional(),
  added: paths,
  modified: paths,
  removed: paths,
});

const ISSUE_ACTIONS = ["opened", "edited", "closed", "reopened", "deleted", "transferred"];
/** These may change what a pull request proposes, or whether it is open. */
const PROPOSAL_ACTIONS = ["opened", "edited", "closed", "reopened"];
/** GitHub lists no more of a push's commits. */
const MOST_PUSHED_COMMITS = 2048;

export const comment = reader(
  z.object({
    action,
    repository,
    issue: threadSchema,
    comment: commentSchema,
    changes: z.object({ body: z.object({ from: z.string() }).optional() }).optional(),
  }),
  ({ issue, comment, changes, ...rest }) => [
    {
      type: "comment",
      thread: issue.thread,
      comment: asOf(rest.action, comment),
      previousBody: changes?.body?.from ?? null,
      ...rest,
    },
  ],
);

export const issue = reader(
  z.object({ action, repository, issue: threadSchema }),
  ({ issue, ...rest }) =>
    ISSUE_ACTIONS.includes(rest.action)
      ? [{ type: "issue", details: asOf(rest.action, issue), ...rest }]
      : [],
);

export const pullRequest = reader(
  z.object({ action, repository, pull_request: threadSchema, changes: titleChange }),
  ({ action, repository, pull_request: details, changes }, payload) => {
    const events: Event[] = [];
    if (changes?.title) events.push({ type: "retitle", repository, thread: details.thread });
    if (action === "synchronize") events.push({ type: "new-head", repository, details });
    const { base, mergedAt } = details;
    // A backport's revert says nothing about the branch that the bots build.
    const isOnMain = base === null || base === (branchOf(payload) ?? base);
    if (action === "closed" && mergedAt !== null && isOnMain)
      events.push({ type: "merge", repository, details });
    if (PROPOSAL_ACTIONS.includes(action)) events.push({ type: "proposal", repository, details });
    return events;
  },
);

export const workflowRun = reader(
  z.object({ action, repository, workflow_run: runSchema }),
  ({ action, repository, workflow_run: run }, payload) =>
    action === "completed"
      ? [{ type: "run", repository, run, defaultBranch: branchOf(payload) ?? "main" }]
      : [],
);

export const push = reader(
  z.object({
    repository,
    ref: z.string(),
    before: z.string().optional(),
    forced: z.boolean().optional(),
    deleted: z.boolean().optional(),
    commits: z.array(pushedCommit).default([]),
  }),
  ({ ref, before, forced, deleted, commits, ...rest }, payload) => {
    if (deleted && ref.startsWith("refs/heads/"))
      return [{ type: "branch-deleted", branch: ref.slice("refs/heads/".length), ...rest }];
    if (ref !== `refs/heads/${branchOf(payload) ?? "main"}`) return [];
    const pushed = commits.map(({ id, message, url, timestamp, added, modified, removed }) => ({
      sha: id,
      message,
      url,
      at: timestamp ? Date.parse(timestamp) : Date.now(),
      paths: [...added, ...modified, ...removed],
    }));
    const files = pushed.flatMap(({ paths }) => paths);
    const isUnsure = forced === true || files.length === 0 || commits.length >= MOST_PUSHED_COMMITS;
    return [
      {
        type: "push",
        before: forced ? undefined : before,
        commits: pushed,
        mayChangeConfig: isUnsure || files.includes(CONFIG_PATH),
        ...rest,
      },
    ];
  },
);

export const repositoryChange = reader(z.object({ action, repository }), (it) => [
  { type: "repository", ...it },
]);

export const installation = reader(z.object({ action, repositories }), (it) => {
  if (it.action === "deleted") return [{ type: "uninstall", repositories: null }];
  return it.action === "created" ? it.repositories.map(installed) : [];
});

export const installationRepositories = reader(
  z.object({ repositories_added: repositories, repositories_removed: repositories }),
  ({ repositories_added: added, repositories_removed: removed }) => [
    ...added.map(installed),
    ...(removed.length > 0 ? [uninstalled(removed)] : []),
  ],
);

function reader<T>(
  schema: z.ZodType<T>,
  toEvents: (parsed: T, payload: unknown) => Event[],
): PayloadReader {
  return (payload) => toEvents(schema.parse(payload), payload);
}

/** GitHub's times are whole seconds, and an edit outranks the original of the same second. */
function asOf<T extends { editedAt: number }>(action: string, text: T): T {
  return action === "edited" ? { ...text, editedAt: text.editedAt + 1 } : text;
}

function branchOf(payload: unknown): string | undefined {
  return defaultBranch.parse(payload).repository.default_branch;
}

function installed(repository: RepositoryName): Event {
  return { type: "install", repository };
}

function uninstalled(removed: RepositoryName[]): Event {
  return {
    type: "uninstall",
    repositories: removed.map(({ name }) => name),
    githubIds: removed.flatMap(({ githubId }) => githubId ?? []),
  };
}
