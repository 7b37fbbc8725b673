import { digestLog, readReport } from "../../src/decide/read-report.js";
import { findFailures } from "../../src/log/find-failures.js";

const FIRST = "src/cart.c:3:1: error: unknown type name 'price'";
const second = (line) => `src/cart.c:${line}:1: error: too few arguments to function call`;
const laterErrorsIn = (...lines) =>
  findFailures(lines.join("\n")).failures.map(({ laterErrors }) => laterErrors);

const undefinedSymbols = (count) =>
  Array.from(
    { length: count },
    (_, index) =>
      `ld.lld: error: undefined symbol: tax(Rate${index})\n${">>> referenced by a.c\n".repeat(6)}`,
  );

test("each further error has a key, on whatever line it is", () => {
  expect(laterErrorsIn(FIRST)).toEqual([undefined]);
  expect(laterErrorsIn(FIRST, second(9))).toEqual([[expect.any(String)]]);
  expect(laterErrorsIn(FIRST, second(9))).toEqual(laterErrorsIn(FIRST, second(12)));
  expect(laterErrorsIn(FIRST, second(9), second(12))[0]).toHaveLength(2);
});

test.each([
  ["overloads that lld misses", undefinedSymbols(61).join("\n"), 60],
  [
    "symbols that Solaris misses",
    "Undefined  first referenced\n symbol  in file\ntax  a.o\nrate  a.o",
    1,
  ],
  [
    "packages that apt cannot install",
    "The following packages have unmet dependencies:\n a : Depends: x\n b : Depends: y\nE: Unmet dependencies.",
    1,
  ],
])("so have further %s", (_, log, count) => {
  expect(laterErrorsIn(log)[0]).toHaveLength(count);
});

test("so has another error with the same fingerprint", () => {
  const target = (type) => `FAILED: ${type}.o\na.c:1:1: error: no member named 'x' in '${type}'\n`;
  expect(readReport(target("A") + target("B")).failures).toMatchObject([
    { laterErrors: [expect.any(String)] },
  ]);
});

test.each([
  ["many symbols", `FAILED: cart\n${undefinedSymbols(60).join("\n")}`, 59],
  [
    "a flood of errors",
    Array.from(
      { length: 300 },
      (_, name) =>
        `FAILED: ${name}.o\n${FIRST}\n${`src/${name}.c:1:1: error: ${"no good ".repeat(20)}\n`.repeat(20)}`,
    ).join(""),
    1,
  ],
])("a large log with %s is still read whole when it is condensed", (_, log, count) => {
  const { failures } = digestLog("[1/9] Generating tables\n".repeat(5000) + log);
  expect(failures[0].laterErrors).toHaveLength(count);
});

test("a condensed log keeps an error far below the first, also in a further target", () => {
  const notes = "src/cart.h:1:1: note: candidate not viable\n".repeat(2000);
  const target = (name, last) =>
    `FAILED: ${name}.o\ncc -c ${name}.c\n${FIRST}\n${notes}${last}\n${notes}`;
  const log = target("cart", "") + target("shop", second(9));
  const { text, failures } = digestLog(log);
  expect(text.length).toBeLessThan(log.length / 4);
  expect(failures).toMatchObject([{ laterErrors: laterErrorsIn(FIRST, second(9))[0] }]);
});
