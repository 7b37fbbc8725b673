import type { Builder, Worker } from "./builders.js";
import type { Project } from "./project.js";
import type { Symptom } from "./symptoms.js";

export const REPOSITORY = "llvm/llvm-project";
export const GITHUB_URL = "https://github.invalid";
export const MASTER_URL = "https://buildbot.invalid/";

export interface WorldOptions {
  seed: number;
  days: number;
  /** Work goes on for this many days after the last judged commit, so that its story has an end too. */
  daysAfter: number;
  commitsPerDay: number;
  builders: number;
  /**
   * `llvm-ci` reports single changes only. `stock` also reports a batch, on its newest commit.
   * With `actions` no bot comments, and a workflow checks each commit and each open pull request.
   */
  reporter: "llvm-ci" | "stock" | "actions";
}

/** A project's whole history, with the truth about every failure. It does not depend on the App. */
export interface World {
  options: WorldOptions;
  start: number;
  end: number;
  /** Only the changes that land before this time are reported and judged. */
  judgedUntil: number;
  project: Project;
  builders: Builder[];
  /** The main branch, oldest first. */
  commits: Commit[];
  faults: Fault[];
  /** In the order in which they started. */
  builds: Build[];
  /** What the reporter and maintainers write on pull requests, oldest first. */
  comments: Comment[];
  /** Of GitHub Actions, oldest first. */
  runs: WorkflowRun[];
  /** When the master does not answer. */
  outages: Period[];
}

export interface Period {
  from: number;
  until: number;
}

export interface Edit {
  path: string;
  status: "added" | "modified" | "removed";
  patch: string;
}

export interface Change {
  title: string;
  description: string;
  edits: Edit[];
}

export interface Commit extends Change {
  /** Its place in `World.commits`. */
  index: number;
  sha: string;
  at: number;
  author: string;
  /** Null for a direct push. */
  pull: number | null;
  /** The top-level directories that it touches. */
  directories: string[];
  /** What GitHub does not give of it. */
  withheld: "patch" | "diff" | null;
  /** For the head of an open pull request: the commit that it is merged into, whose index it shares. */
  base?: Commit;
}

/** Something that makes builds fail. */
export interface Fault {
  kind: string;
  origin: "change" | "old flake" | "worker";
  culprit: Commit | null;
  mendedBy: Commit | null;
  symptom: Symptom;
  workers: Set<Worker>;
  /** That one build which could show it does so. */
  chance: number;
  /** A worker's fault lasts for a time. One in the code lasts from its culprit to its mend. */
  period: Period | null;
}

export type Result = "success" | "failure" | "retry";

export interface Step {
  name: string;
  result: Result;
  faults: Fault[];
}

/** What one worker makes of one commit. */
export interface Run {
  worker: Worker;
  commit: Commit;
  /** Decides the intermittent faults, and the noise in the logs. */
  seed: number;
  result: Result;
  steps: Step[];
  startedAt: number;
  finishedAt: number;
}

export interface Build extends Run {
  id: number;
  number: number;
  /** The commits that asked for it. Its checkout also holds those that did not. */
  changes: Commit[];
  /** The App asked for it. */
  isForced?: boolean;
}

export interface WorkflowRun {
  id: number;
  commit: Commit;
  attempts: Attempt[];
}

export interface Attempt {
  /** One for each builder. A later attempt also lists those that it did not run again. */
  jobs: Build[];
  startedAt: number;
  finishedAt: number;
}

export interface Comment {
  id: number;
  at: number;
  /** The commit of the pull request on which it stands. */
  commit: Commit;
  author: string;
  /** A report is written when it is due, since a forced build moves the numbers of later ones. */
  write: () => string;
  /** Null for a maintainer's command. */
  build: Build | null;
}

export function faultsOf({ steps }: Run): Fault[] {
  return [...new Set(steps.flatMap(({ faults }) => faults))];
}

export function urlOf({ worker, number }: Build): string {
  return `${MASTER_URL}#/builders/${worker.builder.id}/builds/${number}`;
}

export function findBuild({ builds }: World, url: string): Build | undefined {
  const [builder, number] = (url.match(/\d+/g) ?? []).map(Number);
  return builds.find((build) => build.number === number && build.worker.builder.id === builder);
}

export function subjectOf({ title, pull }: Commit): string {
  return pull === null ? title : `${title} (#${pull})`;
}

export function messageOf(commit: Commit): string {
  return `${subjectOf(commit)}\n\n${commit.description}`.trimEnd();
}
