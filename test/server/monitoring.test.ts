import { faults, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { metricsOf, statusOf, useSharedApp } from "./deployment.js";

const deployment = useSharedApp();

test("/healthz and /readyz answer 200", async () => {
  expect(await statusOf(deployment.app, "/healthz")).toBe(200);
  expect(await statusOf(deployment.app, "/readyz")).toBe(200);
});

test("/metrics counts deliveries, reports, verdicts and quota, and names no repository", async () => {
  const { app, github } = deployment;
  const pull = await deployment.answeredPull(github.addRepo("secretive/skunkworks"));
  await pull.comment("a-contributor", "Thanks!");
  await deployment
    .newPull(pull.repo)
    .comment("llvm-ci", llvmComment("PASS: LLVM :: a.ll (1 of 2)"));
  await app.idle();

  const calls = github.requests.filter(({ caller }) => caller === "installation").length;
  expect(await metricsOf(app)).toMatchObject({
    // The third is the echo of the App's own comment.
    'deliveries_total{outcome="accepted"}': 3,
    'deliveries_total{outcome="ignored"}': 1,
    'deliveries_total{outcome="failed"}': 0,
    'reports_total{cause="found"}': 1,
    'reports_total{cause="none"}': 1,
    'verdicts_total{blame="this-change"}': 1,
    'verdicts_total{blame="unclear"}': 0,
    time_to_comment_seconds_count: 1,
    github_quota_remaining: 5000 - calls,
  });
  expect(await app.metrics()).not.toMatch(/secretive|skunkworks|builder-1/);
});

test("/metrics shows a backlog's depth and age", async () => {
  const { app, github } = deployment;
  const { repo } = deployment.newPull();
  const stall = github.inject(faults.hang, { repo });
  await Promise.all(Array.from({ length: 80 }, () => deployment.reportedPull(repo)));
  await waitFor(async () => (await metricsOf(app)).queue_age_seconds > 0.3);
  const metrics = await metricsOf(app);
  expect(metrics['jobs{state="ready"}'] + metrics['jobs{state="running"}']).toBeGreaterThanOrEqual(
    80,
  );
  stall.lift();
});

test("a log line names its delivery and its thread", async () => {
  const pull = await deployment.answeredPull();
  const { guid } = deployment.github.webhooks.deliveries.find(
    ({ payload }) => payload.comment.id === pull.comments[0].id,
  );
  expect(deployment.logOf(pull)).toMatchObject([
    { delivery: guid, blame: "this-change", msg: "Posted the triage comment" },
  ]);
});
