import { parseLine } from "../../src/archive/lines.js";
import { statedBlame } from "../../src/comment/markers.js";
import { parseConfig } from "../../src/config/parse-config.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { GVN, markersOf, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { newRepo, say, report, failedPull } = running;
const pasted = (log) => `/triage\n\`\`\`\n${LOGS[log]}\n\`\`\``;

/** The triage comment counts by its verdict, as an edit for an earlier fact may land at any time. */
const stateOf = (thread) =>
  thread.comments.map(({ id, body, reactions }) => ({
    id,
    says: statedBlame(body) ?? body,
    reactions: structuredClone(reactions),
  }));

/** Every command is delivered twice, which must change nothing. */
async function command(thread, author, body) {
  const comment = await say(thread, author, body);
  const answered = stateOf(thread);
  await running.github.redeliver();
  await running.app.idle();
  expect(stateOf(thread)).toEqual(answered);

  const reply = thread.appComments.find((each) => each.body.endsWith(`reply ${comment.id} -->`));
  return { reactions: comment.reactions.map(({ content }) => content).join(), reply: reply?.body };
}

const DONE = { reactions: "+1", reply: undefined };
const refused = (words) => ({ reactions: "confused", reply: expect.stringContaining(words) });
const answered = (words) => ({ reactions: "+1", reply: expect.stringContaining(words) });

describe("/triage", () => {
  test("reads reports from before the App was installed", async () => {
    const pull = newRepo().addPull({ files: [GVN] });
    pull.addComment("llvm-ci", llvmComment(LOGS.assertion));

    expect(await command(pull, "reader", "/triage")).toEqual(DONE);
    expect(markersOf(pull)).toEqual(["verdict this-change"]);
  });

  test("triages an issue", async () => {
    const issue = newRepo().addIssue({ body: `\`\`\`\n${LOGS["link error"]}\n\`\`\`` });
    expect(await command(issue, "reader", "/triage")).toEqual(DONE);
    expect(triageOf(issue).body).toMatch(/^\*\*No change to judge\*\*: linking failed/);
  });

  test("triages a pasted log, which clears nothing", async () => {
    const pull = newRepo().addPull({ files: [GVN] });
    expect(await command(pull, "reader", pasted("full disk"))).toEqual(DONE);
    expect(triageOf(pull).body).toContain("No space left on device");
    expect(verdictOf(pull)).toBe("unclear");
  });

  test("says when there is nothing to triage, or a link is to an unlisted master", async () => {
    const pull = newRepo().addPull();
    const link = "/triage http://127.0.0.1:9/#/builders/1/builds/2";
    expect(await command(pull, "reader", "/triage")).toEqual(refused("no failure on this thread"));
    expect(await command(pull, "reader", link)).toEqual(
      refused("not set up to call that Buildbot"),
    );
  });
});

test("help lists the commands, and a typo gets the nearest one", async () => {
  const pull = newRepo().addPull();
  expect(await command(pull, "reader", " /Triage HELP\r\n")).toEqual(
    answered("`/triage fixed-by #N`"),
  );
  expect(await command(pull, "reader", "/triage simlar")).toEqual(
    refused("Did you mean `/triage similar`?"),
  );
  expect(await command(pull, "reader", "> /triage help")).toEqual({
    reactions: "",
    reply: undefined,
  });
});

