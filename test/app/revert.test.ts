import { faults } from "../support/github/index.js";
import { GVN, triageOf, untilItSays, useApp } from "./running-app.js";

const running = useApp(() => ({ FOLLOW_UP_SECONDS: "1", RECHECK_SECONDS: "1" }));
const { newRepo, say, failedPull } = running;

beforeEach(() => {
  running.github.registration.permissions.contents = "write";
});

async function guiltyPull(options) {
  const repo = newRepo(options);
  const pull = await failedPull(repo, "assertion", { files: [GVN], title: "Tune @GVN" });
  const drafts = () => [...repo.threads.values()].filter(({ author }) => author.endsWith("[bot]"));
  return { repo, pull, drafts };
}

test("the author gets one draft, which says what broke, where, and how to reproduce it", async () => {
  const { repo, pull, drafts } = await guiltyPull();
  repo.addCommit({ files: [GVN] });
  repo.addCommit({ files: ["README.md"] });
  await say(pull, "reader", "/triage revert");
  expect(drafts()).toEqual([]);

  await say(pull, pull.author, "/triage revert");
  await say(pull, "triager", "/triage revert");
  const [{ title, body }, second] = drafts();
  expect(second).toBeUndefined();
  expect(running.github.requestsTo("graphql").at(-1).body.variables.input.draft).toBe(true);
  expect(title).toBe('Revert "Tune @GVN"');
  for (const part of [`Reverts ${repo.fullName}#1.`, "value has no leader", "llvm-lit", ", on ["])
    expect(body).toContain(part);
  expect(triageOf(pull).body).toContain("is a draft that reverts this change");
  expect(triageOf(pull).body).toContain("1 later commit touches the same files");
});

test("a revert that is already open is linked", async () => {
  const { repo, pull, drafts } = await guiltyPull();
  repo.addPull({ title: 'Revert "Tune GVN"', body: "Reverts #1", merged: false });
  await say(pull, "triager", "/triage revert");
  expect(triageOf(pull).body).toMatch(/\[PR 2\]\(\S+\) is already open/);
  expect(drafts()).toEqual([]);
});

test("without the permission it gives the command, and works once that is granted", async () => {
  const { pull, drafts } = await guiltyPull();
  running.github.registration.permissions.contents = "read";
  await say(pull, "triager", "/triage revert");
  expect(triageOf(pull).body).toContain("lacks the permission");
  expect(triageOf(pull).body).toContain(`git revert ${pull.mergeCommit}`);

  running.github.registration.permissions.contents = "write";
  await say(pull, "triager", "/triage revert");
  expect(drafts()).toHaveLength(1);
});

test("on a conflict it gives the command and the reason", async () => {
  const { repo, pull } = await guiltyPull();
  repo.addCommit({ files: [{ path: GVN, patch: "@@ -1 +1 @@\n-a\n+b" }] });
  await say(pull, "triager", "/triage revert");
  expect(triageOf(pull).body).toContain("conflict");
  expect(triageOf(pull).body).toContain(`git revert ${pull.mergeCommit}`);
});

test.each([
  ["is found", faults.writeThen502, "is a draft that reverts", 1],
  ["is not made a second time", faults.status(502), "gave no clear answer", 0],
])("after an unclear answer the draft %s", async (_, fault, words, count) => {
  const { pull, drafts } = await guiltyPull();
  const injection = running.github.inject(fault, { on: "graphql" });
  await say(pull, "triager", "/triage revert");
  await untilItSays(pull, words);
  injection.lift();
  expect(injection.hits).toBe(1);
  expect(drafts()).toHaveLength(count);
});

test.each([
  ["revertsPerDay: 0", "`revertsPerDay`"],
  ["mode: dry-run", null],
])("with %s no draft is opened", async (config, words) => {
  const { pull, drafts } = await guiltyPull({ config });
  await say(pull, "triager", "/triage revert");
  expect(drafts()).toEqual([]);
  expect(triageOf(pull)?.body ?? null).toEqual(words && expect.stringContaining(words));
});

test("an issue has nothing to revert, and a log with no build nothing to rebuild", async () => {
  const issue = newRepo().addIssue({ body: "```\nLLVM ERROR: out of registers\n```" });
  await say(issue, "triager", "/triage revert\n/triage rebuild");
  expect(issue.appComments.at(-1).body).toContain("Only a merged pull request");
  expect(issue.appComments.at(-1).body).toContain("No bot has linked this failure to a build");
});
