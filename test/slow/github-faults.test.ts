import { faults, waitFor } from "../support/github/index.js";
import { answered, CREATE, EDIT, report, useSharedApp } from "../server/deployment.js";

const deployment = useSharedApp({}, { allowErrors: true });

function struckPull(fault, scope, repo?) {
  const pull = deployment.newPull(repo);
  return { pull, fault: deployment.github.inject(fault, { repo: pull.repo, ...scope }) };
}

test.concurrent.each([
  ["answers 502", faults.writeThen502],
  ["drops the connection", faults.writeThenDrop],
  ["breaks off its answer", faults.cutShort],
])("when GitHub creates the comment and then %s, there is no second", async (_, kind) => {
  const { pull } = struckPull(kind, { on: CREATE, times: 1 });
  await pull.comment("llvm-ci", report());
  await waitFor(() => deployment.logOf(pull).some(({ msg }) => msg.startsWith("A job failed")));
  await pull.comment("llvm-ci", report("builder-2"));
  await answered(pull, "builder-2");
  expect(pull.appComments).toHaveLength(1);
  expect(deployment.requestsAbout(pull, CREATE)).toHaveLength(1);
});

test.concurrent("a config that breaks off is not taken for none", async () => {
  const repo = deployment.github.addRepo("cut/config", { config: "reporters: [our-bot]\n" });
  const { pull, fault } = struckPull(faults.cutShort, { on: "repos/get-content", times: 1 }, repo);
  await pull.comment("our-bot", report());
  await answered(pull);
  expect(fault.hits).toBe(1);
});

test.concurrent("a list of comments that breaks off is not taken for empty", async () => {
  const pull = await deployment.reportedPull();
  await answered(pull);
  deployment.github.inject(faults.cutShort, { repo: pull.repo, on: "issues/list-comments" });
  await pull.comment("a-contributor", "/triage");
  await waitFor(() => deployment.logOf(pull).some(({ err }) => /cut short/.test(err?.message)));
  expect(pull.appComments).toHaveLength(1);
});

test.concurrent("after a 5xx it waits a second or so, and then longer", async () => {
  const { pull } = struckPull(faults.status(500), { on: CREATE, times: 2 });
  await pull.comment("llvm-ci", report());
  await answered(pull);
  const [first, second, third] = deployment.requestsAbout(pull, CREATE).map(({ at }) => at);
  expect(second - first).toBeGreaterThanOrEqual(1000);
  expect(third - second).toBeGreaterThanOrEqual(2000);
  expect(deployment.logOf(pull).flatMap(({ err, msg }) => (err ? msg : []))).toEqual([
    "A job failed and will run again in about 1 s",
    "A job failed and will run again in about 2 s",
  ]);
});

test.concurrent.each([
  ["primary", faults.primaryRateLimit],
  ["secondary", faults.secondaryRateLimit],
])("at a %s rate limit the whole installation waits, and finishes later", async (_, limit) => {
  const soonest = Date.now() + 3000;
  const { pull } = struckPull(limit(3), { on: CREATE, times: 1 });
  await pull.comment("llvm-ci", report());
  await waitFor(() => deployment.logOf(pull).some(({ msg }) => msg.includes("rate limit")));
  const callsBefore = deployment.requestsAbout(pull).length;

  const sibling = await deployment.reportedPull(pull.repo);
  await Promise.all([answered(pull), answered(sibling)]);
  expect(deployment.requestsAbout(pull)[callsBefore].at).toBeGreaterThanOrEqual(soonest);
  expect(deployment.logOf(pull).filter(({ err }) => err)).toEqual([]);
});

test.concurrent("one installation's spent quota does not stop another", async () => {
  const spent = deployment.newPull();
  deployment.github.setQuota(spent.repo.owner, { remaining: 0 });
  await spent.comment("llvm-ci", report());
  await waitFor(() => deployment.logOf(spent).some(({ msg }) => msg.includes("rate limit")));
  await answered(await deployment.reportedPull());
  expect(deployment.requestsAbout(spent)).toHaveLength(1);
});

test.concurrent("thirty builders on one pull request cost a few edits", async () => {
  const pull = await deployment.reportedPull();
  await answered(pull);
  for (let builder = 2; builder < 30; builder++) {
    await pull.comment("llvm-ci", report(`builder-${builder}`));
  }
  await pull.comment("llvm-ci", report("builder-30", "Height"));
  await answered(pull, "Height");
  expect(pull.appComments).toHaveLength(1);
  expect(deployment.requestsAbout(pull, EDIT).length).toBeLessThanOrEqual(5);
});

test("one installation's backlog does not hold up another's thirty builders", async () => {
  const { pull: first, fault } = struckPull(faults.hang, {});
  const backlog = Array.from({ length: 100 }, () => deployment.newPull(first.repo));
  await Promise.all(backlog.map((pull) => pull.comment("llvm-ci", report())));

  const other = deployment.newPull();
  const builders = Array.from({ length: 29 }, (_, index) => report(`builder-${index}`));
  await Promise.all(builders.map((text) => other.comment("llvm-ci", text)));
  await other.comment("llvm-ci", report("builder-30", "Height"));
  await answered(other, "Height");
  expect(backlog.flatMap(({ appComments }) => appComments)).toEqual([]);

  fault.lift();
  await Promise.all(backlog.map((pull) => answered(pull)));
});
