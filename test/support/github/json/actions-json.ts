import { STEPS, type Job, type Run } from "../actions.js";
import { headRepoJson, repoJson } from "./repo-json.js";
import { API, linkFields } from "./user-json.js";

export function runJson(run: Run) {
  const { id, repo, workflow, pull } = run;
  const url = `${API}/repos/${repo.fullName}/actions/runs/${id}`;
  return {
    ...linkFields(url, "artifacts cancel check_suite jobs logs rerun workflow"),
    id,
    node_id: `WFR_${id}`,
    name: workflow.name,
    path: workflow.path,
    workflow_id: workflow.id,
    display_title: pull?.title ?? "Update files",
    run_number: run.number,
    run_attempt: run.attempt,
    event: run.event,
    status: run.conclusion ? "completed" : "in_progress",
    conclusion: run.conclusion,
    head_sha: run.sha,
    head_branch: run.branch,
    head_commit: null,
    // GitHub leaves this empty for a fork, so the App must do without it.
    pull_requests: [],
    repository: repoJson(repo),
    head_repository: headRepoJson(repo, pull?.fork ?? null),
    url,
    html_url: run.url,
    created_at: run.createdAt,
    updated_at: run.updatedAt,
  };
}

export function jobJson(job: Job) {
  const { id, run, conclusion } = job;
  const api = `${API}/repos/${run.repo.fullName}`;
  const last = conclusion === "success" ? STEPS.length : STEPS.indexOf(job.failedStep);
  const ending = conclusion === "timed_out" ? "failure" : conclusion;
  return {
    id,
    node_id: `CR_${id}`,
    run_id: run.id,
    run_url: `${api}/actions/runs/${run.id}`,
    run_attempt: job.attempt,
    name: job.name,
    workflow_name: run.workflow.name,
    head_sha: run.sha,
    head_branch: run.branch,
    url: `${api}/actions/jobs/${id}`,
    html_url: `${run.url}/job/${id}`,
    check_run_url: `${api}/check-runs/${id}`,
    status: "completed",
    conclusion,
    created_at: job.startedAt,
    started_at: job.startedAt,
    completed_at: job.completedAt,
    labels: [job.runner ? "self-hosted" : "ubuntu-latest"],
    runner_id: id,
    runner_name: job.runner ?? `GitHub Actions ${id}`,
    runner_group_id: 0,
    runner_group_name: job.runner ? "Default" : "GitHub Actions",
    steps: STEPS.map((name, index) => ({
      name,
      number: index + 1,
      status: "completed",
      conclusion: index < last ? "success" : index === last ? ending : "skipped",
    })),
  };
}
