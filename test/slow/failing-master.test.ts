import { triageOf, untilItSays, useApp } from "../app/running-app.js";
import { failureComment, startMaster } from "../support/buildbot/master.js";
import { waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";

const FAULTS = { hangs: "hang", "answers HTML": { status: 200 } };
const masters = {};
beforeAll(async () => {
  for (const name of Object.keys(FAULTS)) masters[name] = await startMaster();
});
afterAll(() => Promise.all(Object.values(masters).map((each) => each.close())));

const running = useApp(() => ({
  BUILDBOT_URLS: Object.values(masters)
    .map(({ url }) => url)
    .join(),
  FOLLOW_UP_SECONDS: "1",
}));

test.each(Object.entries(FAULTS))(
  "when the master %s, the comment goes out from the excerpt, and improves later",
  async (name, fault) => {
    const master = masters[name];
    const files = ["llvm/lib/Support/Path.cpp"];
    const pull = running.newRepo().addPull({ files });
    master.commit({ revision: pull.mergeCommit, files });
    const build = master.build({ log: LOGS.assertion });
    master.fault = fault;
    await pull.comment("llvm-ci", failureComment(build, LOGS["exit code"]));
    await untilItSays(pull, "The excerpt does not show the cause");

    master.fault = null;
    await waitFor(() => triageOf(pull).body.includes("value has no leader"), { timeoutMs: 45_000 });
    expect(triageOf(pull).body).not.toContain("Failure 2");
  },
);
