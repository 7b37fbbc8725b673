import { fillSample } from "./sample-history.js";
import { startDashboard } from "./start-dashboard.js";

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
  [`q=${"x".repeat(501)}`, "The parameter q must be at most 500 characters."],
  ["builder=a%00b", "The parameter builder must not hold a NUL character."],
  ["verdict=guilty", "The parameter verdict must be one of this-change, not-this-change, unclear."],
])("a bad search is refused with its reason (%#)", async (query, error) => {
  const response = await dashboard.get(`/api/v1/search?${query}`);
  expect([response.status, await response.json()]).toEqual([400, { error }]);
});