test("similar lists more than the comment does", async () => {
  const repo = newRepo();
  for (let count = 0; count < 6; count++) await failedPull(repo, "assertion");

  const { reply } = await command(repo.thread(6), "reader", "/triage similar");
  expect(reply.match(/^- \[PR/gm)).toHaveLength(5);
  expect(triageOf(repo.thread(6)).body.match(/^- \[PR/gm)).toHaveLength(3);
});

test("signature drafts one that the config accepts and that then matches", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion on Windows");
  const { reply } = await command(
    await failedPull(repo, "assertion"),
    "reader",
    "/triage signature",
  );
  const [, draft] = /```+yaml\n([^]*?)\n```/.exec(reply);

  expect(reply).toContain("It matches the failures of [PR 1]");
  expect(parseConfig(draft).problems).toEqual([]);
  await repo.pushConfig(draft);
  expect(triageOf(await failedPull(repo, "assertion")).body).toContain("**Known signature:**");
});

test.each([
  "flaky",
  "infra",
  "infra worker",
  "caused",
  "unrelated",
  "same-as #9",
  "fixed-by #9",
  "mute",
  "unmute",
])("%s is refused to a reader", async (words) => {
  const pull = await failedPull(newRepo(), "assertion");
  const before = triageOf(pull).body;
  expect(await command(pull, "reader", `/triage ${words}`)).toEqual(
    refused("needs the triage role"),
  );
  expect(triageOf(pull).body).toBe(before);
});

test.each([
  ["flaky", "as flaky", "assertion", "assertion"],
  ["infra", "as an infrastructure fault", "assertion", "assertion"],
  ["infra worker", "the worker `worker-1` as faulty", "test timeout", "out of memory"],
])(
  "%s is quoted here and on a later pull request, until it is undone",
  async (words, said, firstLog, laterLog) => {
    const repo = newRepo();
    const pull = await failedPull(repo, firstLog);
    expect(await command(pull, "triager", `/triage ${words} seen all week`)).toEqual(DONE);

    for (const thread of [pull, await failedPull(repo, laterLog)]) {
      expect(verdictOf(thread)).toBe("not-this-change");
      expect(triageOf(thread).body).toMatch(
        new RegExp(`\`triager\` marked .*${said} .*“seen all week”`),
      );
    }
    expect(await command(pull, "reader", "/triage undo")).toEqual(refused("needs the triage role"));
    expect(await command(pull, "maintainer", "/triage undo")).toEqual(DONE);
    expect(verdictOf(pull)).toBe("unclear");
    expect(triageOf(await failedPull(repo, laterLog)).body).not.toContain("seen all week");
  },
);

test("a mark also clears those that met the flake before it, but not the first", async () => {
  const repo = newRepo();
  const [first, second] = await running.failedBefore(repo, "assertion", 2);
  const pull = await failedPull(repo, "assertion");
  expect(verdictOf(second)).toBe("unclear");
  await command(pull, "triager", "/triage flaky");
  expect([first, second].map(verdictOf)).toEqual(["unclear", "not-this-change"]);
});

test("a test that fails without a word can be marked flaky, which later comments quote", async () => {
  const repo = newRepo();
  const pull = await failedPull(repo, "exit code");
  expect(await command(pull, "triager", "/triage flaky loses a race")).toEqual(DONE);
  expect(verdictOf(pull)).toBe("not-this-change");

  const later = await failedPull(repo, "exit code");
  await untilItSays(later, "loses a race");
  await untilItSays(later, "the builds do not show that it stopped");
  expect(verdictOf(later)).toBe("unclear");
});

test("a generic failure outside any test cannot be marked flaky", async () => {
  const pull = await failedPull(newRepo(), "step timeout");
  expect(await command(pull, "triager", "/triage flaky")).toEqual(
    refused("could clear a guilty change"),
  );
});

test.each([
  ["the same timeout", "test timeout", "test timeout", "not-this-change"],
  ["a timeout of more tests", "test timeout", "two timeouts", "unclear"],
  ["a step that hangs again", "step timeout", "step timeout", "unclear"],
])("after unrelated, another builder reports %s", async (_, first, later, verdict) => {
  const pull = await failedPull(newRepo(), first);
  await command(pull, "triager", "/triage unrelated");
  expect(verdictOf(pull)).toBe("not-this-change");

  const report = llvmComment(LOGS[later], { builder: "other" });
  await say(pull, "llvm-ci", report, new Date(Date.now() + 5000).toISOString());
  expect(verdictOf(pull)).toBe(verdict);
});

test("with several failures, a mark asks for the number", async () => {
  const repo = newRepo();
  const pull = await failedPull(repo, "assertion");
  await report(pull, "mismatch");
  await untilItSays(pull, "Failure 2");

  expect(await command(pull, "triager", "/triage flaky")).toEqual(refused("Which failure?"));
  expect(await command(pull, "triager", "/triage flaky 3")).toEqual(refused("no failure 3"));
  expect(await command(pull, "triager", "/triage flaky 2")).toEqual(DONE);
  expect(verdictOf(pull)).toBe("unclear");
  expect(verdictOf(await failedPull(repo, "mismatch"))).toBe("not-this-change");
});

test("an author may own up and take that back, but not clear their change", async () => {
  const pull = await failedPull(newRepo(), "assertion");
  expect(await command(pull, pull.author, "/triage unrelated")).toEqual(
    refused("needs the triage role"),
  );
  expect(await command(pull, pull.author, "/triage caused")).toEqual(DONE);
  expect(markersOf(pull).filter((marker) => !marker.startsWith("reply"))).toEqual([
    "verdict this-change",
  ]);
  expect(await command(pull, pull.author, "/triage undo")).toEqual(DONE);
  expect(verdictOf(pull)).toBe("unclear");
});

test("a pull request that was said to have caused it is no witness for a later one", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  const blamed = await failedPull(repo, "assertion");
  await command(blamed, "triager", "/triage caused");

  expect(await command(blamed, blamed.author, "/triage undo")).toEqual(
    refused("needs the triage role"),
  );
  expect(verdictOf(await failedPull(repo, "assertion"))).toBe("unclear");
});

