import type { Run } from "../actions.js";
import { found, Refusal, type Answer } from "../answer.js";
import { jobJson, runJson } from "../json/actions-json.js";
import { page } from "./listing.js";
import type { RepoCall, Route } from "./route.js";

function runsOf({ state, caller, repo }: RepoCall, level: "read" | "write" = "read"): Run[] {
  const granted = state.registration.permissions.actions;
  if (caller.kind === "installation" && granted !== level && granted !== "write")
    throw new Refusal(403, "Resource not accessible by integration");
  return repo.runs;
}

function runOf(call: RepoCall, level?: "write"): Run {
  return found(runsOf(call, level).find(({ id }) => id === Number(call.params.run)));
}

function counted<T>(url: URL, key: string, items: T[], toJson: (item: T) => unknown): Answer {
  const answer = page(url, items, toJson);
  return { ...answer, body: { total_count: items.length, [key]: answer.body } };
}

function listRuns(call: RepoCall): Answer {
  const { url, params } = call;
  const fits = (name: string, value: string) => (url.searchParams.get(name) ?? value) === value;
  const runs = runsOf(call).filter(
    ({ sha, branch, workflow: { id } }) =>
      fits("head_sha", sha) && fits("branch", branch) && Number(params.workflow ?? id) === id,
  );
  return counted(url, "workflow_runs", runs.reverse(), runJson);
}

export const actionsRoutes = {
  "actions/list-workflow-runs-for-repo": ["GET /actions/runs", listRuns],

  "actions/list-workflow-runs": ["GET /actions/workflows/:workflow/runs", listRuns],

  "actions/get-workflow-run": [
    "GET /actions/runs/:run",
    (call) => ({ status: 200, body: runJson(runOf(call)) }),
  ],

  "actions/list-jobs-for-workflow-run-attempt": [
    "GET /actions/runs/:run/attempts/:attempt/jobs",
    (call) => {
      const jobs = runOf(call).jobs.filter(
        ({ attempt }) => attempt === Number(call.params.attempt),
      );
      return counted(call.url, "jobs", jobs, jobJson);
    },
  ],

  "actions/download-job-logs-for-workflow-run": [
    "GET /actions/jobs/:job/logs",
    (call) => {
      const jobs = runsOf(call).flatMap((run) => run.jobs);
      const { id, log } = found(jobs.find((job) => job.id === Number(call.params.job)));
      if (typeof log === "number") throw new Refusal(log, "No log");
      return { status: 302, headers: { location: call.state.logHost.linkTo(id, log) } };
    },
  ],

  "actions/re-run-workflow-failed-jobs": [
    "POST /actions/runs/:run/rerun-failed-jobs",
    (call) => {
      const run = runOf(call, "write");
      if (run.conclusion === null) throw new Refusal(403, "This workflow is already running");
      run.rerun();
      return { status: 201, body: {} };
    },
  ],
} satisfies Record<string, Route<RepoCall>>;
