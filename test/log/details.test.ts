import { digestLog, readReport } from "../../src/decide/read-report.js";
import { findFailures } from "../../src/log/find-failures.js";
import { LOGS } from "../support/sample-logs.js";

const FIRST = "src/cart.c:3:1: error: unknown type name 'price'";
const second = (line) => `src/cart.c:${line}:1: error: too few arguments to function call`;
const detailsIn = (...lines) =>
  findFailures(lines.join("\n")).failures.map(({ details }) => details);

const undefinedSymbols = (count) =>
  Array.from(
    { length: count },
    (_, index) =>
      `ld.lld: error: undefined symbol: tax(Rate${index})\n${">>> referenced by a.c\n".repeat(6)}`,
  );

test("each further error has a key, on whatever line it is", () => {
  expect(detailsIn(FIRST)).toEqual([undefined]);
  expect(detailsIn(FIRST, second(9))).toEqual([[expect.any(String)]]);
  expect(detailsIn(FIRST, second(9))).toEqual(detailsIn(FIRST, second(12)));
  expect(detailsIn(FIRST, second(9), second(12))[0]).toHaveLength(2);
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
  expect(detailsIn(log)[0]).toHaveLength(count);
});

const inTest = (...lines) =>
  ["******************** TEST 'LLVM :: a.ll' FAILED ********************", ...lines].join("\n");
const check = (line) =>
  `a.ll:${line}:3: error: CHECK: expected string not found in input\n; CHECK: add r${line}\n  ^`;
const overflow = (file) => `${file}:3:9: runtime error: shift exponent 40 is too large`;

test.each([
  ["FileCheck", [check(2)], check(7)],
  ["UBSan", [overflow("a.c")], overflow("b.c")],
  [
    "-verify",
    ["error: 'error' diagnostics seen but not expected:", "  File a.c Line 1: no x"],
    "  File a.c Line 4: no y",
  ],
  ["diff", ["--- /b/Output/a.tmp", "+++ /b/Output/b.tmp", "@@ -1 +1 @@", "-one"], "+two"],
])("so has a test's further error from %s", (_, first, further) => {
  expect(detailsIn(inTest(...first))).toEqual([undefined]);
  expect(detailsIn(inTest(...first, further))).toEqual([[expect.any(String)]]);
});

test("each file of a diff has only its own lines", () => {
  const file = (name) => `--- /b/Output/${name}\n+++ /b/Output/${name}2\n@@ -1 +1 @@\n-one\n+two`;
  expect(detailsIn(inTest(file("a"), file("b"), file("c")))[0]).toHaveLength(5);
});

test("a check that fails because its program crashed is no further error", () => {
  expect(detailsIn(inTest("LLVM ERROR: cannot select", check(2)))).toEqual([undefined]);
});

test("a message that shortens its values is told apart by the lines below it", () => {
  const report = (...differences) =>
    detailsIn("____ test_row ____", "E   assert {'id': 1, ...} == {'id': 1, ...}", ...differences);
  const [zone, name] = ["E     {'zone': 1} != {'zone': 2}", "E     {'name': 1} != {'name': 2}"];
  expect(report(zone, name)).toEqual([[...report(zone)[0], ...report(name)[0]].sort()]);
});

test.each(["export", "..."])(
  "a syntax error at %j in one package is not that in another",
  (token) => {
    const report = (name) =>
      detailsIn(
        "  ● Test suite failed to run\n\n    Jest encountered an unexpected token\n\n    Details:\n",
        `    /b/node_modules/${name}/index.js:1\n    export {};\n\n    SyntaxError: Unexpected token '${token}'`,
      );
    expect(report("uuid")).toEqual([[expect.any(String)]]);
    expect(report("uuid")).not.toEqual(report("chalk"));
  },
);

test("a command of make that fails without a word leaves the log unread", () => {
  const stop = (target, level = "[1]") => `make${level}: *** [Makefile:3: ${target}] Error 1`;
  const isUnread = (...lines) => findFailures([...lines, stop("all", "")].join("\n")).hasUnread;
  expect(isUnread(FIRST, stop("a.o"), FIRST, stop("b.o"))).toBe(false);
  expect(isUnread(stop("lint"), FIRST, stop("a.o"))).toBe(true);
  expect(isUnread(FIRST, FIRST, stop("a.o"), stop("b.o"))).toBe(false);
  expect(isUnread(FIRST, second(9), stop("a.o"), stop("lint"))).toBe(true);
  const goTest = (name) => `--- FAIL: Test${name} (0.00s)\n    a_test.go:3: got 1, want 2`;
  expect(isUnread(goTest("A"), stop("lint"), goTest("B"), stop("unit"))).toBe(true);
  const [unit, system] = [LOGS["first check"], LOGS["first check"].replaceAll("order", "cart")];
  expect(isUnread(unit, stop("unit"), system, stop("system"))).toBe(false);
  expect(isUnread(stop("lint"), LOGS["first check"], stop("unit"))).toBe(true);
});

test("so has another error with the same fingerprint", () => {
  const target = (type) => `FAILED: ${type}.o\na.c:1:1: error: no member named 'x' in '${type}'\n`;
  expect(readReport(target("A") + target("B")).failures).toMatchObject([
    { details: [expect.any(String)] },
  ]);
});

test.each([
  ["many symbols", `FAILED: cart\n${undefinedSymbols(60).join("\n")}`, 60],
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
  expect(failures[0].details).toHaveLength(count);
});

test("a condensed log keeps an error far below the first, also in a further target", () => {
  const notes = "src/cart.h:1:1: note: candidate not viable\n".repeat(2000);
  const target = (name, last) =>
    `FAILED: ${name}.o\ncc -c ${name}.c\n${FIRST}\n${notes}${last}\n${notes}`;
  const log = target("cart", "") + target("shop", second(9));
  const { text, failures } = digestLog(log);
  expect(text.length).toBeLessThan(log.length / 4);
  expect(failures).toMatchObject([{ details: detailsIn(FIRST, second(9))[0] }]);
});
