import { readBuildLogs } from "../../../src/ci/read-build.js";
import { clientFor } from "../../support/buildbot/client-for.js";
import { startMaster } from "../../support/buildbot/master.js";
import { waitFor } from "../../support/github/wait-for.js";

let master, other, client, build;
beforeEach(async () => {
  [master, other] = await Promise.all([startMaster(), startMaster()]);
  client = clientFor(master.url);
  build = master.build({ log: "FAIL: a" });
});
afterEach(() => Promise.all([master.close(), other.close()]));

const errorOf = (promise) =>
  promise.then(
    () => "no error",
    ({ name, message, permanent, retryAt }) => ({ name, message, permanent, retryAt }),
  );

test("calls no master that is off the list", async () => {
  const { url } = other.build();
  expect([client.knows(build.url), client.knows(url)]).toEqual([true, false]);
  const calls = [
    readBuildLogs(client, url),
    client.listNeighbours({ url, number: 1 }),
    client.ping(new URL(other.url)),
  ];
  for (const error of await Promise.all(calls.map(errorOf))) {
    expect(error).toMatchObject({ name: "CiError", permanent: true });
  }
  expect(other.requests).toEqual([]);
});

test("follows a redirect only to a listed master", async () => {
  master.fault = { status: 302, headers: { location: `${other.url}api/v2/builders` } };
  await expect(client.ping(new URL(master.url))).rejects.toThrow("not in BUILDBOT_URLS");
  expect(other.requests).toEqual([]);

  await clientFor(`${master.url},${other.url}`).ping(new URL(master.url));
  expect(other.requests).toHaveLength(1);
});

test("says who it is, and asks for JSON", async () => {
  await client.ping(new URL(master.url));
  expect(master.requests[0].headers).toMatchObject({
    accept: "application/json",
    "user-agent": expect.stringContaining("buildbot-triage"),
  });
});

test("reads a finished build once, however many ask and however they write its link", async () => {
  const links = [build.url, build.url.replace("#/", "#"), `${build.url}/steps/1`];
  await Promise.all(links.map((link) => readBuildLogs(client, link)));
  await readBuildLogs(client, build.url);
  const paths = master.requests.map(({ path }) => path);
  expect(paths).toEqual([...new Set(paths)]);
});

test("its cache is bounded", async () => {
  client = clientFor(master.url, { cacheBytes: 3000 });
  const later = Array.from({ length: 20 }, () => master.build({ log: "FAIL: a" }));
  for (const { url } of [build, ...later, build]) await readBuildLogs(client, url);
  expect(master.requests.filter(({ path }) => path.endsWith("/builds/1"))).toHaveLength(2);
});

test("makes four requests of a master at once, at most", async () => {
  master.delayMs = 20;
  const builds = Array.from({ length: 12 }, () => master.build());
  await Promise.all(builds.map(({ url }) => readBuildLogs(client, url)));
  expect(master.mostAtOnce).toBeLessThanOrEqual(4);
  expect(master.mostAtOnce).toBeGreaterThan(1);
});

test("a master that hangs does not hold up another", async () => {
  client = clientFor(`${master.url},${other.url}`);
  master.fault = "hang";
  for (let count = 0; count < 8; count++) void errorOf(readBuildLogs(client, master.build().url));
  await waitFor(() => master.requests.length === 4);
  await readBuildLogs(client, other.build().url);
  expect(master.requests).toHaveLength(4);
});

test.each([
  ["seconds", () => "2"],
  ["a date", () => new Date(Date.now() + 3000).toUTCString()],
])("stays away for as long as Retry-After says in %s", async (_, retryAfter) => {
  const start = Date.now();
  master.fault = { status: 503, headers: { "retry-after": retryAfter() } };
  const { retryAt } = await errorOf(readBuildLogs(client, build.url));
  expect(retryAt).toBeGreaterThanOrEqual(start + 2000);

  master.fault = null;
  expect(await errorOf(client.listNeighbours(build))).toMatchObject({ retryAt });
  expect(master.requests).toHaveLength(1);
  await waitFor(() => Date.now() >= retryAt);
  expect((await readBuildLogs(client, build.url)).logs).toHaveLength(1);
});

test("a bare 429 keeps it away for a minute", async () => {
  const start = Date.now();
  master.fault = { status: 429 };
  const { retryAt } = await errorOf(readBuildLogs(client, build.url));
  expect(retryAt).toBeGreaterThanOrEqual(start + 60_000);
});

test.each([
  [{ status: 200 }, "did not answer as Buildbot's REST API does"],
  [{ status: 200, body: '{"builds":[]}' }, "did not answer as Buildbot's REST API does"],
  [{ status: 403 }, "answered with status 403"],
  [{ status: 404 }, "answered with status 404"],
  [{ status: 302, headers: { location: "/buildbot/again" } }, "redirects too many times"],
  ["hang", "did not answer within 1 s"],
])("the fault %j is reported plainly, and not remembered", async (fault, problem) => {
  client = clientFor(master.url, { requestMs: 1000 });
  master.fault = fault;
  expect(await errorOf(readBuildLogs(client, build.url))).toEqual({
    name: "CiError",
    message: `${master.url} ${problem}`,
    permanent: false,
    retryAt: null,
  });
  master.fault = null;
  expect((await readBuildLogs(client, build.url)).logs).toHaveLength(1);
});

test("a master that is down is worth another try", async () => {
  await master.close();
  expect(await errorOf(readBuildLogs(client, build.url))).toMatchObject({
    message: `${master.url} could not be reached (ECONNREFUSED)`,
    permanent: false,
  });
  await master.listen();
});

test("a pruned build is not", async () => {
  master.builds = [];
  expect(await errorOf(readBuildLogs(client, build.url))).toMatchObject({ permanent: true });
});

test("ping says when an address has no REST API", async () => {
  const url = new URL("elsewhere/", master.url);
  await expect(clientFor(url.href).ping(url)).rejects.toThrow("has no REST API");
});
