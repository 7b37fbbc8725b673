import { fillPasted, LONG_LOG, PASTED_QUERIES } from "./pasted-queries.js";
import { fillSample } from "./sample-history.js";
import { REPO, startDashboard } from "./start-dashboard.js";

let dashboard;
beforeAll(async () => fillSample((dashboard = await startDashboard())));
afterAll(() => dashboard.close());

test.each([
  [{ q: "no space left" }, [3, 2, 2, 1]],
  [{ q: "  NO  Space\r\nleft " }, [3, 2, 2, 1]],
  [{ q: "éLAN's" }, [6]],
  [{ q: "lanes.mlir" }, [6]],
  [{ q: "dialect\\lanes" }, [6]],
  [{ q: "FAIL: MLIR :: Dialect/lanes.mlir (3 of 90)" }, [6]],
  [{ q: "windows-msvc" }, [8, 7]],
  [{ q: "board-2" }, [3]],
  [{ q: "%" }, [4, 4, 4, 4]],
  [{ q: "_" }, [4, 4, 4, 4]],
  [{ q: 'overlap"' }, [6]],
  [{ q: "no_space" }, []],
  [{ q: "no%left" }, []],
  [{ q: "!" }, []],
  [{ q: "\\" }, []],
  [{ q: "[" }, []],
  [{ q: "' or '1'='1" }, []],
  [{ builder: "arm-quick", worker: "board-1" }, [2, 1]],
  [{ builder: "arm" }, []],
  [{ q: "quiet.c", verdict: "this-change" }, [8]],
  [{ q: "quiet.c", repo: "Example/Compiler", verdict: "" }, [8, 7]],
  [{ q: "quiet.c", repo: "example/other" }, []],
  [{ perPage: "2", page: "2" }, [6, 4]],
])("%j finds the failures of threads %j", async (parameters, threads) => {
  const { items } = await dashboard.json(`/search?${new URLSearchParams(parameters)}`);
  expect(items.map(({ thread }) => thread.number)).toEqual(threads);
});

test.each([
  [`builder=${"x".repeat(501)}`, "The parameter builder must be at most 500 characters."],
  ["builder=a%00b", "The parameter builder must not hold a NUL character."],
  ["verdict=guilty", "The parameter verdict must be one of this-change, not-this-change, unclear."],
])("a bad search is refused with its reason (%#)", async (query, error) => {
  const response = await dashboard.get(`/api/v1/search?${query}`);
  expect([response.status, await response.json()]).toEqual([400, { error }]);
});

describe("what people paste", () => {
  let pasted, fingerprint;
  beforeAll(async () => (fingerprint = await fillPasted((pasted = await startDashboard()))));
  afterAll(() => pasted.close());
  const find = (q, more = {}) => pasted.json(`/search?${new URLSearchParams({ q, ...more })}`);
  const threadsOf = ({ items }) => items.map(({ thread }) => thread.number);

  test.each(PASTED_QUERIES)("%s", async (...[, q, threads, isLoose = false]) => {
    const found = await find(q);
    expect([threadsOf(found), found.isLoose]).toEqual([threads, isLoose]);
  });

  test("an incident's id, or its page's address", async () => {
    for (const q of [fingerprint, `${pasted.origin}/repos/${REPO}/incidents/${fingerprint}?page=2`])
      expect(threadsOf(await find(q))).toEqual([107, 101]);
  });

  test("a later page keeps to the reading that filled the first", async () => {
    const pageOf = async (page) =>
      threadsOf(await find("CodeGen/ARM/widen.ll", { page, perPage: 1 }));
    expect([await pageOf(1), await pageOf(2)]).toEqual([[104], []]);
    expect(threadsOf(await find("left unplaced", { asOf: "2019-04-01T10:00:00Z" }))).toEqual([101]);
  });

  test.each([
    ["a form", new URLSearchParams({ q: `password=hunter2hunter2\n${LONG_LOG}` })],
    ["a file", LONG_LOG],
  ])("a long log is posted as %s, and leads to a short address", async (_, body) => {
    const response = await pasted.get(`/api/v1/search?repo=${REPO}`, { method: "POST", body });
    const location = response.headers.get("location");
    expect([response.status, location.length < 4000]).toEqual([303, true]);
    expect(location).not.toContain("hunter2");
    const found = await (await pasted.get(location)).json();
    expect([threadsOf(found), found.search.repo]).toEqual([[107, 101], REPO]);
  });

  test("a log past the limit is refused with its reason", async () => {
    const response = await pasted.get("/api/v1/search", {
      method: "POST",
      body: "x".repeat(2 ** 21 + 1),
    });
    expect([response.status, (await response.json()).error]).toEqual([
      413,
      expect.stringContaining("2 MB"),
    ]);
  });
});

test("the start of a word finds each word that it begins, be they few or many", async () => {
  const own = await startDashboard();
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const many = letters.flatMap((letter) => [`quokka${letter}`, `quokkaz${letter}`]).join(" ");
  const words = ["wombats dig", "wombatish", "wombat", "womb", many, "quokkazzz"];
  for (const [index, text] of words.entries())
    await own.report(index + 1, `2026-03-0${index + 1}T00:00:00Z`, `a.c:1:1: error: ${text}`);
  const threads = async (q) =>
    (await own.json(`/search?q=${q}`)).items.map(({ thread }) => thread.number);

  expect(await threads("womba")).toEqual([3, 2, 1]);
  expect(await threads("wombats+di")).toEqual([1]);
  expect(await threads("quokk")).toEqual([6, 5]);
  await own.close();
});
