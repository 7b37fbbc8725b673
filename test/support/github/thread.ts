import { appIdentity } from "./app-identity.js";
import type { Repo } from "./repo.js";
import type { ChangedFile, Comment } from "./state.js";
import { timestamp } from "./timestamp.js";
import { commentWebhook, threadWebhook } from "./webhook-payloads.js";

export interface ThreadOptions {
  number?: number;
  title?: string;
  body?: string;
  author?: string;
  createdAt?: string;
}

export interface PullOptions extends ThreadOptions {
  files?: (string | ChangedFile)[];
  /** True unless said otherwise, since LLVM's bots build a change after its merge. */
  merged?: boolean;
  mergeCommit?: string;
  base?: string;
  /** The owner of the fork that holds its branch. */
  fork?: string;
  branch?: string;
  head?: string;
}

/** A pull request or an issue. Methods that return a promise deliver a webhook, as in `Repo`. */
export class Thread {
  readonly id: number;
  readonly author: string;
  files: ChangedFile[];
  readonly mergeCommit: string;
  readonly base: string;
  readonly fork: string | null;
  readonly branch: string;
  head: string;
  /** The head of the default branch when it was last pushed to. */
  baseCommit: string;
  readonly createdAt: string;
  readonly labels = new Set<string>();
  comments: Comment[] = [];
  title: string;
  body: string;
  updatedAt: string;
  closedAt: string | null = null;
  mergedAt: string | null = null;
  /** Withholds `merge_commit_sha`, as newer versions of the API do. */
  hidesMergeCommit = false;
  stateReason: "completed" | "not_planned" | "reopened" | null = null;
  locked = false;
  deleted = false;

  constructor(
    readonly repo: Repo,
    readonly type: "pull" | "issue",
    readonly number: number,
    options: PullOptions,
  ) {
    this.id = repo.state.nextId();
    this.title = options.title ?? `Thread ${number}`;
    this.body = options.body ?? "";
    this.author = options.author ?? `author-${number}`;
    this.files = (options.files ?? []).map(toChangedFile);
    this.mergeCommit = options.mergeCommit ?? repo.state.nextSha();
    this.base = options.base ?? repo.defaultBranch;
    this.fork = options.fork ?? null;
    this.branch = options.branch ?? `change-${number}`;
    this.head =
      options.head ?? (options.merged === false ? repo.state.nextSha() : this.mergeCommit);
    this.baseCommit = repo.commits.at(-1)?.sha ?? this.mergeCommit;
    this.createdAt = this.updatedAt = timestamp(options.createdAt);
  }

  get url(): string {
    return `${this.repo.url}/${this.type === "pull" ? "pull" : "issues"}/${this.number}`;
  }

  get appComments(): Comment[] {
    return this.comments.filter(({ author }) => author === appIdentity.login);
  }

  get lastComment(): Comment {
    const comment = this.comments.at(-1);
    if (!comment) throw new Error(`${this.url} has no comment`);
    return comment;
  }

  addComment(author: string, body: string, createdAt?: string): Comment {
    const time = timestamp(createdAt);
    const times = { createdAt: time, updatedAt: time };
    const id = this.repo.state.nextId();
    const comment = { id, number: this.number, author, body, ...times, reactions: [] };
    this.comments.push(comment);
    this.repo.comments.set(id, comment);
    if (time > this.updatedAt) this.updatedAt = time;
    return comment;
  }

  comment(author: string, body: string, createdAt?: string): Promise<number> {
    const comment = this.addComment(author, body, createdAt);
    return this.repo.deliver(commentWebhook("created", this, comment));
  }

  editComment(comment: Comment, body: string, sender?: string): Promise<number> {
    const changes = { body: { from: comment.body } };
    Object.assign(comment, { body, updatedAt: timestamp() });
    return this.repo.deliver(commentWebhook("edited", this, comment, { sender, changes }));
  }

  deleteComment(comment: Comment, sender = "maintainer"): Promise<number> {
    this.comments = this.comments.filter((other) => other !== comment);
    this.repo.comments.delete(comment.id);
    return this.repo.deliver(commentWebhook("deleted", this, comment, { sender }));
  }

  /** Gives a pull request a new head. `files` are those of the whole change. */
  push(files: PullOptions["files"] = this.files, at?: string): Promise<number> {
    return this.#change("synchronize", {
      files: files.map(toChangedFile),
      head: this.repo.state.nextSha(),
      baseCommit: this.repo.commits.at(-1)?.sha ?? this.baseCommit,
      updatedAt: timestamp(at),
    });
  }

  /** Squashes it: `pull_request` and `push`, in no fixed order. Resolves to the first status that is not 2xx. */
  async merge(at?: string): Promise<number> {
    this.mergedAt = this.closedAt = this.updatedAt = timestamp(at);
    const commit = {
      sha: this.mergeCommit,
      message: `${this.title} (#${this.number})\n\n${this.body}`.trim(),
      author: this.author,
      files: this.files,
      pull: this.number,
      date: this.mergedAt,
    };
    const [closed, pushed] = await Promise.all([
      this.repo.deliver(threadWebhook("closed", this)),
      this.repo.push([commit], this.base),
    ]);
    return closed >= 200 && closed < 300 ? pushed : closed;
  }

  edit(text: { title?: string; body?: string }): Promise<number> {
    const changes = {
      ...(text.title !== undefined && { title: { from: this.title } }),
      ...(text.body !== undefined && { body: { from: this.body } }),
    };
    return this.#change("edited", text, changes);
  }

  close(stateReason: "completed" | "not_planned" = "completed", at?: string): Promise<number> {
    const closedAt = timestamp(at);
    return this.#change("closed", { closedAt, updatedAt: closedAt, stateReason });
  }

  reopen(): Promise<number> {
    return this.#change("reopened", { closedAt: null, stateReason: "reopened" });
  }

  delete(): Promise<number> {
    for (const { id } of this.comments) this.repo.comments.delete(id);
    return this.#change("deleted", { deleted: true });
  }

  #change(action: string, fields: Partial<Thread>, changes?: object): Promise<number> {
    Object.assign(this, { updatedAt: timestamp() }, fields);
    return this.repo.deliver(threadWebhook(action, this, changes));
  }
}

function toChangedFile(file: string | ChangedFile): ChangedFile {
  return typeof file === "string" ? { path: file } : file;
}
