import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { markerOf, renderMarked } from "../../src/comment/markers.js";
import { renderComment } from "../../src/comment/render-comment.js";
import { replies } from "../../src/comment/replies.js";
import { DEFAULT_CONFIG } from "../../src/config/config.js";
import { decide } from "../../src/decide/decide.js";
import { looseReport, NO_FACTS } from "../../src/decide/explain-text.js";
import { readReport } from "../../src/decide/read-report.js";
import { signatureSchema } from "../../src/signatures/signature.js";
import { llvmComment } from "../support/llvm-comment.js";
import { litFailure, stackDump } from "../support/sample-logs.js";

const PULL = "https://github.com/org/tool/pull/7";
const OWN_HTML =
  /^(?:<\/?sub>|<details><summary>\w+<\/summary>|<\/details>|<!-- buildbot-triage: [\w -]+ -->)$/;
const OWN_LINK =
  /^https:\/\/(?:redirect\.github\.com\/org\/tool\/pull\/7|buildbot\.example\.org\/)/;
const OWN_NODES = "root paragraph text strong inlineCode code link html list listItem".split(" ");
/** What GitHub turns into a mention, a reference, a link or an emoji after it has rendered. */
const LIVE_TEXT = /@\w|#\d|GH-\d|:\/\/|www\.|[\da-f]{7}|:\w+:/i;

const hostile = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        ...[
          "`",
          "``",
          "```",
          "````",
          "~~~",
          "\n",
          "\n\n",
          "\r",
          " ",
          "\\",
          "*",
          "_",
          "|",
          "$",
          "'",
          '"',
        ],
        ...[
          "@octocat",
          "@org/team",
          "#12",
          "GH-12",
          "org/tool#3",
          "0a1b2c3d4e5f",
          ":tada:",
          "&#64;x",
        ],
        ...["https://github.com/org/tool/issues/1", "www.evil.example", "a@evil.example", "[^1]"],
        ...["[x](https://evil.example)", "![x](https://evil.example/x.png)", "](", "<img src=x>"],
        ...[
          "</details>",
          "<!--",
          "-->",
          "<!-- buildbot-triage: alert -->",
          "# ",
          "> ",
          "- [ ] ",
          "\u202e",
        ],
      ),
      fc.string({ maxLength: 3 }),
    ),
    { maxLength: 8 },
  )
  .map((pieces) => pieces.join(""));

function commentAbout([message, name, note, path]) {
  const line = message.replace(/[\r\n]/g, " ");
  const word = name.replace(/[\r\n]/g, "");
  const log = [
    litFailure(
      `Suite :: dir/${word}.c`,
      `RUN: at line 1: tool ${line}\nLLVM ERROR: broken ${message}\n${stackDump(word, [`${word}()`])}`,
    ),
    `FAILED: ${word}.o\ncc ${line}\n/src/lib/${word}.c:1:2: error: use of undeclared identifier '${word}'`,
    `ld.lld: error: undefined symbol: ${line}`,
    message,
  ].join("\n");
  const signature = signatureSchema.parse({
    id: "own",
    title: "Own",
    match: { message: "broken (?P<rest>.*)" },
    explanation: `It said {rest} and \`{rest}\`{rest}. ${note.replace(/[{}]/g, "")}`,
  });
  const mark = {
    key: "1",
    kind: "unrelated",
    number: 7,
    author: name,
    note,
    at: 1,
    url: PULL,
    anchor: null,
  };
  return renderComment(
    decide({
      ...NO_FACTS,
      thread: { number: 7, type: "pull", title: note, author: name, url: PULL, outcomes: [] },
      change: { ...NO_FACTS.change, files: [{ path: `lib/${word}.c` }, { path }] },
      reports: [
        looseReport(readReport(llvmComment(log, { builder: `b${word}`, worker: `w${word}` }))),
      ],
      marks: [mark],
      config: { ...DEFAULT_CONFIG, signatures: [signature] },
      configProblems: [{ line: 1, key: path, message: note }],
    }),
  );
}

function expectInert(markdown) {
  const visit = (node) => {
    expect(OWN_NODES).toContain(node.type);
    if (node.type === "html") expect(node.value).toMatch(OWN_HTML);
    if (node.type === "link") expect(node.url).toMatch(OWN_LINK);
    if (node.type === "text") expect(node.value).not.toMatch(LIVE_TEXT);
    node.children?.forEach(visit);
  };
  const tree = fromMarkdown(markdown, {
    extensions: [gfm()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  visit(tree);
  // A fence that fell open would have swallowed the marker.
  expect(tree.children.at(-1)).toMatchObject({
    type: "html",
    value: expect.stringContaining(markerOf(markdown)),
  });
}

test("no log, name, note, path or signature breaks out of the comment", () => {
  fc.assert(
    fc.property(fc.tuple(hostile, hostile, hostile, hostile), (texts) =>
      expectInert(commentAbout(texts)),
    ),
    { seed: 2, numRuns: 150 },
  );
});

test("nor does anything typed after /triage break out of a reply", () => {
  fc.assert(
    fc.property(hostile, hostile, (typed, note) => {
      const mark = { kind: "worker", author: typed, worker: typed, note, at: 0, url: PULL };
      expectInert(
        renderMarked([...replies.unknown(typed, null), ...replies.marked(mark)], "reply 1"),
      );
    }),
    { seed: 3, numRuns: 150 },
  );
});
