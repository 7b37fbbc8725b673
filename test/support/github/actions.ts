import { runJson } from "./json/actions-json.js";
import { idOf } from "./json/user-json.js";
import type { Repo } from "./repo.js";
import type { Thread } from "./thread.js";
import { timestamp } from "./timestamp.js";
import { repoWebhook } from "./webhook-payloads.js";

export type Conclusion =
  "success" | "failure" | "cancelled" | "skipped" | "timed_out" | "startup_failure";

export interface JobOptions {
  name?: string;
  /** What its failed step printed. A job with neither this nor a conclusion passes. */
  output?: string;
  conclusion?: Conclusion;
  /** One of `STEPS`, by default `Test`. */
  failedStep?: string;
  /** In place of the log that a runner would write around `output`, or the status that asking gets. */
  log?: string | 404 | 410 | 500;
  /** The name of a self-hosted runner. */
  runner?: string;
}

export interface RunOptions {
  workflow?: string;
  /** The run is of this pull request's head. Otherwise it is of the default branch. */
  pull?: Thread;
  event?: string;
  sha?: string;
  /** The commit that a pull request is merged into for the run. By default the branch's head. */
  base?: string;
  createdAt?: string;
}

export interface Job extends Required<Omit<JobOptions, "output" | "runner">> {
  id: number;
  run: Run;
  attempt: number;
  runner: string | null;
  startedAt: string;
  completedAt: string;
}

export const STEPS = ["Set up job", "Run actions/checkout@v4", "Build", "Test"];

/** A run of a workflow. It is running until `finish`. */
export class Run {
  readonly id: number;
  readonly number: number;
  readonly workflow: { id: number; name: string; path: string };
  readonly pull: Thread | null;
  readonly event: string;
  readonly sha: string;
  readonly base: string;
  readonly createdAt: string;
  updatedAt: string;
  attempt = 1;
  conclusion: Conclusion | null = null;
  /** Of all attempts. */
  readonly jobs: Job[] = [];

  constructor(
    readonly repo: Repo,
    { workflow: name = "CI", pull, ...options }: RunOptions,
  ) {
    const path = `.github/workflows/${name.toLowerCase().replace(/\W+/g, "-")}.yml`;
    this.id = repo.state.nextId();
    this.workflow = { id: idOf(path), name, path };
    this.number = repo.runs.filter(({ workflow }) => workflow.name === name).length + 1;
    this.pull = pull ?? null;
    this.event = options.event ?? (pull ? "pull_request" : "push");
    this.base = options.base ?? (repo.commits.at(-1) ?? repo.addCommit()).sha;
    this.sha = options.sha ?? pull?.head ?? this.base;
    this.createdAt = this.updatedAt = timestamp(options.createdAt);
  }

  get url(): string {
    return `${this.repo.url}/actions/runs/${this.id}`;
  }

  get branch(): string {
    return this.pull?.branch ?? this.repo.defaultBranch;
  }

  /** Ends the attempt and delivers `workflow_run`. The conclusion follows from the jobs by default. */
  finish(
    jobs: JobOptions[] = [{}],
    { conclusion, at }: { conclusion?: Conclusion; at?: string } = {},
  ): Promise<number> {
    const startedAt = this.updatedAt;
    this.updatedAt = timestamp(at ?? Math.max(Date.now(), Date.parse(startedAt)));
    const ran = jobs.map((job) => this.#toJob(job, startedAt));
    // An attempt also lists the jobs that were not run again, under new ids.
    const copies = this.jobs
      .filter((job) => job.attempt === this.attempt - 1 && !ran.some((it) => it.name === job.name))
      .map((job) => ({ ...job, id: this.repo.state.nextId(), attempt: this.attempt }));
    this.jobs.push(...ran, ...copies);
    const hasFailed = [...ran, ...copies].some((job) => /failure|timed_out/.test(job.conclusion));
    this.conclusion = conclusion ?? (hasFailed ? "failure" : "success");
    const fields = { action: "completed", workflow_run: runJson(this) };
    return this.repo.deliver(repoWebhook("workflow_run", this.repo, "maintainer", fields));
  }

  /** Begins the next attempt. */
  rerun(): this {
    this.attempt++;
    this.conclusion = null;
    this.updatedAt = timestamp(Date.parse(this.updatedAt) + 1000);
    return this;
  }

  #toJob(options: JobOptions, startedAt: string): Job {
    const { name = "build", output, failedStep = "Test", runner = null } = options;
    const { conclusion = (output ?? options.log) === undefined ? "success" : "failure" } = options;
    const log = options.log ?? runnerLog(output ?? "", this.#checkedOut());
    const ids = { id: this.repo.state.nextId(), run: this, attempt: this.attempt };
    const times = { startedAt, completedAt: this.updatedAt };
    return { ...ids, ...times, name, conclusion, failedStep, runner, log };
  }

  #checkedOut(): string {
    if (this.event !== "pull_request") return `${this.sha.slice(0, 7)} Update files`;
    return `${this.repo.state.nextSha().slice(0, 7)} Merge ${this.sha} into ${this.base}`;
  }
}

/** A job's log as the runner writes it, around the output of one failed step. */
export function runnerLog(output: string, checkedOut = "0a1b2c3 Update files"): string {
  const lines = [
    "Current runner version: '2.328.0'",
    "##[group]Run actions/checkout@v4",
    "with:",
    "  token: ***",
    "##[endgroup]",
    "##[group]Checking out the ref",
    `HEAD is now at ${checkedOut}`,
    "##[endgroup]",
    "##[group]Run ninja check || echo 'error: the checks failed'",
    "\x1b[36;1mninja check || echo 'error: the checks failed'\x1b[0m",
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...output.split("\n"),
    "##[error]Process completed with exit code 1.",
    "Post job cleanup.",
    "[command]/usr/bin/git config --local --unset-all http.extraheader",
    "error: could not lock config file .git/config",
    "Cleaning up orphan processes",
  ];
  return `\uFEFF${lines.map((line) => `2026-01-05T10:00:00.1234567Z ${line}\n`).join("")}`;
}
