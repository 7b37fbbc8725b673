import { markerOf, statedBlame } from "../../comment/markers.js";
import { TRIAGE_KEY, type OwnComment, type Posted } from "../../decide/plan.js";
import { RateLimited, Refused } from "../../github/errors.js";
import type { GitHubApp } from "../../github/github-app.js";
import type { Comment } from "../../github/schemas.js";
import { updateThread } from "../../store/threads.js";
import { dryRunOf, postedOf, type DryRun } from "./posted.js";
import type { SyncContext } from "./sync-context.js";

/** How many replies and reactions a dry run remembers of one thread. */
const MOST_REMEMBERED = 30;

/** Where the executor's effects go: to GitHub, or into the record of a dry run. */
export interface Outlet {
  /** What stood on the thread when this sync began. */
  posted: Posted | null;
  savePosted(posted: Posted | null): Promise<void>;
  /** Null where there is nobody to ask, and `posted` is all there is to know. */
  listOwnComments(): Promise<OwnComment[] | null>;
  addComment(key: string, body: string): Promise<{ id: number; url: string }>;
  /** False if the comment is gone. */
  editComment(id: number, body: string): Promise<boolean>;
  deleteComment(id: number): Promise<void>;
  changeLabel(from: string | null, to: string | null): Promise<void>;
  react(commentId: number, reaction: "+1" | "confused"): Promise<void>;
}

export function gitHubOutlet({ services, row, thread, listComments }: SyncContext): Outlet {
  const { db, github } = services;
  const setPending = (key: string | null) => updateThread(db, row.id, { pending_post: key });
  return {
    posted: postedOf(row),
    async savePosted(posted) {
      await updateThread(db, row.id, { posted: posted && JSON.stringify(posted) });
    },
    listOwnComments: async () => ownCommentsIn(await listComments(), github),
    // The key stays stored unless GitHub says what it did. The next sync then knows to look for a
    // comment that appears late, even if this process is killed during the call.
    async addComment(key, body) {
      await setPending(key);
      const comment = await thread.addComment(body).catch(async (error: unknown) => {
        if (error instanceof Refused || error instanceof RateLimited) await setPending(null);
        throw error;
      });
      await setPending(null);
      return comment;
    },
    editComment: (id, body) => thread.editComment(id, body),
    deleteComment: (id) => thread.deleteComment(id),
    async changeLabel(from, to) {
      if (to !== null) await thread.addLabel(to);
      if (from !== null) await thread.removeLabel(from);
    },
    react: (commentId, reaction) => thread.react(commentId, reaction),
  };
}

/** Calls nobody, and stores what the thread would look like for the dashboard to show. */
export function dryRunOutlet({ services: { db }, row }: SyncContext): Outlet {
  let state = dryRunOf(row) ?? { posted: postedOf(row), comments: [], reactions: [] };
  const save = async (changes: Partial<DryRun>) => {
    state = { ...state, ...changes };
    await updateThread(db, row.id, { dry_run: JSON.stringify(state) });
  };
  const putComment = (key: string, body: string) => {
    const byKey = new Map(state.comments.map((comment) => [comment.key, comment]));
    const comments = [...byKey.set(key, { key, body }).values()];
    const dropped = comments.filter((it) => it.key.startsWith("reply")).slice(0, -MOST_REMEMBERED);
    return save({ comments: comments.filter((comment) => !dropped.includes(comment)) });
  };
  return {
    posted: state.posted,
    savePosted: (posted) => save({ posted }),
    listOwnComments: () => Promise.resolve(null),
    addComment: (key, body) => putComment(key, body).then(() => ({ id: 0, url: row.url })),
    editComment: (_id, body) => putComment(TRIAGE_KEY, body).then(() => true),
    deleteComment: () => save({ comments: state.comments.filter(({ key }) => key !== TRIAGE_KEY) }),
    changeLabel: () => Promise.resolve(),
    react(commentId, reaction) {
      const others = state.reactions.filter((other) => other.commentId !== commentId);
      return save({ reactions: [...others, { commentId, reaction }].slice(-MOST_REMEMBERED) });
    },
  };
}

export async function ownCommentsIn(comments: Comment[], github: GitHubApp): Promise<OwnComment[]> {
  const own: OwnComment[] = [];
  for (const comment of comments) {
    const { id, url, body } = comment;
    const key = statedBlame(body) === null ? markerOf(body) : TRIAGE_KEY;
    if (key !== null && (await github.wrote(comment))) own.push({ key, id, url, body });
  }
  return own;
}
