import { createHash } from "node:crypto";
import { defaultRegistration } from "./app-identity.js";
import { LogHost } from "./log-host.js";
import { Quotas } from "./quotas.js";
import type { Repo } from "./repo.js";
import { Webhooks } from "./webhooks.js";

export type Role = "read" | "triage" | "write" | "maintain" | "admin";

export interface Installation {
  id: number;
  owner: string;
}

export interface ChangedFile {
  path: string;
  /** GitHub leaves it out for a large or binary file. */
  patch?: string;
  status?: "added" | "removed" | "modified" | "renamed";
  previousPath?: string;
}

export interface Commit {
  sha: string;
  message: string;
  author: string;
  files: (string | ChangedFile)[];
  date: string;
  /** By default the head of the branch to which it is pushed. */
  parents: string[];
  /** The number of the pull request that brought it. */
  pull: number | null;
}

export interface Comment {
  id: number;
  /** Of its thread. */
  number: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  reactions: { id: number; author: string; content: string }[];
}

/** All that the stand-in knows, shared by its routes and by the objects that tests hold. */
export class State {
  readonly registration = defaultRegistration();
  readonly webhooks: Webhooks;
  readonly quotas = new Quotas();
  readonly logHost = new LogHost();
  /** By lower-case full name, former names included. */
  readonly repos = new Map<string, Repo>();
  /** By owner. */
  readonly installations = new Map<string, Installation>();
  readonly tokens = new Map<string, Installation | { login: string }>();
  #lastId = 1000;

  constructor(readonly record: boolean) {
    this.webhooks = new Webhooks(record);
  }

  nextId(): number {
    return ++this.#lastId;
  }

  nextSha(): string {
    return createHash("sha1").update(String(this.nextId())).digest("hex");
  }

  reposOf(owner: string): Repo[] {
    return [...new Set(this.repos.values())].filter((repo) => repo.owner === owner);
  }

  ensureInstallation(owner: string): Installation {
    const installation = this.installations.get(owner) ?? { id: this.nextId(), owner };
    this.installations.set(owner, installation);
    return installation;
  }

  isLive(installation: Installation): boolean {
    return this.installations.get(installation.owner) === installation;
  }
}
