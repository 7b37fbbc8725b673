import { faults, waitFor } from "../support/github/index.js";
import { installationWebhook, repoWebhook } from "../support/github/webhook-payloads.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { triageOf, useApp } from "./running-app.js";

const running = useApp();
const { newRepo, say, failedPull } = running;

async function statusOf({ fullName }) {
  await running.app.idle();
  return (await fetch(`${running.app.url}/repos/${fullName}`)).status;
}

const lastReportDelivery = () =>
  running.github.webhooks.deliveries.findLast(({ payload }) => payload.sender.login === "llvm-ci");

// An import in the server's own process could not go on while the server waits for its lock.
const cli = (args, input?) =>
  runCli([...args, "--db", running.app.env.DATABASE_URL], {
    input,
    ownProcess: input !== undefined,
  });
const isStored = async ({ fullName }) => (await cli(["export"])).stdout.includes(`"${fullName}"`);

test("the dashboard follows a repository that turns private, and public again", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  await repo.makePrivate();
  expect(await statusOf(repo)).toBe(404);
  await repo.makePublic();
  expect(await statusOf(repo)).toBe(200);
});

test("any later webhook makes up for one that was missed, and a stale one reopens nothing", async () => {
  const { github } = running;
  const repo = newRepo({ private: true });
  const pull = await failedPull(repo, "assertion");
  await repo.makePublic();
  expect(await statusOf(repo)).toBe(200);
  const publicized = github.webhooks.deliveries.at(-1);

  github.webhooks.silently(() => repo.makePrivate());
  await say(pull, "reader", "LGTM");
  expect(await statusOf(repo)).toBe(404);
  await github.redeliver(publicized);
  expect(await statusOf(repo)).toBe(404);
});

test("a job from its private days does not hide a repository that was opened since", async () => {
  const repo = newRepo({ private: true });
  await failedPull(repo, "assertion");
  await repo.makePublic();
  // The echo of the App's own comment waits in the queue.
  await waitFor(async () => /state="delayed"[^}]*\} 0$/m.test(await running.app.metrics()));
  expect(await statusOf(repo)).toBe(200);
});

test("an event from before a rename does not undo it", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  const late = lastReportDelivery();
  await repo.rename("renamed");
  await running.app.idle();
  await running.github.redeliver(late);
  await running.app.idle();
  const page = await fetch(`${running.app.url}/repos/${repo.fullName}`, { redirect: "manual" });
  expect(page.status).toBe(200);
});

test("a renamed repository that turns private is hidden while GitHub does not answer", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  const page = `${running.app.url}/repos/${repo.fullName}`;
  const fault = running.github.inject(faults.hang);
  await repo.rename("renamed");
  await repo.makePrivate();
  const { status } = await fetch(page);
  fault.lift();
  expect([status, await statusOf(repo)]).toEqual([404, 404]);
});

test("a former owner's late event does not take a private repository back", async () => {
  const { github } = running;
  const repo = newRepo({ private: true });
  await failedPull(repo, "assertion");
  const [late, formerOwner] = [lastReportDelivery(), repo.owner];
  await repo.transfer(newRepo().owner);
  await running.app.idle();
  await github.redeliver(late);
  await running.app.idle();
  await github.uninstall(formerOwner);
  await running.app.idle();
  expect(await isStored(repo)).toBe(true);
});

test("records imported without --public hide a public repository, until the operator says so", async () => {
  const repo = newRepo();
  const record = { repo: repo.fullName, createdAt: "2026-03-01T12:00:00Z", body: LOGS.assertion };
  const [shown, hidden] = [70, 71].map((number) => JSON.stringify({ ...record, number }));
  await cli(["import", "-", "--public"], shown);
  await cli(["import", "-"], shown);
  expect(await statusOf(repo)).toBe(200);

  expect((await cli(["import", "-"], hidden)).stderr).toContain("import again with --public");
  await failedPull(repo, "assertion");
  await repo.makePublic();
  expect(await statusOf(repo)).toBe(404);
  const exported = (await cli(["export"])).stdout.split("\n");
  expect(exported.find((line) => line.includes(repo.fullName))).toContain('"isPrivate":null');

  await cli(["import", "-", "--public"], hidden);
  expect(await statusOf(repo)).toBe(200);
});

describe("a repository that is transferred to an owner without the App", () => {
  async function transferred() {
    const repo = newRepo();
    await failedPull(repo, "assertion");
    const { fullName, installation } = repo;
    await repo.transfer(`new-${repo.owner}`);
    return { repo, installation, former: { fullName } };
  }

  test("is hidden once it turns private, although no webhook says so", async () => {
    const [{ repo, former }, stillPublic] = [await transferred(), await transferred()];
    await repo.makePrivate();
    await running.app.restart();
    await waitFor(async () => (await statusOf(former)) === 404);
    expect(await statusOf(stillPublic.former)).toBe(200);
  });

  test("is hidden at once if the old installation hears of the transfer", async () => {
    const { repo, installation, former } = await transferred();
    const late = lastReportDelivery();
    const webhook = repoWebhook("repository", repo, "maintainer", { action: "transferred" });
    webhook.payload.installation = { id: installation.id };
    await running.github.webhooks.deliver(webhook);
    expect([await statusOf(former), await statusOf(repo)]).toEqual([404, 404]);

    await running.github.redeliver(late);
    expect(await statusOf(former)).toBe(404);
  });

  test("is deleted when it leaves the installation under its new name", async () => {
    const { repo, installation, former } = await transferred();
    const webhook = installationWebhook("removed", repo.state, installation, [repo]);
    await running.github.webhooks.deliver(webhook);
    await running.app.idle();
    expect(await isStored(former)).toBe(false);
  });
});

test.each([
  [
    "is uninstalled",
    (repo) => running.github.uninstall(repo.owner),
    (repo) => running.github.install(repo.owner),
  ],
  [
    "loses the repository",
    (repo) => repo.removeFromInstallation(),
    (repo) => repo.addToInstallation(),
  ],
])("a report that arrives after the App %s is not stored", async (_, remove, add) => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  const late = lastReportDelivery();
  await remove(repo);
  await running.app.idle();
  await running.github.redeliver(late);
  await running.app.idle();
  expect(await isStored(repo)).toBe(false);

  await add(repo);
  expect(triageOf(await failedPull(repo, "assertion"))).toBeDefined();
});
