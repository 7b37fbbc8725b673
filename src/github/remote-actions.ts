import { z } from "zod";
import type { BuildResult } from "../verdict/build.js";
import type { Client } from "./connection.js";
import { downloadLog, type JobLog } from "./download-log.js";
import { isRequestError, nullIfNotFound, Refused } from "./errors.js";
import { storableText, threadSchema, type ThreadDetails } from "./schemas.js";

const PAGE = { per_page: 100 };

const text = storableText.nullish().transform((value) => value ?? "");
const time = text.transform((value) => Date.parse(value) || null);
const fullName = z.object({ full_name: z.string() }).nullish();

const RESULTS: Record<string, BuildResult | undefined> = {
  success: "success",
  failure: "failure",
  timed_out: "failure",
  startup_failure: "failure",
  skipped: "skipped",
  neutral: "skipped",
  cancelled: "cancelled",
  stale: "cancelled",
};

/** Whatever has no conclusion, or waits for an approval, has no result yet. */
const conclusion = text.transform((value) => RESULTS[value] ?? "running");

export const runSchema = z
  .object({
    id: z.number(),
    run_number: z.number(),
    run_attempt: z.number().default(1),
    workflow_id: z.number(),
    name: text,
    path: text,
    event: z.string(),
    conclusion,
    head_sha: z.string(),
    head_branch: text,
    head_repository: fullName,
    html_url: z.string(),
    created_at: time,
    updated_at: time,
  })
  .transform((it) => ({
    id: it.id,
    number: it.run_number,
    attempt: it.run_attempt,
    workflow: {
      id: it.workflow_id,
      name: it.name,
      file: it.path.split("@")[0]?.split("/").at(-1) ?? "",
    },
    event: it.event,
    result: it.conclusion,
    sha: it.head_sha,
    branch: it.head_branch,
    /** The repository that holds the branch, which may be a fork. Null if that was deleted. */
    headRepository: it.head_repository?.full_name ?? null,
    url: it.html_url,
    createdAt: it.created_at ?? Date.now(),
    updatedAt: it.updated_at ?? Date.now(),
  }));

const jobSchema = z
  .object({
    id: z.number(),
    run_id: z.number(),
    run_attempt: z.number().default(1),
    name: text,
    conclusion,
    html_url: text,
    runner_name: text,
    labels: z.array(storableText).default([]),
    started_at: time,
    completed_at: time,
    steps: z.array(z.object({ number: z.number(), name: text, conclusion })).default([]),
  })
  .transform((it) => ({
    id: it.id,
    runId: it.run_id,
    attempt: it.run_attempt,
    name: it.name,
    result: it.conclusion,
    url: it.html_url,
    // GitHub's own runners are made anew for each job, so all that share an image count as one.
    runner:
      (it.runner_name.startsWith("GitHub Actions") ? it.labels.join() : it.runner_name) || null,
    startedAt: it.started_at,
    finishedAt: it.completed_at,
    steps: it.steps.map(({ number, name, conclusion: result }) => {
      return { number, name, result, description: result };
    }),
  }));

/** One run of a workflow, as of its latest attempt. */
export type WorkflowRun = z.output<typeof runSchema>;
export type RunJob = z.output<typeof jobSchema>;

/** One repository's GitHub Actions. Reading needs the Actions permission. */
export class RemoteActions {
  readonly #repo: { owner: string; repo: string };

  constructor(
    readonly client: Client,
    readonly repository: string,
  ) {
    const [owner = "", repo = ""] = repository.split("/");
    this.#repo = { owner, repo };
  }

  /** Null if it was deleted. */
  async run(run_id: number): Promise<WorkflowRun | null> {
    const response = await this.client
      .request("GET /repos/{owner}/{repo}/actions/runs/{run_id}", { ...this.#repo, run_id })
      .catch(nullIfNotFound);
    return response && runSchema.parse(response.data);
  }

  /** Of every workflow, newest first. */
  async runsOfCommit(head_sha: string): Promise<WorkflowRun[]> {
    const route = "GET /repos/{owner}/{repo}/actions/runs";
    return newestFirst(await this.client.paginate(route, { ...this.#repo, ...PAGE, head_sha }));
  }

  /** The latest hundred, newest first. A fork's branch of that name is listed too. */
  async runsOfBranch(workflow_id: number, branch: string): Promise<WorkflowRun[]> {
    const route = "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs";
    const response = await this.client
      .request(route, { ...this.#repo, ...PAGE, workflow_id, branch })
      .catch(nullIfNotFound);
    return newestFirst(response?.data.workflow_runs ?? []);
  }

  async jobsOfAttempt(run_id: number, attempt: number): Promise<RunJob[]> {
    const route = "GET /repos/{owner}/{repo}/actions/runs/{run_id}/attempts/{attempt_number}/jobs";
    const jobs = await this.client
      .paginate(route, { ...this.#repo, ...PAGE, run_id, attempt_number: attempt })
      .catch(nullIfNotFound);
    return (jobs ?? []).map((job) => ({ ...jobSchema.parse(job), attempt }));
  }

  /** The log lies on another host, which must not see the token. So the redirect is followed here. */
  async log(job_id: number): Promise<JobLog> {
    const route = "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs";
    try {
      const request = { redirect: "manual" } as const;
      const { headers } = await this.client.request(route, { ...this.#repo, job_id, request });
      return await downloadLog(headers.location ?? "");
    } catch (error) {
      const isGone = error instanceof Refused && error.reason === "not-found";
      if (!isGone && !isRequestError(error)) throw error;
      return { state: isGone && error.status === 410 ? "expired" : "missing", start: "", text: "" };
    }
  }

  /** A fork's run names no pull request, so they are found by their branch, as `owner:branch`. */
  async openPullsOf(head: string): Promise<ThreadDetails[]> {
    const { data } = await this.client.request("GET /repos/{owner}/{repo}/pulls", {
      ...this.#repo,
      head,
      state: "open",
    });
    return z.array(threadSchema).parse(data);
  }

  /** The last commit that both hold. Null if GitHub cannot tell. */
  async mergeBase(base: string, head: string): Promise<string | null> {
    const route = "GET /repos/{owner}/{repo}/compare/{basehead}";
    const response = await this.client
      .request(route, { ...this.#repo, basehead: `${base}...${head}`, per_page: 1 })
      .catch((error: unknown) =>
        isRequestError(error) && error.status === 422 ? null : nullIfNotFound(error),
      );
    return response?.data.merge_base_commit.sha ?? null;
  }

  /** Starts the run's next attempt, on the same commit. It is one POST, and needs Actions write. */
  async rerunFailedJobs(run_id: number): Promise<void> {
    const route = "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs";
    await this.client.request(route, { ...this.#repo, run_id });
  }
}

/** The id of the run that a job's or a run's page belongs to. */
export function runIdOf(url: string): number | null {
  return Number(/\/actions\/runs\/(\d+)(?:\/|$)/.exec(url)?.[1]) || null;
}

function newestFirst(runs: unknown[]): WorkflowRun[] {
  return runs.map((run) => runSchema.parse(run)).sort((a, b) => b.id - a.id);
}
