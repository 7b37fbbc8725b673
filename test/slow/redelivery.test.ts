import { faults, NO_ANSWER, waitFor } from "../support/github/index.js";
import { answered, report, statusOf, useDeployment } from "../server/deployment.js";

const deployment = useDeployment();
const LIST = "apps/list-webhook-deliveries";
const ASK = "apps/redeliver-webhook-delivery";

async function missedPull() {
  const { webhooks } = deployment.github;
  const pull = deployment.newPull();
  const targets = webhooks.targets.splice(0);
  const status = pull.comment("llvm-ci", report());
  webhooks.targets.push(...targets);
  expect(await status).toBe(NO_ANSWER);
  return pull;
}

test("at start it asks for what it missed, however far down the list, and for nothing else", async () => {
  const app = await deployment.addReplica();
  const pull = await missedPull();
  for (let count = 0; count < 120; count++) await pull.comment("a-contributor", "Thanks!");
  await app.restart();
  await answered(pull);
  expect(deployment.github.requestsTo(ASK)).toHaveLength(1);
});

test("it asks periodically, once for each, and one refusal does not stop the rest", async () => {
  await deployment.addReplica({ REDELIVERY_SECONDS: "1" });
  const { github } = deployment;
  const outage = github.inject(faults.down, { on: LIST });
  github.inject(faults.status(422), { on: ASK, times: 1 });
  const [refused, other] = [await missedPull(), await missedPull()];
  outage.lift();
  await Promise.all([answered(refused), answered(other)]);

  const listings = github.requestsTo(LIST).length;
  await waitFor(() => github.requestsTo(LIST).length >= listings + 2);
  const asked = github.requestsTo(ASK).map(({ path }) => path);
  expect(asked).toEqual([asked[0], expect.not.stringContaining(asked[0]), asked[0]]);
});

test("it starts and accepts webhooks while GitHub is down, and catches up later", async () => {
  const app = await deployment.addReplica();
  await app.stop();
  const missed = await missedPull();
  const outage = deployment.github.inject(faults.down);
  await app.restart();
  expect(await statusOf(app, "/readyz")).toBe(200);
  const pull = await deployment.reportedPull();
  await waitFor(() => deployment.logOf(pull).length > 0);

  outage.lift();
  await Promise.all([answered(pull), answered(missed)]);
});
