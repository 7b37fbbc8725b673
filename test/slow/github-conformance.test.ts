import { readdirSync, readFileSync } from "node:fs";
import { GitHubHistory } from "../../src/github/commit-history.js";
import { tokenConnection } from "../../src/github/connection.js";
import { createProbot, GitHubApp } from "../../src/github/github-app.js";
import { RemoteActions } from "../../src/github/remote-actions.js";
import { RemoteRepository } from "../../src/github/remote-repository.js";
import { readCredentials, readManifest, readSettings } from "../../src/server/settings.js";
import { triageOf } from "../app/running-app.js";
import { Deployment, report } from "../server/deployment.js";
import { appIdentity, waitFor } from "../support/github/index.js";
import { checkAgainstSpec, operationIdOf } from "../support/github/spec.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";

/** From GitHub's list of the permissions that Apps need. A pull request's comments need its own. */
const NEEDS = {
  "repos/get": ["metadata read"],
  "repos/get-collaborator-permission-level": ["metadata read"],
  "repos/get-content": ["contents read"],
  "repos/list-commits": ["contents read"],
  "repos/create-commit-comment": ["contents read"],
  "repos/get-commit": ["contents read"],
  "repos/compare-commits-with-basehead": ["contents read"],
  "repos/list-pull-requests-associated-with-commit": ["pull_requests read"],
  "actions/get-workflow-run": ["actions read"],
  "actions/list-workflow-runs": ["actions read"],
  "actions/list-workflow-runs-for-repo": ["actions read"],
  "actions/list-jobs-for-workflow-run-attempt": ["actions read"],
  "actions/download-job-logs-for-workflow-run": ["actions read"],
  // It needs Actions write, which an operator adds only to allow re-runs.
  "actions/re-run-workflow-failed-jobs": [],
  "pulls/list": ["pull_requests read"],
  "pulls/get": ["pull_requests read"],
  "pulls/list-files": ["pull_requests read"],
  "issues/get": ["issues read"],
  "issues/list-events": ["pull_requests read"],
  "issues/list-for-repo": ["issues read"],
  "issues/list-comments": ["issues read", "pull_requests read"],
  "issues/list-comments-for-repo": ["issues read", "pull_requests read"],
  "issues/create-comment": ["issues write", "pull_requests write"],
  "issues/update-comment": ["issues write", "pull_requests write"],
  "issues/delete-comment": ["issues write", "pull_requests write"],
  "issues/add-labels": ["pull_requests write"],
  "issues/remove-label": ["pull_requests write"],
  "reactions/create-for-issue-comment": ["issues write"],
};

const SOURCE = new URL("../../src/", import.meta.url);
const callsInSource = readdirSync(SOURCE, { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .flatMap((path) => [
    ...readFileSync(new URL(path, SOURCE), "utf8").matchAll(/"([A-Z]+) (\/(?:app|repos)[^"]*)"/g),
  ])
  .map(([, method, path]) => operationIdOf({ method, path }));

const deployment = new Deployment();
afterAll(() => deployment.close());

async function register() {
  const app = await deployment.addReplica({ APP_ID: undefined });
  const [, state] = /state=([\w-]+)/.exec(await (await fetch(app.url)).text());
  await fetch(`${app.url}/probot/setup?code=abc&state=${state}`, { redirect: "manual" });
  return app;
}

test("every call in the source, and the stand-in's answer to it, is as GitHub's spec says", async () => {
  const app = await register();
  const { github } = deployment;
  const config = "labels: { this-change: broke, not-this-change: unrelated }";
  const repo = github.addRepo("acme/compiler", { config, installed: false });
  const [earlier, pull] = [deployment.newPull(repo), deployment.newPull(repo)];
  earlier.addComment("llvm-ci", report());
  earlier.hidesMergeCommit = true;

  await app.stop();
  await github.install("acme");
  await app.restart();
  await waitFor(() => app.output.includes("The backfill is done"));
  for (const [author, body] of [
    ["llvm-ci", llvmComment(LOGS["full disk"])],
    ["llvm-ci", report()],
    ["a-contributor", "/triage flaky"],
  ]) {
    await pull.comment(author, body);
    await app.idle();
  }
  pull.addComment(appIdentity.login, triageOf(pull).body);
  await pull.comment("a-contributor", "/triage");
  await app.idle();
  await runCli(["doctor"], { env: { ...app.env, ...github.env } });
  await runCli(["explain", repo.addIssue().url], { env: app.env });
  await runCli(["backfill", repo.fullName, "--db", ":memory:"], {
    env: { ...app.env, GITHUB_TOKEN: github.userToken("operator") },
  });

  const history = new GitHubHistory(tokenConnection(github.apiUrl, null).client, repo.fullName);
  await history.listCommits(earlier.mergeCommit, pull.mergeCommit);
  await history.readCommit(pull.mergeCommit);

  const run = repo.startRun();
  await run.finish([{ output: LOGS.assertion }]);
  const { client } = tokenConnection(github.apiUrl, github.userToken("operator"));
  const actions = new RemoteActions(client, repo.fullName);
  await actions.openPullsOf("visitor:fix");
  await actions.runsOfCommit(run.sha);
  await actions.runsOfBranch(run.workflow.id, "main");
  await actions.log((await actions.jobsOfAttempt(run.id, 1))[0].id);
  await actions.rerunFailedJobs(run.id);
  await actions.run(run.id);

  const asApp = await GitHubApp.signIn(
    createProbot(readCredentials(readSettings(github.env), github.env)),
  );
  const installation = await new RemoteRepository(asApp.connect(), repo.fullName).installation();
  const remote = new RemoteRepository(asApp.connect(installation), repo.fullName);
  await remote.commentOnCommit(pull.mergeCommit, "Likely caused by this change");

  const { violations, operationIds } = checkAgainstSpec(github.requests);
  expect(violations).toEqual([]);
  expect(new Set(operationIds)).toEqual(
    new Set([...callsInSource, "apps/create-installation-access-token"]),
  );
});

test("app.yml asks for the permissions that those calls need, and no others", () => {
  const inRepository = callsInSource.filter((call) => !call.startsWith("apps/"));
  expect(new Set(inRepository)).toEqual(new Set(Object.keys(NEEDS)));

  // "write" sorts after "read", so the higher level is the one that stays.
  const needs = Object.values(NEEDS).flat().sort();
  expect(readManifest().default_permissions).toEqual(
    Object.fromEntries(needs.map((need) => need.split(" "))),
  );
});
