import { z } from "zod";

// What the App reads of GitHub's objects, alike in webhooks and in the REST API.

/** PostgreSQL can store neither a NUL nor half a surrogate pair. */
export const storableText = z
  .string()
  .overwrite((text) => text.replaceAll("\0", "\uFFFD").toWellFormed());

const optionalText = storableText.nullish().transform((text) => text ?? "");
const time = z
  .string()
  .nullish()
  .transform((text) => (text ? Date.parse(text) : null));
/** Null for an account that was deleted. */
const user = z.object({ login: z.string(), type: z.string().optional() }).nullish();

export const repositorySchema = z
  .object({ id: z.number().optional(), full_name: z.string(), private: z.boolean().optional() })
  .transform((it) => ({
    name: it.full_name,
    githubId: it.id ?? null,
    isPrivate: it.private ?? null,
  }));

export const commentSchema = z
  .object({
    id: z.number(),
    user,
    body: optionalText,
    html_url: optionalText,
    created_at: time,
    updated_at: time,
    performed_via_github_app: z.object({ id: z.number() }).nullish(),
  })
  .transform((it) => {
    const at = it.created_at ?? Date.now();
    return {
      id: it.id,
      author: it.user?.login ?? "ghost",
      isBot: it.user?.type === "Bot",
      appId: it.performed_via_github_app?.id ?? null,
      body: it.body,
      url: it.html_url,
      at,
      editedAt: it.updated_at ?? at,
    };
  });

/** An issue, a pull request, or a pull request as the issues API shows it. */
export const threadSchema = z
  .object({
    number: z.number(),
    title: optionalText,
    body: optionalText,
    user,
    html_url: optionalText,
    created_at: time,
    updated_at: time,
    closed_at: time,
    state_reason: z.string().nullish(),
    pull_request: z.object({ merged_at: time }).nullish(),
    base: z.object({ ref: z.string().optional(), sha: z.string().optional() }).optional(),
    head: z.object({ label: storableText.nullish(), sha: z.string().optional() }).optional(),
    merged_at: time,
    merge_commit_sha: z.string().nullish(),
    changed_files: z.number().optional(),
  })
  .transform((it) => {
    const at = it.created_at ?? Date.now();
    const mergedAt = it.merged_at ?? it.pull_request?.merged_at ?? null;
    const isDone = (it.state_reason ?? "completed") === "completed";
    return {
      thread: {
        number: it.number,
        type: (it.pull_request ?? it.base) ? ("pull" as const) : ("issue" as const),
        title: it.title,
        author: it.user?.login ?? null,
        url: it.html_url,
      },
      body: it.body,
      isByBot: it.user?.type === "Bot",
      at,
      editedAt: it.updated_at ?? at,
      completedAt: isDone ? it.closed_at : null,
      base: it.base?.ref ?? null,
      baseCommit: it.base?.sha ?? null,
      head: it.head?.sha ?? null,
      /** As `owner:branch`. */
      branch: it.head?.label ?? null,
      mergedAt,
      // Before the merge, this names a trial commit.
      mergeCommit: mergedAt === null ? null : (it.merge_commit_sha ?? null),
      fileCount: it.changed_files ?? null,
    };
  });

export type Comment = z.output<typeof commentSchema>;
export type ThreadDetails = z.output<typeof threadSchema>;

export interface PushedCommit {
  sha: string;
  message: string;
  url: string;
  at: number;
  /** Of the files that it touches, if they are known. */
  paths?: string[] | undefined;
}
