import fc from "fast-check";
import { mayBeReport, parseReport } from "../../src/report/parse-report.js";
import { llvmComment } from "../support/llvm-comment.js";

const URL = "https://buildbot.example.org/#/builders/30/builds/82";
const LOG = "Step 7 (ninja check) failure: test (failure)\nFAIL: Suite :: a.c (1 of 2)";
const COMMENT = llvmComment(LOG, {
  builder: "arm-quick",
  worker: "arm-1",
  projects: "clang,llvm",
  url: URL,
});
const HEADER = {
  builder: "arm-quick",
  worker: "arm-1",
  projects: ["clang", "llvm"],
  step: 7,
  stepName: "ninja check",
  url: URL,
};
const MAIL = `Subject: Buildbot failure in LLVM Buildbot on arm-quick

The Buildbot has detected a new failure on builder arm-quick while building clang,llvm.

Full details are available at:
    ${URL}

Worker for this Build: arm-1
Blamelist:
    An Author <author@example.org>

BUILD FAILED: failed test (failure)

${LOG}

Sincerely,
LLVM Buildbot`;

describe("LLVM's comment", () => {
  test.each([
    ["with <details>", COMMENT],
    ["without <details>", COMMENT.replace(/<\/?details>|<\/?summary>/g, "")],
    ["with CRLF", COMMENT.replaceAll("\n", "\r\n")],
  ])("%s", (_, message) => {
    const { header, owner, log, firstLine } = parseReport(message);

    expect({ header, owner }).toEqual({ header: HEADER, owner: "LLVM" });
    expect(log.replaceAll("\r", "").trim()).toBe(LOG);
    expect(message.split("\n")[firstLine - 1]).toMatch(/^Step 7/);
  });

  test("quoted and re-wrapped in a mail, without its backticks", () => {
    const wrapped = COMMENT.replaceAll("`", "")
      .replace(" running on ", " running\non ")
      .replace("ninja check", "ninja\ncheck");
    expect(parseReport(wrapped.replace(/^/gm, "> ")).header).toEqual(HEADER);
  });

  test("of a step that the bot could not name", () => {
    const { header } = parseReport(COMMENT.replace('7 "ninja check"', '? "?"'));
    expect(header).toEqual({ ...HEADER, step: null, stepName: null });
  });

  test("keeps a fence that stands inside the log", () => {
    expect(parseReport(llvmComment("before\n```\nafter")).log.trim()).toBe("before\n```\nafter");
  });

  test("keeps the log of a comment that was cut short", () => {
    expect(parseReport(COMMENT.slice(0, COMMENT.indexOf(" (1 of 2)"))).log).toMatch(
      /FAIL: Suite :: a\.c$/,
    );
  });
});

test("Buildbot's mail", () => {
  const { header, owner, log } = parseReport(MAIL);
  expect({ header, owner }).toEqual({ header: HEADER, owner: "LLVM" });
  expect(log.startsWith(LOG)).toBe(true);
});

test("LLVM's comment keeps its header when no step failed", () => {
  const { header } = parseReport(COMMENT.replace('7 "ninja check"', "?"));
  expect(header).toEqual({ ...HEADER, step: null, stepName: null });
});

test("CPython's comment, whose list of failed tests counts as log", () => {
  const { header, log } =
    parseReport(`:warning::warning::warning: Buildbot failure :warning::warning::warning:
------------------------------------------------------------------------

Hi! The buildbot **AMD64 Debian root 3.x** (tier-1) has failed when building commit 0a1b2c3d4e5f.

1. Don't panic.
2. Check [the guide](https://devguide.example.org/buildbots/).
3. Go to the page of the buildbot that failed (${URL}) and look at the build logs.

Failed tests:

- test_socket
`);
  expect(header).toEqual({
    ...{ worker: null, projects: null, step: null, stepName: null },
    builder: "AMD64 Debian root 3.x",
    url: URL,
  });
  expect(log).toBe("Failed tests:\n\n- test_socket\n");
});

test("text in no known layout is all log", () => {
  expect(parseReport(LOG)).toEqual({ header: null, owner: null, log: LOG, firstLine: 1 });
});

test.each([
  [COMMENT, true],
  ["It failed:\n```\nerror: no\n```", true],
  ["Build done.", false],
  ["The buildbot looks unhappy, I will have a look.", false],
])("only a header or a fence makes a comment worth reading (%#)", (message, expected) => {
  expect(mayBeReport(message)).toBe(expected);
});

test("whatever is cut from a report or put in it, its log starts on the line that it names", () => {
  const mangled = fc
    .tuple(fc.constantFrom(COMMENT, MAIL), fc.nat(600), fc.nat(80), fc.string({ unit: "binary" }))
    .map(([text, at, length, junk]) => text.slice(0, at) + junk + text.slice(at + length));
  fc.assert(
    fc.property(mangled, (message) => {
      const { log, firstLine } = parseReport(message);
      expect(
        message
          .split("\n")
          .slice(firstLine - 1)
          .join("\n"),
      ).toContain(log);
    }),
    { seed: 1, numRuns: 500 },
  );
});
