import { checkExamples } from "../../src/signatures/check-examples.js";
import { signatureSchema } from "../../src/signatures/signature.js";

const SPILL = "LLVM ERROR: cannot spill";
const RELAX = "LLVM ERROR: cannot relax";

const check = (examples, match = { message: "spill" }) =>
  checkExamples(signatureSchema.parse({ id: "a", title: "A", explanation: "A.", match, examples }));
const problem = (list, index, words) => ({
  path: ["examples", list, index],
  message: expect.stringContaining(words),
});

test("each example that fails is named by its path, with the reason", () => {
  expect(check({ match: [SPILL, RELAX, "a spill"], noMatch: [RELAX, SPILL] })).toEqual([
    problem("match", 1, "cannot relax"),
    problem("match", 2, "No failure was found"),
    problem("noMatch", 1, "must not"),
  ]);
});

test("an example may name its builder, and is told when it has to", () => {
  const examples = {
    match: [{ log: SPILL, builder: "arm-quick" }, SPILL],
    noMatch: [{ log: SPILL, builder: "x86-quick" }],
  };
  expect(check(examples, { builder: "arm" })).toEqual([problem("match", 1, "asks for a builder")]);
});
