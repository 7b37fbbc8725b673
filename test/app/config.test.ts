import { litFailure, LOGS } from "../support/sample-logs.js";
import { GVN, markersOf, triageOf, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { newRepo, say, report, failedPull } = running;
const fenced = (log) => `The build failed:\n\n\`\`\`\n${log}\n\`\`\``;

test("a push changes the reporters at once, and any of them may post a fenced log", async () => {
  const repo = newRepo();
  await failedPull(repo, "mismatch");
  await repo.pushConfig("reporters: [our-ci]");
  const pull = repo.addPull({ files: [GVN] });
  await say(pull, "our-ci", fenced(LOGS.assertion));

  expect(verdictOf(pull)).toBe("this-change");
  expect((await failedPull(repo, "assertion")).appComments).toEqual([]);
});

test("it is read once for many reports, and only from the default branch", async () => {
  const repo = newRepo({ defaultBranch: "trunk" });
  await failedPull(repo, "mismatch");
  await repo.push([{ files: [".github/buildbot-triage.yml"] }], "feature");
  await failedPull(repo, "assertion");

  const reads = running.github
    .requestsTo("repos/get-content")
    .filter(({ path }) => path.includes(repo.fullName));
  expect(reads).toHaveLength(1);
  expect(JSON.stringify(reads[0])).not.toContain("feature");
});

test("CPython's bot is heard with no config", async () => {
  const pull = newRepo().addPull({ files: ["Lib/test/test_socket.py"] });
  const header = `Hi! The buildbot **AMD64 Debian 3.x** (tier-1) has failed when building commit ${pull.mergeCommit}.`;
  await say(pull, "bedevere-bot", `${header}\n\nFailed tests:\n\n- test_socket\n`);

  expect(triageOf(pull).body).toMatch(/^\*\*Likely caused[^]*`AMD64 Debian 3\.x`/);
});

test("an ignored builder is left out", async () => {
  const pull = newRepo({ config: "ignoreBuilders: [staging-*]" }).addPull({ files: [GVN] });
  await report(pull, "assertion", { builder: "staging-arm" });
  expect(pull.appComments).toEqual([]);
});

test("on-demand answers only a command, with the history that it kept meanwhile", async () => {
  const repo = newRepo({ config: "mode: on-demand" });
  const earlier = await failedPull(repo, "assertion");
  const pull = await failedPull(repo, "assertion");
  expect([...earlier.appComments, ...pull.appComments]).toEqual([]);

  await say(pull, "reader", "/triage");
  expect(triageOf(pull).body).toContain("**Seen before:** [PR 1]");
});

test("dry-run decides and stores, and posts nothing, not even when it ends", async () => {
  const repo = newRepo({ config: "mode: dry-run\nlabels: { this-change: broke }" });
  const pull = await failedPull(repo, "assertion", { files: [GVN] });
  const asked = await say(pull, "reader", "/triage help");
  await repo.pushConfig("mode: comment");
  await running.app.idle();
  const page = await fetch(`${running.app.url}/api/v1/repos/${repo.fullName}/threads/1`);

  expect([...pull.appComments, ...asked.reactions, ...pull.labels]).toEqual([]);
  expect(await page.text()).toContain("Likely caused by this change");
});

test("the label follows the verdict", async () => {
  const repo = newRepo({
    config: "labels: { this-change: broke the build, not-this-change: unrelated }",
  });
  const pull = await failedPull(repo, "full disk", { files: [GVN] });
  expect([...pull.labels]).toEqual(["unrelated"]);

  await report(pull, "assertion");
  expect([...pull.labels]).toEqual(["broke the build"]);
});

test("a repository's own component map clears what it cannot reach", async () => {
  const config = `components:
    core: { paths: src/core, suites: Core }
    server: { paths: src/server, suites: Server, needs: core }`;
  const repo = newRepo({ config });
  const verdictFor = async (file, test) => {
    const pull = repo.addPull({ files: [file] });
    await say(
      pull,
      "llvm-ci",
      fenced(litFailure(test, "Timeout: Reached timeout of 9 seconds", "TIMEOUT")),
    );
    return verdictOf(pull);
  };

  expect(await verdictFor("src/server/main.c", "Core :: a.c")).toBe("not-this-change");
  expect(await verdictFor("src/core/list.c", "Server :: b.c")).toBe("unclear");
});

test("a built-in signature can be switched off", async () => {
  const known = async (config) =>
    triageOf(await failedPull(newRepo({ config }), "bare cast")).body.includes("Known signature");
  expect([await known(""), await known("disabledSignatures: [cast-wrong-type]")]).toEqual([
    true,
    false,
  ]);
});

test("a broken config keeps the last good one, and the next comment explains it", async () => {
  const repo = newRepo({ config: "reporters: [our-ci]" });
  const pull = repo.addPull({ files: [GVN] });
  await say(repo.addPull(), "our-ci", fenced(LOGS.mismatch));
  await repo.pushConfig("reporters: [other-ci]\nlables: {}");
  await say(pull, "our-ci", fenced(LOGS.assertion));

  expect(markersOf(pull)).toEqual(["verdict this-change"]);
  expect(triageOf(pull).body).toMatch(/is broken[^]*line 2, lables: /);
});

test("a typo in a first config does not end its dry run", async () => {
  const repo = newRepo({ config: "mode: dry-run\r\nreporter: [our-ci]\r\n" });
  expect((await failedPull(repo, "assertion")).appComments).toEqual([]);
});

test.each(["mode: dry-run\nlables: {}", "mode: quiet"])(
  "%j silences a repository that was being answered, until it is mended",
  async (broken) => {
    const repo = newRepo({ config: "mode: comment" });
    expect((await failedPull(repo, "assertion")).appComments).toHaveLength(1);
    await repo.pushConfig(broken);
    expect((await failedPull(repo, "assertion")).appComments).toEqual([]);
    await repo.pushConfig("mode: comment");
    expect((await failedPull(repo, "assertion")).appComments).toHaveLength(1);
  },
);
