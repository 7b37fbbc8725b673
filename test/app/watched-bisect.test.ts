import { waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { triageOf, untilItSays, verdictOf } from "./running-app.js";
import { useWatchedMaster } from "./watched-project.js";

const watched = useWatchedMaster(({ url }) => ({ BUILDBOT_CONTROL: url, FOLLOW_UP_SECONDS: "1" }));
const { running, newProject } = watched;

/** The revisions that fail, with their logs. */
const failing = new Map();
beforeAll(() => {
  watched.master.controls.outcome = ({ revision }) => ({ log: failing.get(revision) });
});

async function breakBatch(log, options) {
  const project = newProject(options);
  project.build("linux");
  const pulls = [project.merge(), project.merge(), project.merge()];
  project.build("linux", log);
  return { project, pulls };
}

test.concurrent("an automatic bisection tells only the culprit, and main stays red", async () => {
  const log = LOGS["link error"];
  const { project, pulls } = await breakBatch(log, { config: "autoBisect: true" });
  for (const { mergeCommit } of pulls.slice(1)) failing.set(mergeCommit, log);

  await waitFor(() => verdictOf(pulls[1]) === "this-change", { timeoutMs: 40_000 });
  await waitFor(() => triageOf(pulls[1]).body.includes("The cause is"), { timeoutMs: 20_000 });
  const [breakage, another] = await project.red();
  expect(another).toBeUndefined();
  expect(breakage.suspects[0]).toMatchObject({ number: 2, blame: "this-change" });
  expect([pulls[0].appComments, pulls[2].appComments]).toEqual([[], []]);
});

test.concurrent(
  "a silent suspect can ask for a rebuild, whose pass turns nothing green",
  async () => {
    const { project, pulls } = await breakBatch(LOGS.mismatch);
    await project.red();
    expect(pulls[0].appComments).toEqual([]);

    await running.say(pulls[0], "triager", "/triage rebuild");
    await untilItSays(pulls[0], "did not show this failure");
    expect(await project.red()).toHaveLength(1);
  },
);
