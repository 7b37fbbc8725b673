import { useApp } from "./running-app.js";

const running = useApp();
const { newRepo, say, failedPull } = running;

async function statusOf(repo) {
  await running.app.idle();
  return (await fetch(`${running.app.url}/repos/${repo.fullName}`)).status;
}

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
