import { failBatch } from "../app/failed-batch.js";
import { ROLES, triageOf } from "../app/running-app.js";
import { surviveCrashStorm } from "../server/crash-storm.js";
import { answered, CREATE, EDIT, linesOf, report, useDeployment } from "../server/deployment.js";
import { setAsideAndRetry } from "../server/set-aside.js";
import { startMaster } from "../support/buildbot/master.js";
import { faults, waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();
const deployment = useDeployment({ ownProcess: true });
let env;
beforeEach(async () => (env = { DATABASE_URL: await postgres.createDatabase() }));

/** Freezes the only replica with a write on its way to GitHub, and starts another. */
async function stallDuring(operation, act) {
  const { app, github } = deployment;
  const write = github.inject(faults.hang, { on: operation, times: 1 });
  await act();
  await waitFor(() => write.hits > 0);
  process.kill(app.pid, "SIGSTOP");
  github.webhooks.targets = [];
  await deployment.addReplica(env);
  return async function wakeUp() {
    const [stalled] = github.requestsTo(operation).filter(({ answer }) => !answer);
    write.lift();
    await waitFor(() => stalled.answer);
    process.kill(app.pid, "SIGCONT");
  };
}

test("replicas start together, and survive kill -9 during 500 deliveries", async () => {
  await deployment.startGitHub();
  await Promise.all([1, 2].map(() => deployment.addReplica({ ...env, REDELIVERY_SECONDS: "2" })));
  await surviveCrashStorm(deployment);
  expect(deployment.replicas.flatMap(linesOf).filter(({ err }) => err)).toEqual([]);
}, 300_000);

test("replicas work behind PgBouncer in transaction mode, and leave no lock behind", async () => {
  const DATABASE_URL = await postgres.throughPgBouncer(env.DATABASE_URL);
  await deployment.startGitHub();
  await Promise.all([1, 2].map(() => deployment.addReplica({ DATABASE_URL })));
  await deployment.app.restart();
  const pulls = await Promise.all([1, 2, 3, 4].map(() => deployment.answeredPull()));
  await deployment.drained();

  expect(pulls.map(({ appComments }) => appComments.length)).toEqual([1, 1, 1, 1]);
  expect(deployment.replicas.flatMap(linesOf).filter(({ err }) => err)).toEqual([]);
  const locks = () => postgres.query("select 1 from pg_locks where locktype = 'advisory'");
  await waitFor(async () => (await locks()).length === 0, { what: "no advisory lock" });
}, 120_000);

test("the twin that a stalled worker posts is deleted", async () => {
  await deployment.addReplica(env);
  const pull = deployment.newPull();
  const wakeUp = await stallDuring(CREATE, () => pull.comment("llvm-ci", report()));
  const first = await answered(pull);
  await deployment.drained(deployment.replicas[1]);

  // With no webhook to tell of the twin, the stalled worker has to own up.
  deployment.github.webhooks.targets = [];
  await wakeUp();
  await waitFor(() => deployment.requestsAbout(pull, "issues/delete-comment").length > 0);
  await deployment.drained();
  expect(pull.appComments).toEqual([first]);
}, 120_000);

test("the stale edit that a stalled worker makes is repaired", async () => {
  await deployment.addReplica(env);
  const pull = await deployment.answeredPull();
  const wakeUp = await stallDuring(EDIT, () => pull.comment("llvm-ci", report("builder-2")));
  await pull.comment("llvm-ci", report("builder-3"));
  await answered(pull, "builder-3");
  await deployment.drained(deployment.replicas[1]);

  await wakeUp();
  expect(pull.appComments[0].body).not.toContain("builder-3");
  await answered(pull, "builder-3");
  expect(pull.appComments).toHaveLength(1);
}, 120_000);

test("a replica that gets SIGTERM hands its unfinished job to another", async () => {
  const leaving = await deployment.addReplica(env);
  const write = deployment.github.inject(faults.hang, { on: CREATE, times: 1 });
  const pull = await deployment.reportedPull();
  await waitFor(() => write.hits > 0);
  await deployment.addReplica(env);
  expect(await leaving.stop()).toBe(0);
  await answered(pull);
});

test("a job that keeps failing is set aside, shown, and retried from the command line", () =>
  setAsideAndRetry(deployment, env));

describe("with a master", () => {
  let master;
  beforeEach(async () => (master = await startMaster()));
  afterEach(() => master.close());
  const startBoth = async (more) => {
    await deployment.startGitHub();
    await Promise.all([1, 2].map(() => deployment.addReplica({ ...env, ...more })));
  };

  test("two replicas keep one job that polls it", async () => {
    await startBoth({ BUILDBOT_WATCH: master.url, WATCH_SECONDS: "600" });
    await waitFor(() => master.requests.some(({ path }) => path === "builders"));
    await Promise.all(deployment.replicas.map((app) => app.idle()));
    expect(master.requests.filter(({ path }) => path === "builders")).toHaveLength(1);
    expect(await deployment.app.metrics()).toContain('jobs{state="delayed"} 1');
  });

  test("two replicas that both get a repeated command start each build and draft once", async () => {
    await startBoth({ BUILDBOT_CONTROL: master.url, FOLLOW_UP_SECONDS: "1" });
    const { github } = deployment;
    github.registration.permissions.contents = "write";
    const running = {
      newRepo: (options) => github.addRepo("acme/llvm-project", { roles: ROLES, ...options }),
      say: async (thread, author, body) => {
        await thread.comment(author, body);
        await waitFor(() => triageOf(thread));
      },
    };
    const { reported } = await failBatch(running, master, { log: LOGS["link error"], culprit: 4 });
    const twice = (pull, command) =>
      Promise.all([1, 2].map(() => pull.comment("triager", command)));
    const untilItSays = (pull, words) =>
      waitFor(() => triageOf(pull)?.body.includes(words), { timeoutMs: 45_000 }).catch(() => {
        throw new Error(
          `No "${words}" in:\n${pull.appComments.map(({ body }) => body).join("\n")}`,
        );
      });

    await twice(reported, "/triage bisect");
    await untilItSays(reported, "The cause is");
    const built = master.controls.requests.map(({ revision }) => revision);
    expect(built).toEqual([...new Set(built)]);

    await twice(reported, "/triage revert");
    await untilItSays(reported, "is a draft that reverts");
    await Promise.all(deployment.replicas.map((app) => app.idle()));
    expect(github.requestsTo("graphql")).toHaveLength(1);
  }, 240_000);
});
