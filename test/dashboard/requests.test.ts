import { GVN, useApp } from "../app/running-app.js";

const running = useApp();

test("the list of requests says who asked for what, and what came of it", async () => {
  running.github.registration.permissions.contents = "write";
  const repo = running.newRepo();
  const path = `/repos/${repo.fullName}/requests`;
  const get = (address) => fetch(running.app.url + address);
  const askForRevert = async (author) => {
    const pull = await running.failedPull(repo, "assertion", { files: [GVN] });
    await running.say(pull, author, "/triage revert");
    return pull.number;
  };
  const first = await askForRevert("triager");
  await askForRevert("reader");
  const second = await askForRevert("maintainer");

  const { items, asOf } = await (await get(`/api/v1${path}`)).json();
  expect(items).toMatchObject([
    { kind: "revert", requestedBy: "maintainer", thread: { number: second } },
    { requestedBy: "triager", thread: { number: first }, outcome: { type: "drafted" } },
  ]);
  expect(await (await get(path)).text()).toMatch(/triager<\/strong> asked to revert[^]*Drafted as/);

  await askForRevert("maintainer");
  const next = await (await get(`/api/v1${path}?perPage=1&page=2&asOf=${asOf}`)).json();
  expect(next.items).toEqual([items[1]]);
});
