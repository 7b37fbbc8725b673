import { renderComment } from "../../src/comment/render-comment.js";
import { decide } from "../../src/decide/decide.js";
import { explainText } from "../../src/decide/explain-text.js";
import { llvmComment } from "../support/llvm-comment.js";
import { litFailure, LOGS } from "../support/sample-logs.js";
import { replay } from "../verdict/replay.js";

const commentOn = async (...story) => renderComment(decide((await replay(story)).at(-1)));
const withoutLinks = (markdown) => markdown.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1");

test("a guilty change's comment", async () => {
  const files = ["llvm/lib/Transforms/Scalar/GVN.cpp"];
  const comment = await commentOn({ log: "assertion", reverted: 1.5 }, { log: "assertion", files });

  expect(withoutLinks(comment).split("\n\n").slice(0, 6)).toEqual([
    "**Likely caused by this change**: `opt` crashed in a file that it edits.",
    "**Next:** Fix forward, or revert if that will take a while.",
    '```\nopt: llvm/lib/Transforms/Scalar/GVN.cpp:412: void llvm::GVNPass::verifyLeader(llvm::Value*): Assertion `LeaderTable.count(V) && "value has no leader in this scope"\' failed.\n```',
    "In test `Transforms/GVN/leader.ll`, on `builder-0`.",
    "**Why this change:** It edits `GVN.cpp`, where this fails.",
    "**Seen before:** PR 1 (2026-01-02): the same failure, on `builder-0` (`worker-1`); reverted in PR 101.",
  ]);
  expect(comment).toContain("(https://redirect.github.com/llvm/llvm-project/pull/1)");
});

test("ten builders with one cause are one entry, which names them", async () => {
  const comment = await commentOn({ log: Array(10).fill("assertion") });
  expect(comment.match(/value has no leader/g)).toHaveLength(1);
  expect(comment.match(/`builder-\d`/g)).toHaveLength(10);
});

test("a change is cleared only of the failures shown in an excerpt", async () => {
  expect(await commentOn({ log: "full disk" })).toMatch(
    /^\*\*Probably not caused.*the failures shown/,
  );
});

test("a cleared change is not told that it broke nothing else", async () => {
  expect(await commentOn({ log: "full disk" })).toContain("author to do about this failure.");
});

test("the guilty failure leads, and keeps its number", async () => {
  const comment = await commentOn({
    log: ["full disk", "mismatch"],
    files: ["llvm/test/CodeGen/X86/add.ll"],
  });
  expect(comment.match(/\*\*Failure \d/g)).toEqual(["**Failure 2", "**Failure 1"]);
});

test.each([
  [LOGS["exit code"], "The excerpt does not show the cause; see [the full log]"],
  [
    LOGS["exit code"].replace("Exit Code: 1", "Exit Code: -11"),
    "The excerpt shows only the exit status",
  ],
  [litFailure("Suite :: a.c", "some-tool could not settle the layout"), "only the likeliest cause"],
])("it says when the log does not hold a sure cause (%#)", (log, caveat) => {
  expect(explainText(llvmComment(log)).comment).toContain(caveat);
});

test("a command that ended well is not called the one that failed", () => {
  const cutShort = litFailure(
    "Suite :: a.c",
    "# executed command: rm -rf out\n# note: command had no output on stdout or stderr",
  );
  expect(explainText(cutShort).failures[0].command).toBeNull();
});

test("with nothing to offer, there is no comment", () => {
  expect(explainText(llvmComment(LOGS["only passes"])).comment).toBeNull();
});

test("tokens are masked", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const result = explainText(llvmComment(`LLVM ERROR: the server refused ${token} as expired`));
  expect(result.comment).toContain("the server refused");
  expect(JSON.stringify(result)).not.toContain(token);
});

test("hundreds of long failures fit GitHub's limit", () => {
  const word = (index) => [...String(index)].map((digit) => "abcdefghij"[digit]).join("");
  const failures = Array.from({ length: 300 }, (_, index) =>
    litFailure(
      `Suite :: ${word(index)}/${"long".repeat(60)}.c`,
      `LLVM ERROR: bad ${word(index)} ${"`*_".repeat(900)}`,
    ),
  );
  const { comment } = explainText(llvmComment(failures.join("\n")));
  expect(comment.length).toBeLessThan(65_536);
  expect(comment).toMatch(/And \d+ more failures/);
});

test("one cleared failure does not tell the author that there is nothing to do", async () => {
  const comment = await commentOn({ log: ["full disk", "mismatch", "link error"] });
  expect(comment).not.toContain("Nothing for this change's author");
  expect(comment.match(/next builds/g)).toHaveLength(1);
});