test("unrelated overrules this thread alone, and not what fails afterwards", async () => {
  const repo = newRepo();
  const pull = await failedPull(repo, "assertion", { files: [GVN] });
  expect(await command(pull, "triager", "/triage unrelated an old bug")).toEqual(DONE);
  expect(triageOf(pull).body).toMatch(/^\*\*Probably not.*the word of `triager`/);
  expect(verdictOf(await failedPull(repo, "assertion"))).toBe("unclear");

  await say(
    pull,
    "llvm-ci",
    llvmComment(LOGS.sanitizer),
    new Date(Date.now() + 5000).toISOString(),
  );
  expect(verdictOf(pull)).toBe("this-change");
});

test("same-as joins two incidents, and fixed-by records their fix", async () => {
  const repo = newRepo();
  await failedPull(repo, "link error");
  const pull = await failedPull(repo, "compile error");
  const fix = repo.addPull();

  expect(await command(pull, "triager", "/triage same-as #3")).toEqual(
    refused("No failure is known"),
  );
  expect(await command(pull, "triager", "/triage same-as #1")).toEqual(DONE);
  expect(await command(pull, "triager", "/triage fixed-by #99")).toEqual(refused("no thread 99"));
  expect(await command(pull, "triager", `/triage fixed-by ${fix.url}`)).toEqual(DONE);
  expect(triageOf(await failedPull(repo, "link error")).body).toMatch(
    /\[PR 2\].*the same failure.*fixed by \[PR 3\]/,
  );
});

test("fixed-by takes a commit, and no pull request that is still open", async () => {
  const repo = newRepo();
  const pull = await failedPull(repo, "link error");
  const open = repo.addPull({ merged: false });
  const { sha } = repo.addCommit();
  const fixedBy = (name) => command(pull, "triager", `/triage fixed-by ${name}`);

  expect(await fixedBy(`#${open.number}`)).toEqual(refused("has not been merged"));
  expect(await fixedBy("badc0ffee")).toEqual(refused("no commit `badc0ffee`"));
  expect(await fixedBy(sha.slice(0, 12))).toEqual(DONE);
  const link = `[\`${sha.slice(0, 10)}\`](https://redirect.github.com/${repo.fullName}/commit/${sha})`;
  expect(triageOf(pull).body).toContain(`recorded ${link} as the fix`);
  expect(triageOf(await failedPull(repo, "link error")).body).toContain(`fixed by ${link}`);

  const { stdout } = await runCli(["export", "--db", running.app.env.DATABASE_URL]);
  const marks = stdout
    .trim()
    .split("\n")
    .map(parseLine)
    .filter(({ fact }) => fact === "mark");
  expect(marks.map(({ other }) => other?.commit)).toContain(sha);
});

test("mute stops comments until unmute", async () => {
  const pull = newRepo().addPull({ files: [GVN] });
  expect(await command(pull, pull.author, "/triage mute")).toEqual(answered("Muted"));
  await report(pull, "assertion");
  expect(await command(pull, "reader", "/triage")).toEqual(answered("This thread is muted"));
  expect(triageOf(pull)).toBeUndefined();

  expect(await command(pull, "triager", "/triage unmute")).toEqual(DONE);
  expect(verdictOf(pull)).toBe("this-change");
});

test("one person's flood gets a notice, then silence, and others are still answered", async () => {
  const pull = newRepo().addPull();
  for (let count = 0; count < 15; count++) await pull.comment("reader", "/triage help");
  await running.app.idle();

  expect(pull.appComments).toHaveLength(11);
  expect(pull.appComments.at(-1).body).toContain("more than 10 commands in 10 minutes");
  expect(await command(pull, "triager", "/triage help")).toEqual(answered("/triage undo"));
});

describe("a clearing is taken back when its grounds go", () => {
  test.each(["/triage flaky", "/triage infra worker"])("%s is undone", async (mark) => {
    const repo = newRepo();
    const marked = await failedPull(repo, "assertion");
    await command(marked, "triager", mark);
    const later = await failedPull(repo, mark.includes("worker") ? "test timeout" : "assertion");
    expect(verdictOf(later)).toBe("not-this-change");

    await command(marked, "triager", "/triage undo");
    expect(verdictOf(later)).toBe("unclear");
  });

  test.each([
    ["is blamed", (witness) => say(witness, "triager", "/triage caused")],
    ["loses its report", (witness) => witness.deleteComment(witness.comments[0])],
    [
      "is reverted",
      (witness, repo) => repo.push([{ message: `Revert "It (#${witness.number})"` }]),
    ],
  ])("a witness %s", async (_, discredit) => {
    const repo = newRepo();
    const [witness] = await running.failedBefore(repo, "assertion", 2);
    const later = await failedPull(repo, "assertion");
    expect(verdictOf(later)).toBe("not-this-change");

    await discredit(witness, repo);
    await running.app.idle();
    expect(verdictOf(later)).toBe("unclear");
  });
});
