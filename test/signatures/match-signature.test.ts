import { findFailures } from "../../src/log/find-failures.js";
import { matchSignature } from "../../src/signatures/match-signature.js";
import { signatureSchema } from "../../src/signatures/signature.js";

const [crash] = findFailures(`FAIL: LLVM :: CodeGen/X86/fold.ll (3 of 9)
llc: /src/llvm-project/llvm/lib/CodeGen/Fold.cpp:40: void llvm::fold(): Assertion \`Reg && "no register for eax"' failed.
Stack dump:
0.	Running pass 'Peephole Folder' on function '@f'
 #0 0x0000000000001000 llvm::Folder::visit(int) Fold.cpp:90:3
`).failures;

const onLlvm = { builder: "clang-x86-debian", isLlvm: true };
const signature = (id, match, rest = {}) =>
  signatureSchema.parse({ id, title: id, match, explanation: id, ...rest });
const winner = (signatures, where = onLlvm, failure = crash) =>
  matchSignature(failure, signatures, where)?.signature.id ?? null;

test.each([
  ["message", "no register", "no stack slot"],
  ["file", "^llvm/lib/CodeGen/Fold\\.cpp$", "fold\\.ll"],
  ["frame", "^llvm::Folder::visit$", "no register"],
  ["frame", "^Peephole Folder$", "Inliner"],
  ["test", "X86/", "ARM/"],
  ["builder", "debian$", "windows"],
  ["kind", "crash", "timeout"],
  ["kind", ["timeout", "crash"], ["timeout", "sanitizer"]],
])("%s holds for %j and not for %j", (field, holds, fails) => {
  expect(winner([signature("a", { message: "Reg", [field]: holds })])).toBe("a");
  expect(winner([signature("a", { message: "Reg", [field]: fails })])).toBeNull();
});

test("a condition on something unknown does not hold", () => {
  expect(winner([signature("a", { builder: ".*" })], { builder: null, isLlvm: true })).toBeNull();
});

test("advice for LLVM stays in LLVM", () => {
  const scoped = [signature("a", { message: "Reg" }, { scope: "llvm" })];
  expect(winner(scoped)).toBe("a");
  expect(winner(scoped, { builder: null, isLlvm: false })).toBeNull();
});

test("captures come from every pattern, and one that took no part is an ellipsis", () => {
  const match = {
    message: "for (?P<register>\\w+)(?P<half>:lo)?",
    test: "CodeGen/(?<target>\\w+)",
  };
  expect(matchSignature(crash, [signature("a", match)], onLlvm).captures).toEqual({
    register: "eax",
    half: "…",
    target: "X86",
  });
});

test.each([
  ["more words", { message: "register" }],
  ["wildcards", { message: "Reg.*" }],
  ["alternatives that did not match", { message: "register|a long phrase that the log lacks" }],
])("the specific signature wins in either order, against %s", (_, match) => {
  const pair = [signature("general", match), signature("specific", { message: "no register for" })];
  expect([winner(pair), winner(pair.toReversed())]).toEqual(["specific", "specific"]);
});

test("a further condition is more specific, and a tie goes to the earlier", () => {
  const [first, second] = ["first", "second"].map((id) => signature(id, { message: "Reg" }));
  expect(winner([first, second])).toBe("first");
  expect(winner([first, signature("narrow", { message: "Reg", kind: "crash" })])).toBe("narrow");
});

test("a pattern that would make a backtracking engine hang gets its answer", () => {
  const failure = { ...crash, context: "a".repeat(100_000) };
  expect(winner([signature("a", { message: "^(a+)+\\d$" })], onLlvm, failure)).toBeNull();
});

test("costly patterns shorten the text that is searched, unless the log lacks their literals", () => {
  const failure = { ...crash, context: `${"z".repeat(2000)} needle` };
  const costly = (message) => Array.from({ length: 20 }, () => signature("costly", { message }));
  const [far, near] = [
    signature("far", { message: "needle" }),
    signature("near", { message: "Reg" }),
  ];
  expect(winner([...costly("\\d{400}"), far, near], onLlvm, failure)).toBe("near");
  expect(winner([...costly("(absent|gone)\\d{400}"), far, near], onLlvm, failure)).toBe("far");
});

test("text and captures are bounded", () => {
  const failure = { ...crash, context: `${"z".repeat(5000)} needle` };
  expect(winner([signature("a", { message: "needle" })], onLlvm, failure)).toBeNull();
  const { captures } = matchSignature(
    failure,
    [signature("a", { message: "(?P<run>z+)" })],
    onLlvm,
  );
  expect(captures.run).toHaveLength(200);
});
