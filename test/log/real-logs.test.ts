import fc from "fast-check";
import { findFailures } from "../../src/log/find-failures.js";
import { FIXTURES } from "./fixtures.js";

const SEEDED = { seed: 1, numRuns: 300 };
const eachLine = (change) => (log) => log.split("\n").map(change).join("\n");
const DISGUISES = {
  CRLF: (log) => log.replaceAll("\n", "\r\n"),
  "a byte order mark": (log) => `\uFEFF${log}`,
  colours: (log) => log.replace(/error:|FAIL(?:ED)?|warning:/g, "\u001b[1;31m$&\u001b[0m"),
  timestamps: eachLine((line) => `2025-01-02T03:04:05.6789012Z ${line}`),
  "clock times": eachLine((line) => `[03:04:05] ${line}`),
  "mail quoting": eachLine((line) => `> > ${line}`),
  "Nix's prefix": eachLine((line) => `llvm> ${line}`),
  "an editor's prefix": eachLine((line) => `[build] ${line}`),
};
const withoutPositions = ({ failures, hasUnread }) => ({
  failures: failures.map(({ cause, context, project, ...rest }) => ({
    ...rest,
    cause: cause?.text,
  })),
  hasUnread,
});

describe.each(FIXTURES)("$name", ({ log, expected }) => {
  test("gives the expected failures", () => {
    expect(findFailures(log)).toMatchObject({ failures: expected, hasUnread: false });
  });

  test.each(Object.entries(DISGUISES))("reads the same with %s", (_, disguise) => {
    expect(findFailures(disguise(log))).toEqual(findFailures(log));
  });
});

test("harmless lines around a log change nothing", () => {
  const name = fc.constantFrom("error", "fatal-error", "Assertion", "timeout", "crash", "FAILED");
  const noise = fc.array(
    fc.oneof(
      name.map((word) => `PASS: LLVM :: Other/${word}.ll (1 of 9)\n`),
      name.map((word) => `XFAIL: LLVM :: Other/${word}.ll (1 of 9)\n`),
      name.map((word) => `12.345 [1/8/9] Building CXX object lib/${word}.cpp.o\n`),
      name.map((word) => `-- Performing Test HAS_${word.toUpperCase()} - Success\n`),
    ),
    { maxLength: 40 },
  );
  // Work that goes on after a worker's fault shows that the step survived it.
  const logs = FIXTURES.map(({ log }) => log).filter(
    (log) => !findFailures(log).failures.some(({ workerFault }) => workerFault),
  );
  fc.assert(
    fc.property(fc.constantFrom(...logs), noise, noise, (log, before, after) => {
      const noisy = before.join("") + log + after.join("");
      expect(withoutPositions(findFailures(noisy))).toEqual(withoutPositions(findFailures(log)));
    }),
    SEEDED,
  );
});

test("any jumble of log lines gives bounded, printable failures that point at their cause", () => {
  const realLine = fc.constantFrom(...new Set(FIXTURES.flatMap(({ log }) => log.split("\n"))));
  const cutLine = fc
    .tuple(realLine, fc.nat(80), fc.nat(200))
    .map(([line, from, length]) => line.slice(from, from + length));
  const junk = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(
      fc.array(fc.oneof(realLine, realLine, cutLine, junk), { size: "medium" }),
      (lines) => {
        const log = lines.join("\n");
        for (const failure of findFailures(log).failures) {
          expect(JSON.stringify(failure)).not.toMatch(/(?<!\\)(?:\\\\)*\\(?:u00[01]|[rbf])/);
          expect(failure.summary).toMatch(/^.{1,200}$/s);
          if (!failure.cause) continue;
          const causeLines = failure.cause.text.split("\n");
          expect(causeLines.length).toBeLessThanOrEqual(3);
          // Cleaning and masking only take characters away.
          const quoted = causeLines[0].replace(/\W/g, "");
          const source = log.split("\n")[failure.cause.line - 1];
          const rest = [...source].reduce((left, it) => left.slice(Number(left[0] === it)), quoted);
          expect({ source, rest }).toEqual({ source, rest: "" });
        }
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});
