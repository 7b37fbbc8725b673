import { fillSample } from "./sample-history.js";
import { crashLog, DISK_FULL, REPO, startDashboard } from "./start-dashboard.js";

const PATH = `/repos/${REPO}`;
const TOTAL = /<a class="total" href="([^"]+)"[^>]*>([\d,]+)<\/a>/g;

let dashboard, sample;
beforeEach(async () => {
  dashboard = await startDashboard();
  sample = await fillSample(dashboard);
});
afterEach(() => dashboard.close());

const unescaped = (href) => href.replaceAll("&amp;", "&");
const incidents = async (query = "") => (await dashboard.json(`${PATH}/incidents?${query}`)).items;

function join(number, { anchor }, otherNumber, other) {
  const url = `https://github.com/${REPO}/pull/${otherNumber}`;
  return dashboard.mark("same-as", number, "2019-03-21T10:00:00Z", {
    anchor,
    other: { number: otherNumber, url, anchor: other.anchor },
  });
}

test("every number that is a link has just so many rows behind it", async () => {
  await join(6, sample.lanes, 4, sample.crash);
  const starts = ["/", PATH, `${PATH}?days=9&until=2019-03-10`, `${PATH}?days=365`];
  const pages = [...starts, `${PATH}/builders?days=75`, `${PATH}/unexplained?days=9`];
  pages.push(...Object.values(sample).map(({ fingerprint }) => `${PATH}/incidents/${fingerprint}`));
  const text = (await Promise.all(pages.map((path) => dashboard.text(path)))).join("");
  const totals = new Set([...text.matchAll(TOTAL)].map(([, href, n]) => `${unescaped(href)} ${n}`));

  expect(totals.size).toBeGreaterThan(80);
  for (const shown of totals) {
    const [path] = shown.split(" ");
    expect(`${path} ${(await dashboard.json(path)).items.length}`).toBe(shown);
  }
});

test("a list keeps its filter when another period is chosen", async () => {
  const page = await dashboard.text(`${PATH}/failures?builder=arm-quick&days=30`);
  expect(page).toContain("<h2>2 failures</h2>");
  expect(page).toContain('<input type="hidden" name="builder" value="arm-quick">');
  const [, year] = /href="([^"]+)"[^>]*>1 year/.exec(page);
  expect((await dashboard.json(unescaped(year))).total).toBe(3);
});

test("joined incidents are ranked as one, through a chain of joins", async () => {
  const { disk, crash, lanes, quiet } = sample;
  await join(6, lanes, 4, crash);
  await join(7, quiet, 6, lanes);
  expect(await incidents()).toMatchObject([
    { fingerprint: disk.fingerprint, failures: 3, joined: 0 },
    { fingerprint: crash.fingerprint, failures: 7, joined: 2 },
  ]);
  await join(2, disk, 4, crash);
  expect(await incidents()).toMatchObject([{ failures: 10, innocentPulls: 2 }]);
  expect((await dashboard.json(`${PATH}/unexplained`)).items).toEqual([]);
});

test("a pull request that is to blame for another failure is not innocent", async () => {
  const record = { files: [{ path: "llvm/lib/CodeGen/Widen.cpp" }] };
  await dashboard.report(4, "2019-03-10T11:30:00Z", DISK_FULL, { builder: "arm-quick", record });
  expect((await dashboard.json(`${PATH}/failures?verdict=not-this-change`)).total).toBe(4);
  expect((await incidents())[0]).toMatchObject({ failures: 4, innocentPulls: 2 });
});

test("an incident was last seen within the period", async () => {
  expect(await incidents("until=2019-03-01")).toMatchObject([
    { lastSeenAt: "2019-03-01T23:59:59.000Z" },
  ]);
});

test.each([`${PATH}/incidents`, `${PATH}/builders`, `${PATH}/threads`, "/search"])(
  "new failures do not change the next page of %s",
  async (path) => {
    const [, href] = /rel="next" href="([^"]+)"/.exec(await dashboard.text(`${path}?perPage=2`));
    const next = async () => (await dashboard.json(unescaped(href))).items;
    const before = await next();
    for (const number of [20, 21, 22, 23, 24]) {
      await dashboard.report(number, "2019-04-15T10:00:00Z", crashLog("New"), { builder: "new" });
    }
    expect(before).toHaveLength(2);
    expect(await next()).toEqual(before);
  },
);

test("an incident names the tests of every sighting, and opens all its builders", async () => {
  let found;
  for (let index = 0; index < 15; index++) {
    const log = crashLog("Too many lanes", `LLVM :: CodeGen/lanes-${index % 7}.ll`);
    found = await dashboard.report(30, "2019-03-20T11:00:00Z", log, { builder: `b-${index}` });
  }
  const page = await dashboard.text(`${PATH}/incidents/${found.fingerprint}`);
  expect(page.match(/<code>LLVM :: CodeGen\/lanes-\d.ll/g)).toHaveLength(7);
  expect(page).toMatch(/<summary>And 3 more builders<\/summary>\s*<ul[^]*?b-9/);
});
