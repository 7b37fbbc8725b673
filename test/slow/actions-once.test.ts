import { failBatch } from "../app/failed-batch.js";
import { GVN, ROLES, triageOf } from "../app/running-app.js";
import { startMaster } from "../support/buildbot/master.js";
import { faults, startGitHub, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { startApp } from "../support/start-app.js";

let github, master, app;
const running = {
  newRepo: (options) => github.addRepo("acme/llvm-project", { roles: ROLES, ...options }),
  say: (thread, author, body) => thread.comment(author, body).then(() => app.idle()),
};

beforeEach(async () => {
  [github, master] = await Promise.all([startGitHub(), startMaster()]);
  const env = { BUILDBOT_CONTROL: master.url, FOLLOW_UP_SECONDS: "1" };
  app = await startApp({ github, env, ownProcess: true });
});
afterEach(async () => {
  await app.close();
  await Promise.all([github.close(), master.close()]);
});

const untilItSays = (pull, words) =>
  waitFor(() => triageOf(pull).body.includes(words), { timeoutMs: 60_000, what: words });

test("killed while it asks for a build, the App goes on from that build", async () => {
  const { reported } = await failBatch(running, master, { log: LOGS["link error"] });
  master.controls.status = "hang";
  await reported.comment("triager", "/triage bisect");
  await waitFor(() => master.controls.requests.length > 0);
  await app.kill();
  master.controls.status = 200;
  await app.restart();

  await untilItSays(reported, "The cause is");
  const built = master.controls.requests.map(({ revision }) => revision);
  expect(built).toEqual([...new Set(built)]);
}, 120_000);

test("killed while it asks for a draft, the App finds that draft", async () => {
  github.registration.permissions.contents = "write";
  const pull = running.newRepo().addPull({ files: [GVN] });
  await running.say(pull, "llvm-ci", llvmComment(LOGS.assertion));
  const injection = github.inject(faults.writeThenHang, { on: "graphql" });
  await pull.comment("triager", "/triage revert");
  await waitFor(() => injection.hits > 0);
  await app.kill();
  injection.lift();
  await app.restart();

  await untilItSays(pull, "is a draft that reverts");
  expect(github.requestsTo("graphql")).toHaveLength(1);
}, 120_000);

test("a build that never starts ends in a message, and may then be asked for again", async () => {
  const { reported, outcome } = await failBatch(running, master);
  master.controls.outcome = () => null;
  await running.say(reported, "triager", "/triage rebuild");
  await untilItSays(reported, "The build never started");
  expect(master.controls.requests).toHaveLength(1);

  master.controls.outcome = outcome;
  await running.say(reported, "triager", "/triage rebuild");
  await untilItSays(reported, "and failed in the same way");
}, 120_000);
