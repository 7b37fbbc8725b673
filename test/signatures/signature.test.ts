import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { checkExamples } from "../../src/signatures/check-examples.js";
import { signatureSchema } from "../../src/signatures/signature.js";
import { loadCatalogue } from "../../src/app/load-catalogue.js";

const minimal = {
  id: "full-disk",
  title: "Full",
  match: { message: "full" },
  explanation: "Full.",
};

const problems = (changes) =>
  signatureSchema
    .safeParse({ ...minimal, ...changes })
    .error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}`) ?? [];

test("an id, a title, a pattern and an explanation are enough", () => {
  expect(signatureSchema.parse(minimal)).toEqual({ ...minimal, references: [] });
});

test.each([
  [{ match: { message: "(open" } }, "match.message: Not a valid RE2 pattern: missing closing )"],
  [{ match: { file: "a(?!b)" } }, "match.file: Not a valid RE2 pattern: RE2 has no lookahead"],
  [{ match: { test: "a".repeat(501) } }, "match.test: The pattern has 501 characters"],
  [{ match: { frame: ".{900}" } }, "match.frame: The pattern compiles to 902 instructions"],
  [{ match: { message: " " } }, "match.message: The pattern is empty"],
  [{ match: { message: 404 } }, "match.message: Expected a pattern as text"],
  [{ match: { kind: "crash" } }, "match: Give at least one of"],
  [{ match: { message: "a", kind: "oops" } }, "match.kind: Expected one or a list of: crash"],
  [{ match: { mesage: "a" } }, 'match: Unrecognized key: "mesage"'],
  [{ advice: "Free {disk}." }, "advice: No pattern captures {disk}"],
  [{ id: "Full Disk" }, "id: Use lower-case letters"],
  [{ title: undefined }, "title: This is required"],
  [{ references: [{ url: "javascript:x", note: "n" }] }, "references.0.url: Expected an http"],
])("%j is refused with one plain message", (changes, problem) => {
  expect(problems(changes)).toEqual([expect.stringContaining(problem)]);
});

test("braces in a code span need no capture", () => {
  expect(problems({ advice: "Empty `${CMAKE_BINARY_DIR}`." })).toEqual([]);
});

test("a pattern written as a YAML block loses its final newline", () => {
  const match = parse("message: |\n  full\n");
  expect(signatureSchema.parse({ ...minimal, match }).match).toEqual({ message: "full" });
});

test("the schema converts to JSON Schema", () => {
  expect(z.toJSONSchema(signatureSchema, { io: "input" })).toMatchObject({
    required: ["id", "title", "match", "explanation"],
    additionalProperties: false,
  });
});

test("the manual's worked example holds", () => {
  const page = readFileSync(new URL("../../docs/signatures.md", import.meta.url), "utf8");
  const { signatures, disabledSignatures } = parse(/```yaml\n(.*?)```/s.exec(page)[1]);
  expect(checkExamples(signatureSchema.parse(signatures[0]))).toEqual([]);
  expect(loadCatalogue().map(({ id }) => id)).toContain(disabledSignatures[0]);
});
