import { faults, waitFor } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";
import { answered, CREATE, metricsOf } from "./deployment.js";

export async function setAsideAndRetry(deployment, env = {}) {
  const app = await deployment.addReplica({ ...env, JOB_ATTEMPTS: "2" });
  const jobs = (...args) => runCli(["jobs", ...args], { env: app.env });
  const fault = deployment.github.inject(faults.status(500), { on: CREATE });
  const pull = await deployment.reportedPull();
  await waitFor(async () => (await metricsOf(app))['jobs{state="set_aside"}'] === 1);
  expect(fault.hits).toBe(2);
  expect(deployment.logOf(pull).at(-1).msg).toMatch(/set aside; see `buildbot-triage jobs list`/);

  const [id, ...columns] = (await jobs("list")).stdout.trimEnd().split("\t");
  expect(columns).toEqual([
    "thread",
    `${pull.repo.fullName}#1`,
    expect.stringMatching(/^GitHub answered 500 to POST .*comments/),
  ]);
  fault.lift();
  expect(await jobs("retry", id, "none")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("none"),
  });
  expect(await jobs("retry", id)).toMatchObject({ code: 0 });
  await answered(pull);
  expect(await metricsOf(app)).toMatchObject({ 'jobs{state="set_aside"}': 0 });
}
