import { isDeepStrictEqual } from "node:util";
import type { GitHistory } from "../../git/history.js";
import type { WorkflowRun, RunJob } from "../../github/remote-actions.js";
import type { ThreadDetails } from "../../github/schemas.js";
import type { Base } from "../../verdict/checks.js";
import { knownFiles } from "../../verdict/known.js";
import { isDocs } from "../../verdict/documents.js";
import type { OtherBuild } from "../../verdict/timeline.js";
import { isOfOwnBranch, type JobReader, type JobLogReading } from "./job-reader.js";

const MOST_SKIPPED_COMMITS = 5;
const UNKNOWN_BASE: Base = { sha: null, builds: [], isRunning: false };

/** Finds the commit that a pull request's job was built on, and how the same job fared there. */
export class BaseFinder {
  /** The jobs of a matrix ask the same questions. */
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(
    private readonly sources: { jobs: JobReader; git: GitHistory },
    private readonly pull: ThreadDetails,
    private readonly mayRead: (job: RunJob) => boolean,
  ) {}

  async find(run: WorkflowRun, job: RunJob, checkout: JobLogReading["checkout"]): Promise<Base> {
    const { baseCommit } = this.pull;
    const isOfHead = checkout !== null && run.sha.startsWith(checkout.commit);
    if (checkout?.base) return isOfHead ? this.#at(checkout.base, run, job) : UNKNOWN_BASE;
    if (baseCommit === null) return UNKNOWN_BASE;
    if (isOfHead || run.event === "push") {
      const { api } = this.sources.jobs;
      const sha = await this.#once("merge base", () => api.mergeBase(baseCommit, run.sha));
      return sha === null ? UNKNOWN_BASE : this.#at(sha, run, job);
    }
    return this.#atRecordedBase(baseCommit, run, job);
  }

  /** GitHub's record of the base can lag behind the branch, so it counts only if both fared alike. */
  async #atRecordedBase(sha: string, run: WorkflowRun, job: RunJob): Promise<Base> {
    const base = await this.#at(sha, run, job);
    if (base.builds.length === 0) return base;
    const runs = await this.#runsOfBranch(run);
    const tip = runs.find(({ createdAt }) => createdAt < run.createdAt);
    const recorded = runs.find((each) => each.sha === sha);
    if (!tip || tip.id <= (recorded?.id ?? 0)) return base;
    const atTip = await this.sources.jobs.compare(job, tip, this.mayRead);
    const shown = (builds: OtherBuild[]) => builds.at(-1)?.failures;
    return isDeepStrictEqual(shown(atTip), shown(base.builds)) ? base : UNKNOWN_BASE;
  }

  async #at(sha: string, run: WorkflowRun, job: RunJob): Promise<Base> {
    const { jobs } = this.sources;
    const own = await this.#once(`runs ${sha} ${run.workflow.id}`, () => this.#runsAt(sha, run));
    const builds: OtherBuild[] = [];
    for (const each of own) builds.push(...(await jobs.compare(job, each, this.mayRead)));
    return { sha, builds, isRunning: own.some(({ result }) => result === "running") };
  }

  /** The workflow's latest run of a commit, or of the one before some edits to docs that it skipped. */
  async #runsAt(sha: string, run: WorkflowRun): Promise<WorkflowRun[]> {
    const { jobs, git } = this.sources;
    const all = await this.#once(`runs ${sha}`, () => jobs.api.runsOfCommit(sha));
    const own = all.filter(
      (each) =>
        each.workflow.id === run.workflow.id &&
        // A merge queue checks the very commit that then lands.
        (this.#isOfBase(each) || each.event === "merge_group"),
    );
    if (own.length > 0) return own.slice(0, 1);

    const runs = await this.#runsOfBranch(run);
    let at = sha;
    for (let skipped = 0; runs.length > 0 && skipped < MOST_SKIPPED_COMMITS; skipped++) {
      const commit = await git.readCommit(at);
      if (!commit?.parent || !knownFiles(commit)?.files.every(({ path }) => isDocs(path))) break;
      at = commit.parent;
      const found = runs.find((each) => each.sha === commit.parent);
      if (found) return [found];
    }
    return [];
  }

  #runsOfBranch({ workflow }: WorkflowRun): Promise<WorkflowRun[]> {
    return this.#once(`workflow ${workflow.id}`, async () => {
      const runs = await this.sources.jobs.api.runsOfBranch(workflow.id, this.pull.base ?? "");
      return runs.filter((run) => this.#isOfBase(run));
    });
  }

  #isOfBase(run: WorkflowRun): boolean {
    return isOfOwnBranch(run, this.sources.jobs.api.repository, this.pull.base ?? "");
  }

  #once<T>(question: string, ask: () => Promise<T>): Promise<T> {
    const answer = this.#answers.get(question) ?? ask();
    this.#answers.set(question, answer);
    return answer as Promise<T>;
  }
}
