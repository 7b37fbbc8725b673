import fc from "fast-check";
import { mayHoldCommand, parseCommands } from "../../src/commands/parse-commands.js";

const FLAKY = { verb: "flaky", failure: null, note: null };

test.each([
  ["/triage", { verb: "triage", pasted: null }],
  ["/triage\r\n```\r\nerror: no\r\n```", { verb: "triage", pasted: "```\r\nerror: no\r\n```" }],
  [
    "/triage https://ci.example.org/#/builders/1/builds/2",
    { verb: "triage", pasted: "https://ci.example.org/#/builders/1/builds/2" },
  ],
  ["  /Triage   FLAKY \r\n", FLAKY],
  ["Thanks.\n\n/triage flaky.", FLAKY],
  ["/triage flaky 2 slow under load", { verb: "flaky", failure: 2, note: "slow under load" }],
  ["/triage: flaky", FLAKY],
  ["```\nerror: no\n```\n/triage", { verb: "triage", pasted: "```\nerror: no\n```" }],
  ["Is this error mine?\n/triage", { verb: "triage", pasted: null }],
  ["/triage unrelated #1", { verb: "unrelated", failure: 1, note: null }],
  ["/triage unrelated (1) timeouts", { verb: "unrelated", failure: 1, note: "timeouts" }],
  ["/triage unrelated Failure 1 only", { verb: "unrelated", failure: 1, note: "only" }],
  [
    "/triage fixed-by 2 ABC1234 see #7",
    { verb: "fixed-by", failure: 2, note: "see #7", other: { repository: null, sha: "abc1234" } },
  ],
  [
    "/triage fixed by https://github.com/org/tool/commit/1234567#diff",
    {
      verb: "fixed-by",
      failure: null,
      note: null,
      other: { repository: "org/tool", sha: "1234567" },
    },
  ],
  [
    "/triage fixed-by 1234567",
    { verb: "fixed-by", failure: null, note: null, other: { repository: null, number: 1234567 } },
  ],
  ["/triage flaky 32-bit hosts only", { verb: "flaky", failure: null, note: "32-bit hosts only" }],
  ["/triage infra worker bad disk", { verb: "worker", failure: null, note: "bad disk" }],
  ["/triage infra 2 worker", { verb: "worker", failure: 2, note: null }],
  ["/triage infra workers are slow", { verb: "infra", failure: null, note: "workers are slow" }],
  [
    "/triage same as #12",
    { verb: "same-as", failure: null, note: null, other: { repository: null, number: 12 } },
  ],
  [
    "/triage fixed-by 2 https://github.com/org/tool/pull/12",
    { verb: "fixed-by", failure: 2, note: null, other: { repository: "org/tool", number: 12 } },
  ],
  ["/triage flakey", { verb: "unknown", typed: "flakey", nearest: "flaky" }],
  ["/triage banana", { verb: "unknown", typed: "banana", nearest: null }],
  ["/triage flaky\n\nOn Monday, a bot <bot@example.org> wrote:\n/triage mute", FLAKY],
  ["/triage help\n".repeat(6), { verb: "too-many", most: 5 }],
])("%j", (body, command) => {
  expect(parseCommands(body)).toEqual([command]);
});

test.each([
  ["in a quote", "> /triage flaky"],
  ["in a quote's continuation", "> They said\n/triage flaky"],
  ["in a fence", "```\n/triage flaky\n```"],
  ["in a fence that is never closed", "~~~\n/triage flaky"],
  ["in indented code", "Try:\n\n    /triage flaky"],
  ["in a code span", "`/triage flaky`"],
  ["in an HTML comment", "<!--\n/triage flaky\n-->"],
  ["in mid-line", "You could say /triage flaky"],
  ["as part of a word", "/triaged"],
])("a command %s is none", (_, body) => {
  expect(parseCommands(body)).toEqual([]);
});

test("the quick look misses no command, and CRLF changes none", () => {
  const lines = fc.array(
    fc.constantFrom("/triage flaky", " /TRIAGE undo", "```", "> quoted", "", "text", "- item"),
  );
  fc.assert(
    fc.property(lines, (body) => {
      const commands = parseCommands(body.join("\n"));
      expect(parseCommands(body.join("\r\n"))).toEqual(commands);
      expect(commands.length === 0 || mayHoldCommand(body.join("\n"))).toBe(true);
    }),
    { seed: 4 },
  );
});
