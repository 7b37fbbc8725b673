import { fillHistory } from "../../bench/fill-history.js";
import { search } from "../../src/dashboard/queries/search.js";
import { openDatabase } from "../../src/store/open-database.js";
import { useWatchedMaster } from "../app/watched-project.js";
import { fillPasted, PASTED_QUERIES } from "../dashboard/pasted-queries.js";
import { fillSample, pathsOf } from "../dashboard/sample-history.js";
import { REPO, startDashboard } from "../dashboard/start-dashboard.js";
import { fillWatched, FLAKY_TEST } from "../dashboard/watched-history.js";
import { startPostgres } from "../support/postgres.js";

const SEARCHES = [
  "no space",
  "éLAN's",
  "%",
  "_",
  "!",
  "\\",
  'overlap"',
  "windows-msvc",
  "LANES.mlir",
  "x".repeat(3000),
  ...PASTED_QUERIES.map(([, query]) => query),
];

let postgres, onPostgres, onSqlite, sample;
beforeAll(async () => {
  postgres = await startPostgres();
  onPostgres = await startDashboard({ url: await postgres.createDatabase() });
  onSqlite = await startDashboard();
  for (const dashboard of [onPostgres, onSqlite]) {
    sample = await fillSample(dashboard);
    await fillPasted(dashboard);
    const other = { number: 4, url: "https://example.org/4", anchor: sample.crash.anchor };
    await dashboard.mark("same-as", 6, "2019-03-13T10:00:00Z", {
      anchor: sample.lanes.anchor,
      other,
    });
    await dashboard.report(1, "2019-03-15T10:00:00Z", "error: hidden", {
      repo: "acme/private",
      isPublic: false,
    });
    await dashboard.report(9, "2019-03-15T10:00:00Z", "", {
      record: { body: "a.c:1:1: error: no header" },
    });
  }
});
afterAll(async () => {
  await onSqlite?.close();
  await onPostgres?.close();
  await postgres?.close();
});

test("PostgreSQL gives the answers that SQLite gives", async () => {
  const paths = [
    "/repos",
    ...pathsOf(REPO, sample.crash.fingerprint, 4),
    ...pathsOf(REPO, sample.disk.fingerprint, 8).map(
      (path) => `${path}?days=3660&perPage=1&page=2`,
    ),
    ...SEARCHES.map((q) => `/search?${new URLSearchParams({ q })}`),
    `/search?repo=${REPO}&builder=arm-quick&worker=board-1&verdict=not-this-change`,
    "/search",
    `/repos/${REPO}/threads?incident=${sample.disk.fingerprint}&verdict=not-this-change&days=3660`,
    `/repos/${REPO}/failures?incident=${sample.lanes.fingerprint}&days=3660&asOf=2019-03-10T12:00:00Z`,
  ];
  for (const path of paths) {
    expect({ path, ...(await onPostgres.json(path)) }).toEqual({
      path,
      ...(await onSqlite.json(path)),
    });
  }
});

test("so it does for rare and common phrases in a long history, on any page", async () => {
  const answersIn = async (url) => {
    const db = await openDatabase(url);
    const { common, samples, lastAt } = await fillHistory(db, 4000);
    const answers = [];
    for (const q of [samples[3].fingerprint, common.fingerprint, "expected string not found"]) {
      for (const paging of [{ page: 1 }, { page: 12 }, { page: 1, asOf: new Date(lastAt - 2e10) }])
        answers.push((await search(db, "signed-in", { q }, { perPage: 25, ...paging })).items);
    }
    await db.destroy();
    return answers;
  };
  const answers = await answersIn(await postgres.createDatabase());
  expect(answers.slice(3).map((items) => items.length)).toEqual([25, 25, 25, 25, 25, 25]);
  expect(answers[0]).not.toEqual([]);
  expect(answers).toEqual(await answersIn(":memory:"));
});

test.each([
  [`/repos/${REPO}/threads/2147483648`, 404],
  [`/repos/${REPO}?until=9999-12-31&days=3660`, 200],
  ["/repos/a/b%00", 404],
  ["/search?q=a%00b", 400],
])("%s, at the edge of PostgreSQL's types, answers %i", async (path, status) => {
  expect((await onPostgres.get(path)).status).toBe(status);
});

describe("a watched repository", () => {
  let url;
  beforeAll(async () => void (url = await postgres.createDatabase()));
  const watched = useWatchedMaster(() => ({ DATABASE_URL: url }));

  test("has all its pages on PostgreSQL", async () => {
    const { path, paths, green } = await fillWatched(watched);
    const { app } = watched.running;
    const json = async (rest) => (await fetch(`${app.url}/api/v1${path}/${rest}`)).json();
    for (const each of paths)
      expect([each, (await fetch(app.url + each)).status]).toEqual([each, 200]);
    expect((await json("now")).masters).toMatchObject([{ url: watched.master.url }]);
    expect((await json("breakages")).items).toHaveLength(5);
    expect((await json("flaky-tests")).items).toMatchObject([{ name: FLAKY_TEST, rate: 2 / 7 }]);
    expect((await json(`threads/${green.number}/builds`)).builders).toHaveLength(3);
  });
});
