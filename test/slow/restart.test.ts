import { once } from "node:events";
import { request } from "node:http";
import { commentWebhook, faults, signWebhook, waitFor } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";
import { answered, CREATE, linesOf, report, useDeployment } from "../server/deployment.js";

const deployment = useDeployment({ ownProcess: true });

async function pullInHand(fault) {
  const pull = deployment.newPull();
  const held = deployment.github.inject(fault, { on: CREATE, times: 1 });
  await pull.comment("llvm-ci", report());
  await waitFor(() => held.hits > 0);
  return { pull, held };
}

test("after kill -9, work in hand resumes without waiting for a lease", async () => {
  const app = await deployment.addReplica();
  const { pull } = await pullInHand(faults.hang);
  await app.kill();
  await app.restart();
  // A job that waited for the lease would be delayed, which counts as idle.
  await app.idle();
  expect(pull.appComments).toHaveLength(1);
});

test("SIGTERM finishes the job and the webhook in hand", async () => {
  const app = await deployment.addReplica();
  const { pull, held } = await pullInHand(faults.hang);
  const late = deployment.newPull();
  const { headers, body } = signWebhook(
    commentWebhook("created", late, late.addComment("llvm-ci", report())),
  );
  const upload = request(app.webhookUrl, {
    method: "POST",
    headers: { ...headers, expect: "100-continue" },
  });
  await once(upload, "continue");

  const exit = app.stop();
  await waitFor(() => app.output.includes("Stopping"));
  held.lift();
  await waitFor(() => deployment.logOf(pull).some(({ msg }) => msg.startsWith("Posted")));
  const [response] = await once(upload.end(body), "response");
  expect(response.resume().statusCode).toBe(202);
  expect(await exit).toBe(0);

  await app.restart();
  await answered(late);
  expect(deployment.requestsAbout(pull, CREATE)).toHaveLength(1);
});

test("SIGTERM releases a job that will not finish, and the next server doubles nothing", async () => {
  const app = await deployment.addReplica();
  const { pull } = await pullInHand(faults.writeThenHang);
  expect(await app.stop()).toBe(0);
  await app.restart();
  await pull.comment("llvm-ci", report("builder-2"));
  await answered(pull, "builder-2");
  expect(pull.appComments).toHaveLength(1);
  expect(linesOf(app).filter(({ err }) => err)).toEqual([]);
});

test("a second server on one SQLite file is refused", async () => {
  const { env } = await deployment.addReplica();
  expect(await runCli(["serve"], { env: { ...env, PORT: "0" } })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/another server is using it, and replicas need PostgreSQL\n$/),
  });
});
