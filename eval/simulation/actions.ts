import { hasFailed } from "../world/checks.js";
import { printLogs } from "../world/print-logs.js";
import { itemAt } from "../world/random.js";
import { ANNOTATE_STEP, CLEAN_UP_STEP } from "../world/run-build.js";
import { GITHUB_URL, REPOSITORY, subjectOf } from "../world/world.js";
import type { Build, Commit, WorkflowRun, World } from "../world/world.js";
import { iso, NOT_FOUND, ok, type Answer, type Routes } from "./http.js";

export const LOGS_URL = "https://logs.invalid";

const ACTIONS = `repos/${REPOSITORY}/actions`;
const WEB_URL = `${GITHUB_URL}/${REPOSITORY}/actions`;
const WORKFLOW = { workflow_id: 1, name: "CI", path: ".github/workflows/ci.yml" };

/** GitHub Actions' part of the REST API, as the world stands at `Date.now()`. */
export function actionsRoutes({ runs }: World): Routes<{ url: URL }, Answer> {
  const list = (isListed: (run: WorkflowRun) => boolean) => {
    const listed = runs.filter((run) => run.commit.at <= Date.now() && isListed(run)).slice(-100);
    const workflow_runs = listed.reverse().map((run) => runJson(run, Date.now()));
    return ok({ total_count: listed.length, workflow_runs });
  };
  return {
    [`GET/${ACTIONS}/runs`]: ({ url }) =>
      list(({ commit }) => commit.sha === url.searchParams.get("head_sha")),
    [`GET/${ACTIONS}/workflows/*/runs`]: () => list(({ commit }) => !commit.base),
    [`GET/${ACTIONS}/runs/*`]: (_, id) => ok(runJson(itemAt(runs, Number(id) - 1), Date.now())),
    [`GET/${ACTIONS}/runs/*/attempts/*/jobs`]: (_, id, number) => {
      const run = itemAt(runs, Number(id) - 1);
      const jobs = run.attempts[Number(number) - 1]?.jobs.map((job) => jobJson(run, job));
      return jobs ? ok({ total_count: jobs.length, jobs }) : NOT_FOUND;
    },
    [`GET/${ACTIONS}/jobs/*/logs`]: (_, id = "") => ({
      ...ok({}, 302),
      headers: { location: `${LOGS_URL}/${id}` },
    }),
  };
}

/** The host to which GitHub redirects for a job's log. */
export function logHostOf(world: World): (url: URL) => Response {
  const jobs = world.runs.flatMap(({ attempts }) => attempts.flatMap((attempt) => attempt.jobs));
  const byPath = new Map(jobs.map((job) => [`/${job.id}`, job]));
  return ({ pathname }) => {
    const job = byPath.get(pathname);
    if (!job) throw new Error(`The App asked for the log of ${pathname}, which is no job`);
    const lines = printJob(world, job).map((line) => `${iso(job.startedAt)} ${line}`);
    return new Response(lines.join("\n"));
  };
}

/** An open pull request's branch, as `owner:branch`. */
export function branchOf({ author, pull }: Commit): string {
  return `${author}:topic-${pull}`;
}

export function runJson({ id, commit, attempts }: WorkflowRun, now: number) {
  const number = attempts.findLastIndex(({ startedAt }) => startedAt <= now) + 1;
  const attempt = itemAt(attempts, number - 1);
  const [owner, branch] = commit.base ? branchOf(commit).split(":") : ["llvm", "main"];
  return {
    ...{ ...WORKFLOW, id, run_number: id, run_attempt: number },
    event: commit.base ? "pull_request" : "push",
    conclusion: attempt.finishedAt > now ? null : hasFailed(attempt) ? "failure" : "success",
    head_sha: commit.sha,
    head_branch: branch,
    head_repository: { full_name: `${owner}/llvm-project` },
    html_url: `${WEB_URL}/runs/${id}`,
    created_at: iso(commit.at),
    updated_at: iso(Math.min(now, attempt.finishedAt)),
  };
}

function jobJson(run: WorkflowRun, job: Build) {
  const { id, worker, result, startedAt, finishedAt } = job;
  const conclusionOf = (each: string) => (each === "success" ? "success" : "failure");
  return {
    ...{ id, run_id: run.id, name: worker.builder.name, runner_name: worker.name },
    conclusion: conclusionOf(result),
    html_url: `${WEB_URL}/runs/${run.id}/job/${id}`,
    started_at: iso(startedAt),
    completed_at: iso(finishedAt),
    steps: stepsOf(job).map(({ name, result }, index) => {
      return { name, number: index + 1, conclusion: conclusionOf(result) };
    }),
  };
}

/** Without the steps that only Buildbot has. */
function stepsOf({ steps }: Build) {
  return steps.filter(({ name }) => name !== ANNOTATE_STEP && name !== CLEAN_UP_STEP);
}

function printJob(world: World, job: Build): string[] {
  const { sha, base } = job.commit;
  const head = base
    ? `${sha.slice(-7)} Merge ${sha} into ${base.sha}`
    : `${sha.slice(0, 7)} ${subjectOf(job.commit)}`;
  const endings = {
    success: [],
    failure: ["##[error]Process completed with exit code 1."],
    retry: ["##[error]The runner has received a shutdown signal."],
  };
  const steps = stepsOf(job).flatMap((step) => [
    `##[group]Run ci/${step.name}.sh`,
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...itemAt(printLogs(world, job, step), 0).lines,
    ...(step.name === "checkout" && step.result === "success" ? [`HEAD is now at ${head}`] : []),
    ...endings[step.result],
  ]);
  return ["Current runner version: '2.320.0'", ...steps, "Post job cleanup."];
}
