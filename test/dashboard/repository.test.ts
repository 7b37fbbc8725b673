import { fillSample, pathsOf } from "./sample-history.js";
import { REPO, startDashboard } from "./start-dashboard.js";

const PATH = `/repos/${REPO}`;
let dashboard, sample;
beforeAll(async () => {
  dashboard = await startDashboard();
  sample = await fillSample(dashboard);
});
afterAll(() => dashboard.close());

const verdicts = (guilty, cleared, unclear) => ({
  "this-change": guilty,
  "not-this-change": cleared,
  unclear,
});

test("the period ends at the latest failure, however old, and the page says so", async () => {
  expect(await dashboard.json(PATH)).toMatchObject({
    period: { from: "2019-02-19", until: "2019-03-20", days: 30 },
    verdicts: verdicts(5, 3, 2),
  });
  expect(await dashboard.text(PATH)).toContain("19 Feb 2019 to 20 Mar 2019");
});

test("days run from midnight to midnight in UTC", async () => {
  expect((await dashboard.json(`${PATH}?days=3&until=2019-03-02`)).days).toEqual([
    { date: "2019-02-28", verdicts: verdicts(0, 0, 0) },
    { date: "2019-03-01", verdicts: verdicts(0, 2, 0) },
    { date: "2019-03-02", verdicts: verdicts(0, 1, 0) },
  ]);
});

test("incidents rank by innocent pull requests, each counted once, and then by failures", async () => {
  const { disk, crash, quiet, lanes } = sample;
  expect((await dashboard.json(`${PATH}/incidents`)).items).toMatchObject([
    { fingerprint: disk.fingerprint, innocentPulls: 2, failures: 3, signature: "disk-full" },
    { fingerprint: crash.fingerprint, innocentPulls: 0, failures: 4 },
    { fingerprint: quiet.fingerprint, innocentPulls: 0, failures: 2 },
    { fingerprint: lanes.fingerprint, innocentPulls: 0, failures: 1 },
  ]);
});

test.each([20, 31, 75, 365, 3660])(
  "over %i days, trends and builders add up to the total",
  async (days) => {
    const overview = await dashboard.json(`${PATH}?days=${days}`);
    const sum = (counts) => counts.reduce((total, count) => total + count);
    expect([
      sum(Object.values(overview.verdicts)),
      sum(overview.incidents.items.flatMap(({ trend }) => trend)),
      sum(overview.builders.items.map(({ failures }) => failures)),
    ]).toEqual(Array(3).fill(days < 75 ? 10 : 11));
    expect(await dashboard.text(`${PATH}?days=${days}`)).not.toMatch(/NaN|undefined|Infinity/);
  },
);

test("what no signature matches is listed as unexplained", async () => {
  expect((await dashboard.json(`${PATH}/unexplained`)).items).toMatchObject([
    { fingerprint: sample.crash.fingerprint, hasCause: true },
    { fingerprint: sample.quiet.fingerprint, hasCause: false },
    { fingerprint: sample.lanes.fingerprint, hasCause: true },
  ]);
});

test("builders and workers rank by their failures in the period", async () => {
  const { builders, workers } = await dashboard.json(`${PATH}?days=10&until=2019-03-10`);
  expect(builders.items).toEqual([
    { name: "x86-debug", failures: 4, verdicts: verdicts(4, 0, 0) },
    { name: "arm-quick", failures: 2, verdicts: verdicts(0, 2, 0) },
    { name: "arm-full", failures: 1, verdicts: verdicts(0, 1, 0) },
  ]);
  expect(workers.items.map(({ name }) => name)).toEqual(["rack-1", "board-1", "board-2"]);
});

test("a thread is overruled once, by its last standing word, however late that came", async () => {
  const own = await startDashboard();
  await fillSample(own);
  await own.mark("unrelated", 8, "2019-03-26T10:00:00Z");
  await own.mark("caused", 7, "2019-03-26T10:00:00Z", { undoneBy: "an undo" });
  await own.mark("flaky", 6, "2019-03-26T10:00:00Z");
  await own.mark("caused", 1, "2019-03-15T10:00:00Z");
  expect(await own.json(`${PATH}/overrules`).finally(own.close)).toMatchObject({
    threads: 6,
    caused: 0,
    unrelated: 1,
    items: [{ thread: 8, kind: "unrelated", author: "maintainer" }],
  });
});

test.each(["incidents", "unexplained", "builders", "workers"])(
  "the pages of %s make up the whole list",
  async (list) => {
    const items = [];
    for (let page = 1; page !== null;) {
      const answer = await dashboard.json(`${PATH}/${list}?perPage=1&page=${page}`);
      expect(answer.items).toHaveLength(1);
      items.push(...answer.items);
      page = answer.nextPage;
    }
    expect(items).toEqual((await dashboard.json(`${PATH}/${list}`)).items);
    expect(await dashboard.text(`${PATH}/${list}?page=9`)).toContain("The list ends before page 9");
  },
);

test("an empty period, and an empty repository, say what to do", async () => {
  await dashboard.fact({ fact: "repository", repo: "example/new", isPrivate: false });
  expect(await dashboard.text(`${PATH}?until=2018-01-01`)).toContain("Choose a longer period");
  expect(await dashboard.text("/repos/example/new")).toContain("backfill example/new");
});

test("names match in any letter case, and with a slash at the end", async () => {
  for (const path of pathsOf(REPO, sample.disk.fingerprint, 2)) {
    expect(await dashboard.json(`${path.replace(REPO, REPO.toUpperCase())}/`)).toEqual(
      await dashboard.json(path),
    );
  }
});

test("every link within the dashboard leads to a page", async () => {
  const pages = await Promise.all(
    ["/", "/search", ...pathsOf(REPO, sample.crash.fingerprint, 4)].map((path) =>
      dashboard.text(path),
    ),
  );
  const links = new Set(pages.join("").match(/(?<=href=")\/[^"]*/g));
  expect(links.size).toBeGreaterThan(40);
  for (const link of links) await dashboard.text(link.replaceAll("&amp;", "&"));
});

test.each([
  ["page=0", "page must be a whole number from 1 to 10000"],
  ["page=-1", "page must be"],
  ["page=1.5", "page must be"],
  ["page=1e3", "page must be"],
  [`page=${"9".repeat(400)}`, "page must be"],
  ["perPage=101", "perPage must be a whole number from 1 to 100"],
  ["days=all", "days must be"],
  ["until=2019-02-30", "until must be a date such as"],
  ["until=0001-01-01", "until must be in 1970 or later"],
])("%s is refused", async (query, reason) => {
  for (const prefix of ["", "/api/v1"]) {
    const response = await dashboard.get(`${prefix}${PATH}/incidents?${query}`);
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringContaining(reason),
    ]);
  }
});

test.each([
  "/threads/99",
  "/threads/99999999999",
  "/threads/x",
  "/incidents/abc",
  "/incidents/%00",
  "/%ff",
])("%s is not found", async (rest) => {
  expect((await dashboard.get(PATH + rest)).status).toBe(404);
});

test("it is read-only", async () => {
  const response = await dashboard.get(`/api/v1${PATH}`, { method: "DELETE" });
  expect([response.status, response.headers.get("allow")]).toEqual([405, "GET, HEAD"]);
});

test("a repository that is not watched does not pass for green", async () => {
  expect(await dashboard.json(`${PATH}/now`)).toMatchObject({ isWatched: false, breakages: [] });
  expect(await dashboard.text(`${PATH}/now`)).toContain("BUILDBOT_WATCH");
  expect(await dashboard.text(PATH)).not.toContain("Nothing is red");
});
