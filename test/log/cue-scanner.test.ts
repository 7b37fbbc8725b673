import fc from "fast-check";
import { findFailures } from "../../src/log/find-failures.js";
import { cueScanner } from "../../src/log/text/cue-scanner.js";
import { Log } from "../../src/log/text/log.js";
import { TOOLCHAINS } from "../../src/log/toolchains/index.js";

const textOf = (options) => fc.string({ unit: fc.constantFrom("a", "b", "c", "✗"), ...options });

test("a line has the readers whose cues it holds, however the cues overlap", () => {
  const reader = fc.record({ cues: fc.array(textOf({ minLength: 1, maxLength: 4 })) });
  const property = fc.property(fc.array(reader), fc.array(textOf()), (readers, lines) => {
    const cued = cueScanner(readers)(Log.of(lines.join("\n")));
    expect(lines.map((_, at) => cued.readersAt(at))).toEqual(
      lines.map((line) => readers.filter(({ cues }) => cues.some((cue) => line.includes(cue)))),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a log that mixes cues in endless ways is read up to there, and its rest counts as unread", () => {
  const cues = TOOLCHAINS.flatMap(({ parsers = [] }) => parsers.map(({ cues: [cue] }) => cue));
  const mixes = fc.sample(fc.shuffledSubarray(cues, { minLength: 30 }), { seed: 1, numRuns: 1500 });
  const lines = mixes.map((mix) => `# executed command: ${mix.join(" ")}`);
  const read = (count) =>
    findFailures(["a.c:3:1: error: bad", ...lines.slice(0, count)].join("\n"));
  expect(read(5)).toMatchObject({ failures: [{ message: "bad" }], hasUnread: false });
  expect(read(1500)).toMatchObject({ failures: [{ message: "bad" }], hasUnread: true });
});
