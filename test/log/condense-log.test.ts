import { condenseLog } from "../../src/log/condense-log.js";
import { findFailures } from "../../src/log/find-failures.js";
import { FIXTURES } from "./fixtures.js";

const times = (count, line) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const PASSES = times(4000, (index) => `PASS: LLVM :: Other/sound-${index}.ll (${index} of 9000)`);
const withoutLines = ({ failures, hasUnread }) => ({
  failures: failures.map((failure) => ({ ...failure, cause: failure.cause?.text })),
  hasUnread,
});
const crash = (index, words) =>
  `FAIL: LLVM :: t${index}.ll (1 of 9)\n${"# | debug output\n".repeat(40)}# | LLVM ERROR: ${words}\n${"*".repeat(20)}`;

test("leaves a small log as it is", () => {
  expect(condenseLog("one\r\ntwo\n")).toBe("one\r\ntwo\n");
});

test.each(FIXTURES)("keeps what failed in $name", ({ log }) => {
  const full = PASSES + log + PASSES;
  const condensed = condenseLog(full);
  expect(condensed.length).toBeLessThan(30_000);
  expect(withoutLines(findFailures(condensed))).toEqual(withoutLines(findFailures(full)));
});

test("keeps the name of every test that failed alike", () => {
  const summary = `Failed Tests (1500):\n${times(1500, (index) => `  LLVM :: t${index}.ll`)}  Failed: 1500\n`;
  const full = times(1500, (index) => crash(index, "no registers")) + summary;
  const condensed = condenseLog(full);
  expect(condensed.length).toBeLessThan(150_000);
  expect(withoutLines(findFailures(condensed))).toEqual(withoutLines(findFailures(full)));
});

test("keeps a test's crash that lies deep in its output", () => {
  const output = times(5000, (index) => `# | debug output, line ${index}`);
  const full = `FAIL: LLVM :: a.ll (1 of 1)\n${output}# | LLVM ERROR: no registers\n${output}`;
  expect(withoutLines(findFailures(condenseLog(full)))).toEqual(withoutLines(findFailures(full)));
});

test.each([
  ["a total", `${PASSES}${crash(1, "one")}\n  Failed: 2\n`],
  ["too many failures", times(400, (index) => crash(index, `fault ${index}`))],
  ["too many names", times(30_000, (index) => `FAIL: LLVM :: t${index}.ll (1 of 9)`)],
])("still shows that failures are unread, with %s", (_, full) => {
  const condensed = condenseLog(full);
  expect(condensed.length).toBeLessThan(401_000);
  expect(findFailures(condensed).hasUnread).toBe(true);
});
