import { outputOfTest, premergeComment } from "../support/premerge-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { GVN, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { say, report } = running;

const BOT = "github-actions[bot]";
const PATH = { path: "llvm/lib/Support/Path.cpp", patch: "@@ -1 +1 @@\n-int a;\n+long a;" };
const tests = { "LLVM.Transforms/GVN/leader.ll": outputOfTest(LOGS.assertion) };
const FAILED = premergeComment({ tests });

const newRepo = () => running.newRepo({ config: "premergeReporters: github-actions" });
const openPull = (repo, files = [GVN]) => repo.addPull({ merged: false, fork: "visitor", files });

test("it is answered only if both its author and its marker are right", async () => {
  const [unconfigured, pull] = [openPull(running.newRepo()), openPull(newRepo())];
  await say(unconfigured, BOT, FAILED);
  await say(pull, "visitor", FAILED);
  await say(pull, BOT, `The formatter failed:\n\`\`\`\n${LOGS.assertion}\n\`\`\``);
  expect([unconfigured.appComments, pull.appComments]).toEqual([[], []]);

  await say(pull, BOT, FAILED);
  expect(verdictOf(pull)).toBe("this-change");
});

test("explain reads it from a pull request's URL, with no config", async () => {
  const pull = openPull(running.newRepo());
  pull.addComment(BOT, FAILED);
  const { stdout } = await runCli(["explain", "--json", pull.url], { env: running.app.env });
  expect(JSON.parse(stdout)).toMatchObject({
    failures: [{ tests: ["LLVM :: Transforms/GVN/leader.ll"] }],
    verdict: { blame: "this-change" },
  });
});

test("success alone gets no answer", async () => {
  const pull = openPull(newRepo());
  await say(pull, BOT, premergeComment());
  expect(pull.appComments).toEqual([]);
});

test("one comment follows both platforms through a push and their edits to success", async () => {
  const pull = openPull(newRepo());
  const before = new Date(Date.now() - 60_000).toISOString();
  const linux = await say(pull, BOT, FAILED, before);
  const windows = await say(pull, BOT, premergeComment({ tests, platform: "Windows" }), before);
  await untilItSays(pull, "pre-merge Windows x64");
  expect(triageOf(pull).body).not.toContain("Failure 2");

  await pull.push();
  await pull.editComment(linux, premergeComment());
  await untilItSays(pull, "No result yet from `pre-merge Windows x64`");
  await pull.editComment(windows, premergeComment({ platform: "Windows" }));
  await untilItSays(pull, "All green");
  expect(pull.appComments).toHaveLength(1);
});

test("what Buildbot has seen on merged changes clears it, and the advisor's word does not", async () => {
  const repo = newRepo();
  const explained = openPull(repo, [PATH]);
  await say(explained, BOT, premergeComment({ tests, isExplained: true }));
  expect(verdictOf(explained)).toBe("unclear");

  for (const build of [1, 2]) {
    const url = `https://ci.example.org/#/builders/1/builds/${build}`;
    await report(repo.addPull({ files: ["llvm/lib/IR/Use.cpp"] }), "assertion", { url });
  }
  const pull = openPull(repo, [PATH]);
  await say(pull, BOT, FAILED, new Date(Date.now() + 5000).toISOString());
  expect(verdictOf(pull)).toBe("not-this-change");
});

test("after the merge, Buildbot's report takes its place", async () => {
  const pull = openPull(newRepo());
  await say(pull, BOT, FAILED);
  await pull.merge();
  await report(pull, "full disk");
  await untilItSays(pull, "No space left");
  expect(triageOf(pull).body).not.toContain("pre-merge");
});
