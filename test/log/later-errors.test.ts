import { digestLog } from "../../src/decide/read-report.js";
import { findFailures } from "../../src/log/find-failures.js";

const FIRST = "src/cart.c:3:1: error: unknown type name 'price'";
const second = (line) => `src/cart.c:${line}:1: error: too few arguments to function call`;
const laterErrorsIn = (...lines) =>
  findFailures(lines.join("\n")).failures.map(({ laterErrors }) => laterErrors);

test("a further error has one key, on whatever line it is", () => {
  expect(laterErrorsIn(FIRST)).toEqual([undefined]);
  expect(laterErrorsIn(FIRST, second(9))).toEqual([[expect.any(String)]]);
  expect(laterErrorsIn(FIRST, second(9))).toEqual(laterErrorsIn(FIRST, second(12), second(20)));
});

test("each further symbol that a linker misses has a key", () => {
  const lines = ["a", "b", "c"].map((name) => `ld.lld: error: undefined symbol: ${name}`);
  expect(laterErrorsIn(...lines)).toEqual([[expect.any(String), expect.any(String)]]);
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
