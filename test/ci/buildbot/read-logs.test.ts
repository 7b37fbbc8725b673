import { BuildbotClient } from "../../../src/ci/buildbot/buildbot-client.js";
import { readBuildLogs } from "../../../src/ci/read-build.js";
import { clientFor } from "../../support/buildbot/client-for.js";
import { startMaster } from "../../support/buildbot/master.js";

let master;
beforeEach(async () => (master = await startMaster()));
afterEach(() => master.close());

const read = (build, limits?) => readBuildLogs(clientFor(master.url, limits), build.url);
const numbered = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, index) => `line ${from + index}\n`).join("");
const HEADING = "Step 1 (test) failure: test (failure)\n";

test("reads each failed step: its tests' logs, then its output without the headers", async () => {
  const logs = { "config.log": "PATH=/bin", "FAIL: Demo:: a.c": "why a.c failed" };
  const footer = "command timed out: 60 seconds without output\nprocess killed by signal 9";
  const build = master.build({
    steps: [
      { name: "compile", result: "warnings", log: "unused variable" },
      { name: "test", result: "failure", log: "hello\n\nFailed: 1", logs },
      { name: "bench", result: "failure", log: "running", footer },
    ],
  });
  expect(await read(build)).toEqual({
    header: { builder: "linux-x86", worker: "worker-1", step: 1, stepName: "test" },
    logsComplete: true,
    logs: [
      {
        stepName: "test",
        url: `${build.url}/steps/1/logs/stdio`,
        text: `${HEADING}why a.c failed\nhello\n\nFailed: 1\n`,
      },
      {
        stepName: "bench",
        url: `${build.url}/steps/2/logs/stdio`,
        text: "Step 2 (bench) failure: bench (failure)\nrunning\ncommand timed out: 60 seconds without output\n",
      },
    ],
  });
});

test("a green build has no failed step", async () => {
  expect(await read(master.build())).toMatchObject({
    header: { step: null },
    logs: [],
  });
});

test("the step's line survives a digest that drops it", async () => {
  const digest = async () => ({ text: "the gist", failures: [] });
  const client = new BuildbotClient({ masters: [new URL(master.url)], digest });
  const { logs } = await readBuildLogs(client, master.build({ log: "long" }).url);
  expect(logs[0].text).toBe(`${HEADING}the gist`);
});

test.each([
  ["in pages", { linesPerRequest: 7 }],
  ["in smaller pages when an answer is too large", { answerBytes: 600 }],
])("reads a long log %s", async (_, limits) => {
  const log = numbered(100, 299);
  expect(await read(master.build({ log }), limits)).toMatchObject({
    logs: [{ text: HEADING + log }],
    logsComplete: true,
  });
});

test.each(["logBytes", "buildBytes"])(
  "past %s, it keeps the tail in whole lines",
  async (limit) => {
    const build = master.build({ log: numbered(100, 999) });
    expect(await read(build, { [limit]: 125, linesPerRequest: 4 })).toMatchObject({
      logs: [{ text: HEADING + numbered(990, 999) }],
      logsComplete: false,
    });
    expect(master.requests.length).toBeLessThan(10);
  },
);

test("it stops reading when its time is up", async () => {
  const build = master.build({ log: numbered(1, 1000) });
  master.delayMs = 5;
  const { logsComplete } = await read(build, { buildMs: 100, linesPerRequest: 1 });
  expect(logsComplete).toBe(false);
  expect(master.requests.length).toBeLessThan(100);
});

test("a log that Buildbot has deleted makes the logs incomplete", async () => {
  const build = master.build({ log: "FAIL: a" });
  build.steps[1].logs[0].type = "d";
  expect(await read(build)).toMatchObject({ logs: [], logsComplete: false });
});

test("a build that is still running is read again once it has finished", async () => {
  const client = clientFor(master.url);
  const build = master.build({
    result: "running",
    steps: [
      { name: "test", result: "failure", log: "FAIL: a" },
      { name: "more tests", result: "running", log: "FAIL: b" },
    ],
  });
  expect(await readBuildLogs(client, build.url)).toMatchObject({
    logs: [{ stepName: "test" }],
    logsComplete: false,
  });
  build.result = build.steps[1].result = "failure";
  expect(await readBuildLogs(client, build.url)).toMatchObject({
    logs: [{ stepName: "test" }, { stepName: "more tests" }],
    logsComplete: true,
  });
});
