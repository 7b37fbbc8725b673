import { Run, type RunOptions } from "./actions.js";
import { userJson, WEB } from "./json/user-json.js";
import type { Webhook } from "./sign-webhook.js";
import type { Comment, Commit, Installation, Role, State } from "./state.js";
import { Thread, type PullOptions, type ThreadOptions } from "./thread.js";
import { timestamp } from "./timestamp.js";
import {
  installationWebhook,
  pushWebhook,
  repoWebhook,
  threadWebhook,
} from "./webhook-payloads.js";
import { NO_ANSWER } from "./webhooks.js";

export interface RepoOptions {
  private?: boolean;
  /** Whether the App is installed on it. True unless said otherwise. */
  installed?: boolean;
  defaultBranch?: string;
  config?: string;
  roles?: Record<string, Role>;
}

export const CONFIG_PATH = ".github/buildbot-triage.yml";

/**
 * `addPull`, `addIssue` and `addCommit` set the scene in silence. Methods that return a promise act as a person
 * does: they deliver the webhook, and resolve to the App's HTTP status.
 */
export class Repo {
  readonly id: number;
  readonly defaultBranch: string;
  readonly roles: Record<string, Role>;
  readonly contents = new Map<string, string>();
  readonly threads = new Map<number, Thread>();
  readonly comments = new Map<number, Comment>();
  /** Of the default branch, oldest first. */
  readonly commits: Commit[] = [];
  /** Of all branches, parents first. */
  readonly commitsBySha = new Map<string, Commit>();
  /** Oldest first. */
  readonly runs: Run[] = [];
  readonly commitComments: { sha: string; body: string }[] = [];
  readonly #heads = new Map<string, string>();
  installation: Installation | null = null;
  private: boolean;
  archived = false;
  #lastNumber = 0;

  constructor(
    readonly state: State,
    public owner: string,
    public name: string,
    options: RepoOptions,
  ) {
    this.id = state.nextId();
    this.private = options.private ?? false;
    this.defaultBranch = options.defaultBranch ?? "main";
    this.roles = { ...options.roles };
    if (options.config !== undefined) this.contents.set(CONFIG_PATH, options.config);
    if (options.installed ?? true) this.installation = state.ensureInstallation(owner);
    this.#register();
  }

  get fullName(): string {
    return `${this.owner}/${this.name}`;
  }

  get url(): string {
    return `${WEB}/${this.fullName}`;
  }

  addPull(options: PullOptions = {}): Thread {
    const pull = this.#addThread("pull", options);
    if (options.merged ?? true) this.state.webhooks.silently(() => pull.merge(pull.createdAt));
    return pull;
  }

  addIssue(options: ThreadOptions = {}): Thread {
    return this.#addThread("issue", options);
  }

  startRun(options: RunOptions = {}): Run {
    const run = new Run(this, options);
    this.runs.push(run);
    return run;
  }

  thread(number: number): Thread {
    const thread = this.threads.get(number);
    if (!thread) throw new Error(`${this.fullName} has no thread ${number}`);
    return thread;
  }

  openIssue(options: ThreadOptions = {}): Promise<number> {
    return this.deliver(threadWebhook("opened", this.addIssue(options)));
  }

  push(commits: Partial<Commit>[], branch = this.defaultBranch): Promise<number> {
    const before = this.#heads.get(branch) ?? "0".repeat(40);
    const pushed = commits.map((commit) => this.addCommit(commit, branch));
    return this.deliver(pushWebhook(this, branch, before, pushed));
  }

  /** A new branch starts at the head of the default one. */
  addCommit(options: Partial<Commit> = {}, branch = this.defaultBranch): Commit {
    const head = this.#heads.get(branch) ?? this.#heads.get(this.defaultBranch);
    const commit = {
      sha: this.state.nextSha(),
      message: "Update files",
      author: "maintainer",
      files: [],
      parents: head === undefined ? [] : [head],
      pull: null,
      ...options,
      date: timestamp(options.date),
    };
    this.#heads.set(branch, commit.sha);
    this.commitsBySha.set(commit.sha, commit);
    if (branch === this.defaultBranch) this.commits.push(commit);
    return commit;
  }

  /** By its SHA, which may be abbreviated. */
  findCommit(ref: string): Commit | undefined {
    const whole = this.commitsBySha.get(ref);
    return whole ?? [...this.commitsBySha.values()].find(({ sha }) => sha.startsWith(ref));
  }

  /** Null removes the file. */
  pushConfig(config: string | null): Promise<number> {
    if (config === null) this.contents.delete(CONFIG_PATH);
    else this.contents.set(CONFIG_PATH, config);
    return this.push([{ files: [CONFIG_PATH] }]);
  }

  rename(name: string): Promise<number> {
    return this.#change("renamed", { name }, { repository: { name: { from: this.name } } });
  }

  /** The App follows it only if it is installed for the new owner. */
  transfer(owner: string): Promise<number> {
    const installation = this.state.installations.get(owner) ?? null;
    const changes = { owner: { from: { user: userJson(this.owner) } } };
    return this.#change("transferred", { owner, installation }, changes);
  }

  makePrivate(): Promise<number> {
    return this.#change("privatized", { private: true });
  }

  makePublic(): Promise<number> {
    return this.#change("publicized", { private: false });
  }

  archive(): Promise<number> {
    return this.#change("archived", { archived: true });
  }

  addToInstallation(): Promise<number> {
    const installation = (this.installation = this.state.ensureInstallation(this.owner));
    return this.deliver(installationWebhook("added", this.state, installation, [this]));
  }

  removeFromInstallation(): Promise<number> {
    if (!this.installation) throw new Error(`The App is not installed on ${this.fullName}`);
    const status = this.deliver(
      installationWebhook("removed", this.state, this.installation, [this]),
    );
    this.installation = null;
    return status;
  }

  async deliver(webhook: Webhook): Promise<number> {
    return this.installation ? this.state.webhooks.deliver(webhook) : NO_ANSWER;
  }

  #addThread(type: Thread["type"], options: PullOptions): Thread {
    const number = options.number ?? this.#lastNumber + 1;
    if (this.threads.has(number)) throw new Error(`${this.fullName} has a thread ${number}`);
    this.#lastNumber = Math.max(this.#lastNumber, number);
    const thread = new Thread(this, type, number, options);
    this.threads.set(number, thread);
    return thread;
  }

  #change(action: string, fields: Partial<Repo>, changes?: object): Promise<number> {
    Object.assign(this, fields);
    this.#register();
    return this.deliver(repoWebhook("repository", this, "maintainer", { action, changes }));
  }

  #register(): void {
    this.state.repos.set(this.fullName.toLowerCase(), this);
  }
}
