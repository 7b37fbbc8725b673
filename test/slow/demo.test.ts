import { execFile } from "node:child_process";
import { promisify } from "node:util";

const demo = (...args) =>
  promisify(execFile)(process.execPath, ["--import", "tsx", "demo/main.ts", ...args]);

test("the demo prints the App's comments, one of which links an earlier incident, and what is red", async () => {
  const { stdout } = await demo();
  expect(stdout.match(/verdict [\w-]+(?= -->)/g)).toEqual(
    [
      "this-change",
      "not-this-change",
      "this-change",
      "this-change",
      "this-change",
      "this-change",
    ].map((blame) => `verdict ${blame}`),
  );
  expect(stdout).toContain("**Seen before:** [PR 101]");
  expect(stdout).toMatch(/PR 201[^]*New with this change[^]*Already failing at its base/);
  expect(stdout.split("Red now")[1]).toMatch(/getArity[^]*this-change .*#144[^]*No space left/);
});

test("it takes the user's own files, and names one that is missing", async () => {
  expect((await demo("demo/examples/undefined-symbol.log")).stdout).toContain("linking failed");
  await expect(demo("missing.log")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("missing.log"),
  });
});
