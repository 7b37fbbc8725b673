import { faults } from "../support/github/index.js";
import { answered, CREATE, EDIT, metricsOf, report, useSharedApp } from "../server/deployment.js";

const deployment = useSharedApp();
const WARNING = 40;

test.each([
  ["a locked thread", /locked/, (pull) => (pull.locked = true)],
  ["a deleted thread", /deleted/, (pull) => (pull.deleted = true)],
  ["an archived repository", /archived/, ({ repo }) => (repo.archived = true)],
  [
    "a missing permission to comment",
    /A permission is missing/,
    ({ repo }, github) => github.inject(faults.missingPermission, { repo, on: CREATE }),
  ],
  [
    "a missing permission to read the config",
    /A permission is missing.*buildbot-triage\.yml/,
    ({ repo }, github) => github.inject(faults.missingPermission, { repo }),
  ],
  [
    "a revoked installation",
    /installation is revoked/,
    ({ repo }) => repo.state.installations.delete(repo.owner),
  ],
])("%s stops the work, with one line that says why", async (_, reason, refuse) => {
  const pull = deployment.newPull();
  refuse(pull, deployment.github);
  await pull.comment("llvm-ci", report());
  await deployment.drained();

  expect(deployment.logOf(pull)).toMatchObject([
    { level: WARNING, msg: expect.stringMatching(reason) },
  ]);
  expect(pull.appComments).toEqual([]);
  expect(await metricsOf(deployment.app)).toMatchObject({ 'jobs{state="set_aside"}': 0 });
});

test("an installation that is revoked while its token is in use stops likewise", async () => {
  const { repo } = await deployment.answeredPull();
  repo.state.installations.delete(repo.owner);
  const pull = await deployment.reportedPull(repo);
  await deployment.drained();
  expect(deployment.logOf(pull)).toMatchObject([{ msg: expect.stringMatching(/is revoked/) }]);
});

test.each([
  ["heard of", (act) => act()],
  ["not heard of", (act) => deployment.github.silently(act)],
])("a comment whose deletion the App has %s returns only on /triage", async (_, tell) => {
  const pull = await deployment.answeredPull();
  await tell(() => pull.deleteComment(pull.appComments[0], "a-maintainer"));
  for (const builder of ["builder-2", "builder-3"]) {
    await pull.comment("llvm-ci", report(builder));
    await deployment.drained();
  }
  expect(pull.appComments).toEqual([]);
  expect(deployment.requestsAbout(pull, EDIT).length).toBeLessThanOrEqual(1);

  await pull.comment("a-contributor", "/triage");
  await answered(pull, "builder-3");
  expect(pull.appComments).toHaveLength(1);
});
