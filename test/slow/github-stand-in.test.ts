import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Octokit } from "@octokit/rest";
import { Probot, ProbotOctokit } from "probot";
import { pino } from "pino";
import {
  appIdentity,
  CONFIG_PATH,
  faults,
  NO_ANSWER,
  startGitHub,
  waitFor,
} from "../support/github/index.js";
import { operations } from "../support/github/routes/match-route.js";
import { checkAgainstSpec } from "../support/github/spec.js";
import { reservePort } from "../support/reserve-port.js";

const at = { owner: "acme", repo: "compiler" };
const quiet = { debug() {}, info() {}, warn() {}, error() {} };
let github, repo, probot, receiver, received, asApp, asInstallation;

const asUser = (auth?) => new Octokit({ baseUrl: github.apiUrl, auth, log: quiet });
const statusOf = (request) =>
  request.then(
    ({ status }) => status,
    ({ status }) => status,
  );

beforeEach(async () => {
  github = await startGitHub();
  repo = github.addRepo("acme/compiler", { config: "mode: dry-run\n" });
  probot = new Probot({
    appId: appIdentity.id,
    privateKey: appIdentity.privateKey,
    secret: appIdentity.webhookSecret,
    baseUrl: github.apiUrl,
    log: pino({ level: "silent" }),
    Octokit: ProbotOctokit.defaults((options) => ({
      ...options,
      retry: { enabled: false },
      throttle: { enabled: false },
    })),
  });
  asApp = await probot.auth();
  asInstallation = await probot.auth(repo.installation.id);

  received = [];
  receiver = createServer(async (request, response) => {
    const body = await text(request);
    const isSigned = await probot.webhooks.verify(body, request.headers["x-hub-signature-256"]);
    const payload = JSON.parse(body);
    const name = [request.headers["x-github-event"], payload.action].filter(Boolean).join(".");
    received.push({ name, payload, path: request.url, guid: request.headers["x-github-delivery"] });
    response.writeHead(isSigned ? 200 : 400).end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  github.webhooks.targets = [`http://127.0.0.1:${receiver.address().port}/`];
});

afterEach(async () => {
  await waitFor(() => github.webhooks.inFlight === 0);
  receiver.close().closeAllConnections();
  await github.close();
  const { violations, operationIds } = checkAgainstSpec(github.requests);
  expect(violations).toEqual([]);
  expect(operationIds).toEqual(github.requests.map(({ operation }) => operation));
});

test("every route answers as GitHub's spec says", async () => {
  const pull = repo.addPull({ title: "Fold adds", files: [{ path: "a b.c", patch: "@@\n+x" }] });
  repo.roles.helper = "triage";
  await pull.comment("llvm-ci", "It failed.");
  const onPull = { ...at, issue_number: pull.number };
  const { apps } = asApp.rest;
  const { issues, pulls, reactions, repos } = asInstallation.rest;

  expect((await apps.getAuthenticated()).data.slug).toBe("buildbot-triage");
  expect((await apps.listInstallations()).data).toMatchObject([{ account: { login: "acme" } }]);
  expect((await apps.getWebhookConfigForApp()).data.url).toBe(github.webhooks.targets[0]);
  expect((await apps.getRepoInstallation(at)).data.id).toBe(repo.installation.id);
  const [delivery] = (await apps.listWebhookDeliveries()).data;
  await apps.redeliverWebhookDelivery({ delivery_id: delivery.id });
  const registered = await asUser().apps.createFromManifest({ code: "abc" });
  expect(registered.data.pem).toBe(appIdentity.privateKey);

  expect((await repos.get(at)).data.default_branch).toBe("main");
  const { content } = (await repos.getContent({ ...at, path: CONFIG_PATH })).data;
  expect(Buffer.from(content, "base64").toString()).toBe("mode: dry-run\n");
  const role = await repos.getCollaboratorPermissionLevel({ ...at, username: "helper" });
  expect(role.data).toMatchObject({ permission: "read", role_name: "triage" });
  expect((await repos.listCommits(at)).data).toMatchObject([
    { sha: pull.mergeCommit, commit: { message: "Fold adds (#1)" } },
  ]);
  const [ref, next] = [pull.mergeCommit, repo.addCommit().sha];
  expect((await repos.getCommit({ ...at, ref })).data.files).toMatchObject([{ filename: "a b.c" }]);
  const brought = await repos.listPullRequestsAssociatedWithCommit({ ...at, commit_sha: ref });
  expect(brought.data).toMatchObject([{ number: 1 }]);
  const compared = await repos.compareCommitsWithBasehead({ ...at, basehead: `${ref}...${next}` });
  expect(compared.data.commits).toMatchObject([{ sha: next, parents: [{ sha: ref }] }]);
  await repos.createCommitComment({ ...at, commit_sha: next, body: "It broke." });
  expect(repo.commitComments).toEqual([{ sha: next, body: "It broke." }]);

  expect((await pulls.get({ ...at, pull_number: 1 })).data.merged).toBe(true);
  const files = await pulls.listFiles({ ...at, pull_number: 1 });
  expect(files.data).toMatchObject([{ filename: "a b.c", additions: 1 }]);
  expect((await issues.get(onPull)).data.pull_request.merged_at).toBe(pull.mergedAt);
  expect((await issues.listEvents(onPull)).data).toMatchObject([
    { event: "merged", commit_id: ref },
  ]);
  expect((await issues.listForRepo({ ...at, state: "all" })).data).toHaveLength(1);

  await issues.addLabels({ ...onPull, labels: ["ci: flaky", "ci: broken"] });
  await issues.removeLabel({ ...onPull, name: "ci: flaky" });
  expect([...pull.labels]).toEqual(["ci: broken"]);

  const { data: posted } = await issues.createComment({ ...onPull, body: "First" });
  expect(posted).toMatchObject({
    user: { type: "Bot" },
    performed_via_github_app: { id: appIdentity.id },
  });
  const onComment = { ...at, comment_id: posted.id };
  await issues.updateComment({ ...onComment, body: "Second" });
  await reactions.createForIssueComment({ ...onComment, content: "+1" });
  expect(pull.appComments).toMatchObject([{ body: "Second", reactions: [{ content: "+1" }] }]);
  expect((await issues.listComments(onPull)).data).toHaveLength(2);
  await issues.deleteComment(onComment);
  expect((await issues.listCommentsForRepo(at)).data).toMatchObject([{ body: "It failed." }]);

  const { actions } = asInstallation.rest;
  const open = repo.addPull({ merged: false, fork: "visitor", branch: "fix" });
  const run = repo.startRun({ pull: open });
  await run.finish([{ output: "It failed." }]);
  const onRun = { ...at, run_id: run.id };
  expect((await pulls.list({ ...at, head: "visitor:fix" })).data).toMatchObject([{ number: 2 }]);
  const ofCommit = await actions.listWorkflowRunsForRepo({ ...at, head_sha: open.head });
  expect(ofCommit.data.workflow_runs).toMatchObject([{ conclusion: "failure" }]);
  const onMain = { ...at, workflow_id: run.workflow.id, branch: "main" };
  expect((await actions.listWorkflowRuns(onMain)).data.total_count).toBe(0);
  const { data } = await actions.listJobsForWorkflowRunAttempt({ ...onRun, attempt_number: 1 });
  const log = await actions.downloadJobLogsForWorkflowRun({ ...at, job_id: data.jobs[0].id });
  expect(log.data).toContain("Z It failed.");
  expect(await statusOf(actions.reRunWorkflowFailedJobs(onRun))).toBe(403);
  github.registration.permissions.actions = "write";
  await actions.reRunWorkflowFailedJobs(onRun);
  expect((await actions.getWorkflowRun(onRun)).data).toMatchObject({ run_attempt: 2 });

  const called = new Set(github.requests.map(({ operation }) => operation));
  expect([...called].sort()).toEqual(operations.toSorted());
});

test("the spec check finds a wrong path, parameter, body and answer", () => {
  const comments = "/repos/acme/compiler/issues/1/comments";
  const { violations } = checkAgainstSpec([
    { method: "GET", path: "/repos/acme/compiler/nothing", query: {} },
    { method: "GET", path: comments, query: { per_page: "many", author: "llvm-ci" } },
    { method: "POST", path: comments, query: {}, body: { text: "Hello" } },
    { method: "GET", path: comments, query: {}, answer: { status: 200, body: [{ id: 1 }] } },
  ]);
  expect(violations.map((violation) => violation.split(": ")[1])).toEqual([
    "no such operation",
    "per_page must be integer",
    "no parameter author",
    "request must have required property 'body'",
    "answer/0 must have required property 'node_id'",
  ]);
});

describe("listings", () => {
  test("a pull's files come in pages, and stop at 3,000", async () => {
    repo.addPull({ files: Array.from({ length: 3001 }, (_, index) => `file-${index}.c`) });
    const { pulls } = asInstallation.rest;
    const onPull = { ...at, pull_number: 1 };
    const files = await asInstallation.paginate(pulls.listFiles, { ...onPull, per_page: 100 });
    expect(files).toHaveLength(3000);
    expect(files[0]).not.toHaveProperty("patch");
    expect((await pulls.get(onPull)).data.changed_files).toBe(3001);
  });

  test("`since` means updated, and `direction` needs `sort`", async () => {
    const issue = repo.addIssue({ createdAt: "2024-01-01" });
    const edited = issue.addComment("author-1", "old", "2024-01-02");
    issue.addComment("author-1", "older than asked", "2024-01-03");
    issue.addComment("author-1", "new", "2024-03-01");
    github.silently(() => issue.editComment(edited, "edited"));
    const bodies = async (query) => {
      const since = "2024-02-01T00:00:00Z";
      const { data } = await asUser().issues.listCommentsForRepo({ ...at, since, ...query });
      return data.map(({ body }) => body);
    };
    expect(await bodies({ direction: "desc" })).toEqual(["edited", "new"]);
    expect(await bodies({ sort: "updated", direction: "asc" })).toEqual(["new", "edited"]);
    expect(received).toEqual([]);
  });
});

describe("webhooks", () => {
  test("what people do is delivered, signed", async () => {
    const pull = repo.addPull({ merged: false });
    github.addRepo("other/tools");
    const actions = [
      () => pull.comment("author-1", "Hello"),
      () => pull.editComment(pull.lastComment, "Hello again"),
      () => pull.deleteComment(pull.lastComment),
      () => pull.merge(),
      () => repo.openIssue({ number: 9 }),
      () => repo.thread(9).edit({ body: "More" }),
      () => repo.thread(9).close(),
      () => repo.thread(9).reopen(),
      () => repo.thread(9).delete(),
      () => repo.pushConfig("mode: comment"),
      () => repo.rename("toolchain"),
      () => repo.makePrivate(),
      () => repo.transfer("other"),
      () => repo.archive(),
      () => repo.removeFromInstallation(),
      () => repo.addToInstallation(),
      () => github.uninstall("other"),
      () => github.install("other"),
    ];
    for (const act of actions) expect(await act()).toBe(200);
    expect(received.map(({ name }) => name).sort()).toEqual([
      ...["created", "deleted"].map((action) => `installation.${action}`),
      ...["added", "removed"].map((action) => `installation_repositories.${action}`),
      ...["created", "deleted", "edited"].map((action) => `issue_comment.${action}`),
      ...["closed", "deleted", "edited", "opened", "reopened"].map((action) => `issues.${action}`),
      ...["pull_request.closed", "push", "push"],
      ...["archived", "privatized", "renamed", "transferred"].map((verb) => `repository.${verb}`),
    ]);
  });

  test("a comment posted with a user's token is that user's", async () => {
    repo.addPull();
    const { issues } = asUser(github.userToken("ci-bot"));
    await issues.createComment({ ...at, issue_number: 1, body: "It failed." });
    const { payload } = await waitFor(() => received[0]);
    expect(payload.comment).toMatchObject({
      user: { login: "ci-bot", type: "User" },
      performed_via_github_app: null,
    });
  });

  test("failed deliveries are listed by cursor, and come again under the same guid", async () => {
    const { targets } = github.webhooks;
    github.webhooks.targets = [];
    const pull = repo.addPull();
    for (const body of ["1", "2", "3"]) expect(await pull.comment("llvm-ci", body)).toBe(NO_ANSWER);
    github.webhooks.targets = targets;

    const { apps } = asApp.rest;
    const listed = await asApp.paginate(apps.listWebhookDeliveries, { per_page: 2 });
    expect(listed.map(({ status_code }) => status_code)).toEqual([0, 0, 0]);
    expect(listed[2].id > Number.MAX_SAFE_INTEGER).toBe(true);
    await apps.redeliverWebhookDelivery({ delivery_id: listed[2].id });
    expect(await waitFor(() => received[0])).toMatchObject({
      guid: listed[2].guid,
      payload: { comment: { body: "1" } },
    });
  });

  test("replicas take turns, and one that is down is passed over", async () => {
    const [url] = github.webhooks.targets;
    github.webhooks.targets = [`${url}a`, `${url}b`, `http://127.0.0.1:${await reservePort()}/`];
    const pull = repo.addPull();
    for (const body of ["1", "2", "3"]) await pull.comment("llvm-ci", body);
    expect(received.map(({ path }) => path)).toEqual(["/a", "/b", "/a"]);
  });
});

describe("refusals", () => {
  const post = (body = "Hello") =>
    asInstallation.rest.issues.createComment({ ...at, issue_number: 1, body });

  test("each kind of route takes its own kind of token", async () => {
    const secret = { owner: "other", repo: "secret" };
    github.addRepo("other/secret", { private: true });
    expect(await statusOf(asUser(github.userToken("a")).apps.getAuthenticated())).toBe(401);
    expect(await statusOf(asUser("ghp_unknown").repos.get(at))).toBe(401);
    expect(await statusOf(asUser().issues.deleteComment({ ...at, comment_id: 1 }))).toBe(401);
    expect(await statusOf(asUser().repos.get(secret))).toBe(404);
    expect(await statusOf(asInstallation.rest.repos.get(secret))).toBe(404);
  });

  test("a revoked installation loses its token and gets no other", async () => {
    const request = { installation_id: repo.installation.id };
    const { token } = (await asApp.rest.apps.createInstallationAccessToken(request)).data;
    await github.uninstall("acme");
    expect(await statusOf(asUser(token).repos.get(at))).toBe(401);
    expect(await statusOf(asApp.rest.apps.createInstallationAccessToken(request))).toBe(404);
  });

  test.each([
    ["locked", 403, (issue) => (issue.locked = true)],
    ["deleted", 410, (issue) => issue.delete()],
    ["archived", 403, () => repo.archive()],
    ["no longer in the installation", 403, () => repo.removeFromInstallation()],
    ["renamed, by a redirect", 201, () => repo.rename("toolchain")],
  ])("a comment on a thread that is %s gets %i", async (_, status, change) => {
    await change(repo.addIssue());
    expect(await statusOf(post())).toBe(status);
  });

  test("a comment holds 65,536 characters", async () => {
    repo.addIssue();
    expect(await statusOf(post("x".repeat(65_536)))).toBe(201);
    expect(await statusOf(post("x".repeat(65_537)))).toBe(422);
  });

  test("a spent quota refuses until it resets", async () => {
    repo.addIssue();
    github.setQuota("acme", { remaining: 1 });
    expect((await post()).headers["x-ratelimit-remaining"]).toBe("0");
    await expect(post()).rejects.toThrow("API rate limit exceeded");
    github.setQuota("acme", { resetAt: Date.now() });
    expect(await statusOf(post())).toBe(201);
  });

  test.each([
    ["secondaryRateLimit", faults.secondaryRateLimit(1), 403, 0],
    ["primaryRateLimit", faults.primaryRateLimit(1), 403, 0],
    ["down", faults.down, 503, 0],
    ["writeThen502", faults.writeThen502, 502, 1],
    ["writeThenDrop", faults.writeThenDrop, 500, 1],
  ])("the fault %s strikes as often as asked", async (_, fault, status, written) => {
    const issue = repo.addIssue();
    github.inject(fault, { on: "issues/create-comment", times: 1 });
    expect(await statusOf(post())).toBe(status);
    expect(issue.comments).toHaveLength(written);
    expect(await statusOf(post())).toBe(201);
  });

  test("a request hangs until it is released", async () => {
    const issue = repo.addIssue();
    const hang = github.inject(faults.hang, { repo });
    const status = statusOf(post());
    await waitFor(() => hang.hits);
    expect(issue.comments).toEqual([]);
    hang.lift();
    expect(await status).toBe(201);
  });
});
