import { createHash } from "node:crypto";

export const RESULTS = {
  success: 0,
  warnings: 1,
  failure: 2,
  skipped: 3,
  exception: 4,
  retry: 5,
  cancelled: 6,
  running: null,
};
export type Result = keyof typeof RESULTS;

export interface CommitOptions {
  revision?: string;
  message?: string;
  files?: string[];
  branch?: string;
  author?: string;
  /** By default the master's `repository`. */
  repository?: string;
  /** In epoch seconds. */
  when?: number;
}

export interface Change extends Required<CommitOptions> {
  id: number;
}

export interface StepOptions {
  name: string;
  result?: Result;
  /** The step's stdio, which gains Buildbot's header lines. */
  log?: string;
  /** Header lines at its end, such as `command timed out`. */
  footer?: string;
  /** Text logs by name, such as `FAIL: Suite:: a.c`. */
  logs?: Record<string, string>;
}

export interface BuildOptions {
  /** By default the newest commit's. */
  revision?: string;
  /** Short for a `checkout` step that passes, and a `test` step that fails with this log. */
  log?: string;
  /** Without these or `log`, `checkout` and `test` both pass. */
  steps?: StepOptions[];
  /** By default a failure if a step failed, and else a success. */
  result?: Result;
  builder?: string;
  worker?: string;
  patched?: boolean;
  /** Somebody pressed the button of a force scheduler. */
  forced?: boolean;
  /** What the last Git step checked out, which may be another repository. */
  gotRevision?: string;
  /** In epoch seconds. Now, unless said otherwise. */
  startedAt?: number;
  finishedAt?: number;
}

export interface Log {
  id: number;
  name: string;
  /** `d` once Buildbot's janitor has deleted it. */
  type: "s" | "t" | "d";
  lines: string[];
}

export interface Build {
  /** Global, and never equal to `number`. */
  id: number;
  builderId: number;
  number: number;
  url: string;
  builder: string;
  worker: string;
  revision: string;
  patched: boolean;
  forced: boolean;
  gotRevision?: string;
  startedAt?: number;
  finishedAt?: number;
  result: Result;
  steps: { name: string; result: Result; logs: Log[] }[];
}

/** In the header of every stdio log, where a worker's environment is. */
export const WORKER_SECRET = "from-the-workers-environment";

/** The commits that a master was told of, and the builds that it ran. */
export class History {
  url = "";
  readonly changes: Change[] = [];
  builds: Build[] = [];
  /** The URL that further commits name. */
  repository = "https://git.example.invalid/project";
  /** By name. The first has the id 30. */
  readonly builders: string[] = [];
  readonly tags: Record<string, string[]> = {};
  /** The names of the builders that have left the configuration. */
  readonly retired = new Set<string>();
  /** By worker. */
  readonly admins: Record<string, string> = {};
  #lastId = 7000;

  /** Returns its revision. */
  commit(options: CommitOptions = {}): string {
    const id = this.changes.length + 1;
    const {
      revision = createHash("sha1").update(`change ${id}`).digest("hex"),
      message = `Change ${id}`,
      files = [`docs/note-${id}.md`],
      branch = "main",
      author = "author <author@example.invalid>",
      repository = this.repository,
      when = 1_700_000_000 + id,
    } = options;
    this.changes.push({ id, revision, message, files, branch, author, repository, when });
    return revision;
  }

  build(options: BuildOptions = {}): Build {
    const { builder = "linux-x86", worker = "worker-1", patched = false, log } = options;
    const revision = options.revision ?? this.changes.at(-1)?.revision ?? this.commit();
    const steps = (options.steps ?? [{ name: "checkout" }, testStep(log)]).map((step) => ({
      name: step.name,
      result: step.result ?? "success",
      logs: this.#logsOf(step),
    }));
    const hasFailed = steps.some(({ result }) => result === "failure");
    const result = options.result ?? (hasFailed ? "failure" : "success");
    if (!this.builders.includes(builder)) this.builders.push(builder);
    const builderId = 30 + this.builders.indexOf(builder);
    const number = (this.builds.findLast((other) => other.builder === builder)?.number ?? 0) + 1;
    const url = `${this.url}#/builders/${builderId}/builds/${number}`;
    const identity = { id: ++this.#lastId, builderId, number, url, builder, worker };
    const { gotRevision, forced = false, finishedAt = Math.ceil(Date.now() / 1000) } = options;
    const times = { startedAt: options.startedAt ?? finishedAt, finishedAt };
    const build = { ...identity, ...times, revision, gotRevision, patched, forced, result, steps };
    this.builds.push(build);
    return build;
  }

  #logsOf({ log = "", footer = "program finished", logs = {} }: StepOptions): Log[] {
    const header = ["run-step", " environment:", `  DEPLOY_KEY=${WORKER_SECRET}`];
    const stdio = [
      ...header.map((line) => `h${line}`),
      ...linesOf(log).map((line) => `o${line}`),
      ...linesOf(footer).map((line) => `h${line}`),
    ];
    return [
      { id: ++this.#lastId, name: "stdio", type: "s", lines: stdio },
      ...Object.entries(logs).map(([name, text]): Log => ({
        id: ++this.#lastId,
        name,
        type: "t",
        lines: linesOf(text),
      })),
    ];
  }
}

function testStep(log: string | undefined): StepOptions {
  return { name: "test", result: log === undefined ? "success" : "failure", log };
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}
