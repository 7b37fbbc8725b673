import fc from "fast-check";
import { likeliestCause } from "../../../src/log/fallback/rank-lines.js";

const causeOf = (lines) => lines[likeliestCause(lines)?.index] ?? null;
const failing = (...output) => ["$ ./ci.sh", ...output, 'The command "./ci.sh" exited with 1.'];
const filler = (count) => Array.from({ length: count }, (_, n) => `copied asset number ${n}`);

/** The expected line is marked with an arrow. */
const CASES = {
  "an error, not its echoes": failing(
    "→Error: the theme folder is empty",
    "make: *** [site] Error 2",
    "error Command failed with exit code 2.",
  ),
  "the failing command, not one that passed or a later one": [
    "$ ./fetch.sh",
    "error: the mirror is slow today",
    'The command "./fetch.sh" exited with 0.',
    ...failing("→two pages share the title Home"),
    "$ ./upload.sh",
    "error: there is nothing to upload",
  ],
  "the output, not the script that the exit line quotes": [
    "$ ./lint.sh ||",
    "→two pages share the title Home",
    'The command "./lint.sh ||',
    "  report failure of the lint",
    '" exited with 1.',
  ],
  "a time limit, not what was logged on the way": [
    "$ timeout 9m ./ci.sh",
    "error: the mirror is slow today",
    '→The command "timeout 9m ./ci.sh" exited with 124.',
  ],
  "the last words, not a skipped test's reason": failing(
    "links.sh ....... skipped: the disk does not have links",
    "→two pages share the title Home",
  ),
  "the first of a run": failing(
    "→docs/a.md:3:1 heading ends in a colon",
    "docs/b.md:9:1 heading ends in a colon",
  ),
  "a linter's first finding": failing("→./a.py:3:80: line too long", "./b.py:1:1: unused import"),
  "the diff that a formatter wants": failing("→diff --git a/x.go b/x.go", "-sum( a )", "+sum(a)"),
  "the words at a caret": failing(
    "echo $name",
    "→     ^-- quote this",
    "  https://example.com/why",
  ),
  "an assertion about a count, not the tally": failing(
    "→AssertionError: expected 2 errors to equal 3",
    "Tests: 9, Failures: 1.",
    "ERROR: py3: commands failed",
  ),
  "the first attempt of a retried command": failing(
    "→error: the registry sent no index",
    'The command "./ci.sh" failed. Retrying, 2 of 3.',
    "error: the lock is held by the last attempt",
  ),
  "a failed test, not a passing one with an alarming name": failing(
    "  ✓ reports Error: on bad input",
    "→  ✗ keeps the order of keys",
    "  12 passed, 1 failed",
  ),
  "a test's verdict, not what the program logged": failing(
    "2024-03-01 10:00:00 ERROR: the peer closed the socket",
    ...filler(5),
    "→--- FAIL: TestRoundTrip (0.01s)",
  ),
  "the words under a bare label": failing(
    "Failure:",
    "→CartTest#test_total is off by one",
    ...filler(9),
  ),
  "the recap that has the details": failing(
    "  ✗ sorts by date, expected 3 to be 4",
    ...filler(5),
    "→  sorts by date, expected 3 to be 4",
    "  spec/sort.swift:18",
  ),
  "an error, not a later warning": failing(
    "→the licence header is missing from main.go",
    "warning: could not write the cache",
  ),
  "a linter's warning, if the linter then fails": failing(
    "Linting 'Cart.swift' (3/3)",
    "→Sources/Cart.swift:8:4: warning: Colons should be next to the identifier (colon)",
    "Finished with 3 files",
  ),
  "the limit that cut the job off": [
    "error: an optional plugin is absent",
    "→No output has been received in the last 10m0s",
  ],
  "a step of GitHub Actions": [
    "error: an earlier step shrugged this off",
    "##[group]Run ./spell.sh",
    "→the glossary lacks three terms",
    "Process completed with exit code 1.",
  ],
  "an error with no exit status": ["reading the schema", "→KeyError: 'name'", "cleaning up"],
  "the end of a huge log": [...filler(300_000), "→fatal: the index is corrupt"],
};

test.each(Object.entries(CASES))("names %s", (_, marked) => {
  const lines = marked.map((line) => line.replace("→", ""));
  expect(causeOf(lines)).toBe(marked.find((line) => line.startsWith("→")).slice(1));
});

test.each([
  ["nothing", []],
  ["prose", ["Thanks! I could not see why the error handling failed, but the fix is fine."]],
  ["warnings", ["a.c:3:1: warning: unused label", "WARNING: error: is a reserved word"]],
  ["passing tests", ["ok 1 raises TypeError: on null", "Tests: 4 passed, 0 failed"]],
  ["progress", ["[3/9] Building CXX object Error.cpp.o", "checking for error.h... no"]],
  ["a command that only made progress", failing("found the build files", "[1/2] Linking tool")],
  ["echoes alone", ["make: *** [all] Error 2", "ninja: build stopped: subcommand failed."]],
  ["a build that passed", ["error: the cache is cold", "Done. Your build exited with 0."]],
  ["a command that passed", ["error: the cache is cold", "program finished with exit code 0"]],
])("finds no cause in %s", (_, lines) => {
  expect(causeOf(lines)).toBeNull();
});

test("any lines give null or one of themselves", () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(...failing("Error:", "error: no such user")));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const found = likeliestCause(lines);
      return found === null || (found.index in lines && found.score > 0);
    }),
    { seed: 1 },
  );
});
