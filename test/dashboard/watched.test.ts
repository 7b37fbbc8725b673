import { useWatchedMaster } from "../app/watched-project.js";
import { MARKUP } from "./hostile-history.js";
import { fillWatched, FLAKY_TEST } from "./watched-history.js";

const watched = useWatchedMaster();
const get = (path) => fetch(watched.running.app.url + path);
const text = async (path) => (await get(path)).text();
const json = async (path) => (await get(`/api/v1${path}`)).json();

let plain, hostile, hidden, path, named;
beforeAll(async () => {
  [plain, hostile, hidden] = await Promise.all(
    [{}, { text: MARKUP }, { private: true }].map((options) => fillWatched(watched, options)),
  );
  path = plain.path;
  named = plain.project.builderName;
}, 60_000);

test("what is red now leads the repository's page, without what was mended", async () => {
  const { breakages, badWorkers } = await json(`${path}/now`);
  expect(breakages.map(({ builders }) => builders).sort()).toEqual([
    [named("fast"), named("slow")],
    [named("full")],
  ]);
  expect(badWorkers).toMatchObject([{ worker: `${named("full")}-1`, admin: "Lab team", count: 3 }]);

  const [now] = (await text(path)).split("<h2>History</h2>");
  expect(now).toContain("2 breakages on 3 builders");
  expect(now).toContain(`PR ${plain.guilty.number} by ${plain.guilty.author}`);
  expect(now).toContain("Lab team");
  expect(now).not.toMatch(/array\.f90|frame\.test/);
});

test("a breakage's page has every suspect and every builder", async () => {
  const { guilty, bystander, id } = plain;
  const { suspects, streaks } = await json(`${path}/breakages/${id}`);
  expect([suspects.length, streaks.length]).toEqual([3, 2]);
  expect(await text(`${path}/breakages/${id}`)).toMatch(
    new RegExp(`This change[^]*PR ${guilty.number} by[^]*PR ${bystander.number} by[^]*still red`),
  );
});

test("the list of breakages has the mended ones too, with their reverts", async () => {
  const { items } = await json(`${path}/breakages`);
  expect(items.filter(({ mendedAt }) => mendedAt !== null)).toHaveLength(3);
  expect(await text(`${path}/breakages`)).toMatch(/reverted in PR \d+/);
});

test("a pull request's builds are those at or after its commit, green ones too", async () => {
  const results = async ({ number }) => {
    const { builders, otherBuilders } = await json(`${path}/threads/${number}/builds`);
    const colours = ({ builds }) => builds.map(({ result }) => result[0]).join("");
    return [Object.fromEntries(builders.map((it) => [it.name, colours(it)])), otherBuilders];
  };
  expect(await results(plain.green)).toEqual([
    { [named("fast")]: "sfsfsfsf", [named("slow")]: "sf", [named("full")]: "fff" },
    [named("idle")],
  ]);
  expect((await results(plain.bystander))[0]).toMatchObject({ [named("fast")]: "f" });
  expect(await text(`${path}/threads/${plain.guilty.number}/builds`)).toMatch(
    /Verdict on this pull request[^]*This change/,
  );
});

test("a flake's rate counts the passes, and a reverted failure is no flake", async () => {
  const rate = { flakes: 2, passes: 5, rate: 2 / 7 };
  expect((await json(`${path}/flaky-tests`)).items).toEqual([{ name: FLAKY_TEST, ...rate }]);
  expect((await json(`${path}/flaky-builders`)).items).toEqual([{ name: named("fast"), ...rate }]);
  const totalOf = async (filter) =>
    (await json(`${path}/flakes?${new URLSearchParams(filter)}`)).total;
  expect(await totalOf({ test: FLAKY_TEST })).toBe(2);
  expect(await totalOf({ builder: named("slow") })).toBe(0);
});

test("every link leads to a page, on which names and titles stay text", async () => {
  const pages = (await Promise.all(hostile.paths.map(text))).join("");
  const links = new Set(pages.match(/(?<=href=")\/repos[^"?]*(?=")/g));
  expect([...links]).toContainEqual(expect.stringMatching(/\/builds\/\d+$/));
  expect(pages).toContain("&lt;img src=x");
  for (const link of links) {
    const response = await get(link);
    expect([link, response.status]).toEqual([link, 200]);
    expect(await response.text()).not.toMatch(/<img src=x|<script|NaN|undefined/);
  }
});

test("a private repository's breakages and builds are hidden, also under a public name", async () => {
  const { id: build } = await watched.db
    .selectFrom("streaks")
    .select("thread_id as id")
    .where("breakage_id", "=", hidden.id)
    .executeTakeFirst();
  for (const each of [
    ...hidden.paths,
    `${path}/breakages/${hidden.id}`,
    `${path}/builds/${build}`,
  ]) {
    expect([each, (await get(`/api/v1${each}`)).status]).toEqual([each, 404]);
  }
});

test("it warns when the master has long been out of reach", async () => {
  expect(await text(`${path}/now`)).not.toContain("out of date");
  await watched.running.app.restart({ BUILDBOT_WATCH: "" });
  await watched.db
    .updateTable("watches")
    .set("caught_up_at", Date.now() - 3 * 3_600_000)
    .execute();
  expect(await text(`${path}/now`)).toMatch(/out of date[^]*3 hours ago/);
});
