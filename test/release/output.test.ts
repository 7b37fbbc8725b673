import { runCli } from "../support/start-app.js";
import {
  findLosses,
  findLossesInOutput,
  FOLDER,
  parseLines,
  readFrozen,
  READS_AS_RELEASED,
} from "./frozen.js";

/** Each fixture log whose fingerprints differ from the release's, with those that it has now. */
const CHANGED_FINGERPRINTS = {
  gtest: ["ce27e7cba83cf416"],
  unittest: ["d0f4651c58b6b22d", "8d17a9d55efff6dc"],
};

test.each(JSON.parse(readFrozen("cli.json")))(
  "$args prints all that the release printed",
  async ({ args, input, results }) => {
    const { stdout } = await runCli(args, { input, cwd: FOLDER });
    expect(findLossesInOutput(results, parseLines(stdout))).toEqual([]);
  },
);

test("fingerprints change only with DERIVATION_VERSION, and only those that are listed", async () => {
  const pinned = JSON.parse(readFrozen("fingerprints.json"));
  const names = Object.keys(pinned);
  const files = names.map((name) => `../logs/${name}/log.txt`);
  const results = parseLines(
    (await runCli(["explain", "--json", ...files], { cwd: FOLDER })).stdout,
  );
  const changed = names
    .map((name, index) => [name, results[index].failures.map(({ fingerprint }) => fingerprint)])
    .filter(([name, fingerprints]) => fingerprints.join() !== pinned[name].join());

  expect(Object.fromEntries(changed)).toEqual(READS_AS_RELEASED ? {} : CHANGED_FINGERPRINTS);
});

test.each([
  ["a lost key", { a: null }, {}],
  ["a changed value", { a: [1] }, { a: [2] }],
  ["a changed type", { summary: "text" }, { summary: null }],
  ["a lost item", { evidence: [{ rule: "a" }] }, { evidence: [{ rule: "b" }] }],
  ["a changed order", { failures: [1, 2] }, { failures: [2, 1] }],
])("the comparison notices %s", (_, released, now) => {
  expect(findLossesInOutput(released, now)).not.toEqual([]);
  expect(findLosses(released, { ...released, added: true })).toEqual([]);
});
