import { appIdentity, faults, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { runCli } from "../support/start-app.js";
import { answered, CREATE, linesOf, metricsOf, useSharedApp } from "./deployment.js";

const DASHBOARD_TOKEN = "the-dashboard-token";
const deployment = useSharedApp({ LOG_LEVEL: "trace", JOB_ATTEMPTS: "1", DASHBOARD_TOKEN });

test("no token, key or secret reaches a log line, a comment or the list of jobs", async () => {
  const { app, github } = deployment;
  const leaked = `ghp_${"a1B2".repeat(9)}`;
  const leaky = deployment.newPull();
  const log = `llvm/lib/IR/Type.cpp:3:7: error: use of undeclared identifier '${leaked}'`;
  await leaky.comment("llvm-ci", llvmComment(log));
  const { body: comment } = await answered(leaky, "undeclared identifier");

  // A proxy's error page may repeat the request that it could not pass on.
  const [token] = leaky.repo.state.tokens.keys();
  const secrets = [token, appIdentity.webhookSecret, DASHBOARD_TOKEN];
  const echo = faults.status(502, { body: { message: `Cannot pass on ${secrets.join(" ")}` } });
  for (const fault of [echo, faults.drop]) github.inject(fault, { on: CREATE, times: 1 });
  await Promise.all([deployment.reportedPull(), deployment.reportedPull()]);
  await waitFor(async () => (await metricsOf(app))['jobs{state="set_aside"}'] === 2);
  await fetch(`${app.url}/repos`, { headers: { authorization: `Bearer ${DASHBOARD_TOKEN}` } });

  const { stdout: jobs } = await runCli(["jobs", "list"], { env: app.env });
  expect(linesOf(app).filter(({ err }) => err)).toHaveLength(2);
  for (const text of [app.output, jobs]) expect(text).toContain("Cannot pass on");
  const keyLine = appIdentity.privateKey.split("\n")[3];
  for (const secret of [...secrets, leaked, keyLine, "eyJ"]) {
    expect([app.output, jobs, comment].join("\n")).not.toContain(secret);
  }
});
