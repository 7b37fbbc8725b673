import { readFileSync } from "node:fs";
import { importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { readReport } from "../../src/decide/read-report.js";
import { toResult } from "../../src/decide/result.js";
import { demangledName } from "../../src/history/demangle.js";
import { openDatabase } from "../../src/store/open-database.js";
import { specificFailure } from "../../src/verdict/known.js";

// The files are what Debian's GCC 12, LLVM 19, binutils and Jest printed for small made-up programs.
const read = (name) =>
  readFileSync(new URL(`../fixtures/similar/${name}.txt`, import.meta.url), "utf8");
const linesOf = (name, pattern) =>
  read(name)
    .split("\n")
    .filter((line) => pattern.test(line))
    .join("\n");

/** Written after the forms that other platforms and mail programs give. */
const REWORDED = {
  "assert-msvc":
    'Assertion failed: slot < rows.size() && "journal slot was never written", file C:\\src\\ledger.cpp, line 40',
  "assert-macos":
    'Assertion failed: (slot < rows.size() && "journal slot was never written"), function rowAt, file ledger.cpp, line 9.',
  "assert-refactored": read("assert-gcc")
    .replace("ledger.cpp:12", "journal.h:80")
    .replace("slot < rows.size()", "index < entries.size()"),
  "assert-in-a-mail": read("assert-clang").replace(/.{1,60}(?: |$)/gm, "> $&\n"),
  "asan-frames": linesOf("asan-symbols", /#[01] .* bank::(?:sum|settle)/),
  "clang-frames": linesOf("clang-symbols", /#[5-8] /),
  "link-prose": "It can't find `bank::formatEntry` when linking ledger.cpp",
};
const logOf = (name) => REWORDED[name] ?? read(name);
const BYSTANDERS = ["asan-other", "asan-other-bare", "llc-other", "jest-throw"];

let db,
  repositories = 0;
beforeAll(async () => (db = await openDatabase(":memory:")));
afterAll(() => db.destroy());

/** What the last of these logs is similar to, as "match name". */
async function similarToLast(...names) {
  const repo = `example/project-${++repositories}`;
  let result;
  for (const [index, name] of names.entries()) {
    const record = {
      repo,
      number: index + 1,
      createdAt: `2026-01-${10 + index}T00:00:00Z`,
      body: logOf(name),
    };
    const { decision, report } = await importRecord(
      { db, catalogue: [], publicUrl: null },
      parseLine(JSON.stringify(record)),
      false,
    );
    result = toResult(decision, report);
  }
  return result.similar.map(({ number, match }) => `${match} ${names[number - 1]}`);
}

test.each([
  ["same", "assert-gcc", "assert-clang"],
  ["same", "assert-gcc", "assert-msvc"],
  ["same", "assert-clang", "assert-macos"],
  ["related", "assert-clang", "assert-refactored"],
  ...["gold", "lld", "mangled", "coff", "coff-mangled", "macho"].map((linker) => [
    "same",
    "link-bfd",
    `link-${linker}`,
  ]),
  ["related", "asan-symbols", "asan-bare"],
  ["same", "llc-symbols", "llc-bare"],
  ["same", "clang-symbols", "clang-bare"],
])("%s: %s and %s, whichever came first", async (match, one, other) => {
  expect((await similarToLast(one, ...BYSTANDERS, other))[0]).toBe(`${match} ${one}`);
  expect((await similarToLast(other, ...BYSTANDERS, one))[0]).toBe(`${match} ${other}`);
});

test.each([
  ["assert-in-a-mail", "assert-gcc"],
  ["asan-frames", "asan-symbols"],
  ["clang-frames", "clang-bare"],
  ["link-prose", "link-bfd"],
])("the quotation %s finds the whole log %s", async (quotation, whole) => {
  const [best] = await similarToLast(whole, ...BYSTANDERS, quotation);
  expect(best?.split(" ")[1]).toBe(whole);
});

test.each([
  ["jest-sum", "jest-count"],
  ["jest-sum", "jest-throw"],
  ["asan-symbols", "asan-other"],
  ["asan-bare", "asan-other-bare"],
  ["llc-symbols", "llc-other"],
])("%s and %s are different failures", async (one, other) => {
  expect(await similarToLast(one, other)).not.toContain(`same ${one}`);
});

test("failures that share only what every log says are not related", async () => {
  for (const name of ["assert-gcc", "link-lld", "clang-symbols", "asan-symbols"])
    expect(await similarToLast("llc-other", "jest-throw", name)).toEqual([]);
});

test.each([
  [
    "a guessed cause",
    "frobnicate: error: the widget registry refused every sprocket\nexit status 3",
  ],
  ["a line that only names a file", "FAIL src/deep/cart.spec.js\nexit status 1"],
  ["a stack without symbols", read("asan-bare")],
])("%s can never count towards clearing", (_, log) => {
  expect(readReport(log).failures.map(specificFailure)).toEqual([null]);
});

test("one exception from two files is two failures", () => {
  const raisedIn = (file) =>
    readReport(
      `Traceback (most recent call last):\n  File "/b/${file}", line 4, in run\n    x = a.b\nAttributeError: 'NoneType' object has no attribute 'name'`,
    ).failures[0];
  expect(raisedIn("cart.py").fingerprint).not.toBe(raisedIn("login.py").fingerprint);
  expect(raisedIn("cart.py").fingerprint).toBe(raisedIn("venv/cart.py").fingerprint);
});

test.each([
  ["_Z4drawi", "draw"],
  ["_ZNK4llvm6Triple9getOSNameEv", "llvm::Triple::getOSName"],
  ["_ZN4bank7JournalINS_5EntryEE5rowAtEm", "bank::Journal::rowAt"],
  ["_ZN4llvm5ArrayILi32EiED2Ev", "llvm::Array::~Array"],
  ["_ZN12_GLOBAL__N_16Walker4stepEv", "Walker::step"],
  ["??0Entry@bank@@QEAA@XZ", "bank::Entry::Entry"],
  ["_ZN4bank5EntryplERKS0_", null],
  ["_ZN99short", null],
  ["plain_name", null],
])("%s is the name %s", (symbol, name) => {
  expect(demangledName(symbol)).toBe(name);
});
