import fc from "fast-check";
import { findFailures } from "../../src/log/find-failures.js";
import { checkExamples } from "../../src/signatures/check-examples.js";
import { draftSignature } from "../../src/signatures/draft-signature.js";
import { matchSignature } from "../../src/signatures/match-signature.js";
import { signatureSchema } from "../../src/signatures/signature.js";

const failureOf = (log) => findFailures(log).failures[0];
const matches = (draft, log) =>
  matchSignature(failureOf(log), [draft], { builder: null, isLlvm: false }) !== null;

const badCast = (caller) =>
  `opt: /src/llvm/include/llvm/Support/Casting.h:50: auto llvm::cast(): Assertion \`isa<To>(Val)' failed.
Stack dump:
 #0 0x0000000000004000 ${caller}(int) (/build/bin/opt+0x4000)`;
const segfault = (test) => `FAIL: LLVM :: ${test} (1 of 2)\nExit Code: -11`;

test.each([
  {
    noise: "numbers and addresses",
    log: "LLVM ERROR: fixup (t12) at 0x7f00a0 in module_3 is 40 bytes off",
    again: "LLVM ERROR: fixup (t7) at 0x55bb10 in module_18 is 8 bytes off",
    other: "LLVM ERROR: fixup (t12) at 0x7f00a0 in module_3 is unaligned",
  },
  {
    noise: "directories and quotes",
    log: "/a/lib/Use.cpp:3:1: error: cannot read '/a/gen/Ops.inc'",
    again: "/b/c/lib/Use.cpp:9:1: error: cannot read ‘/b/c/gen/Ops.inc’",
    other: "/a/lib/Use.cpp:3:1: error: cannot read '/a/gen/Types.inc'",
  },
  {
    noise: "all but the caller of a header's assertion",
    log: badCast("llvm::foldShift"),
    again: badCast("llvm::foldShift").replaceAll("4000", "9abc"),
    other: badCast("llvm::sinkStore"),
  },
  {
    noise: "all but the test that a signal ended",
    log: segfault("a.ll"),
    again: segfault("a.ll").replace("1 of 2", "5 of 8"),
    other: segfault("b.ll"),
  },
])("a draft looks past $noise", ({ log, again, other }) => {
  const draft = signatureSchema.parse(draftSignature(failureOf(log)));
  expect([log, again, other].map((each) => matches(draft, each))).toEqual([true, true, false]);
  expect(draft.examples.match).toHaveLength(1);
  expect(checkExamples(draft)).toEqual([]);
});

test("a failure without a cause has no draft", () => {
  expect(draftSignature(failureOf("Failed Tests (1):\n  LLVM :: a.ll"))).toBeNull();
});

test("any message gives a valid draft that matches it", () => {
  const unit = fc.constantFrom(..."ab1_ /\\.*+?()[]{}|^$'\"é😀", "0x1f", "word");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 600, size: "max" }), (words) => {
      const log = `LLVM ERROR: bad ${words}`;
      expect(matches(signatureSchema.parse(draftSignature(failureOf(log))), log)).toBe(true);
    }),
    { seed: 1, numRuns: 100 },
  );
});
