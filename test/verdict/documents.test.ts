import { explainText } from "../../src/decide/explain-text.js";
import { UNKNOWN_CHANGE } from "../../src/verdict/change.js";

const ERROR = "gen/table.c:9:1: error: expected ';' after top level declarator";
const progress = (count, name = "a") =>
  Array.from({ length: count }, (_, at) => `[${at}/9000] Generating ${name.replace("N", at)}`);

function judge(lines, path) {
  const files = [{ path, patch: "@@ -1 +1 @@\n-a\n+b" }];
  const change = { ...UNKNOWN_CHANGE, files, filesComplete: true };
  return explainText([...lines, ...progress(100), ERROR].join("\n"), { change }).verdict.blame;
}

test.each([
  ["docs/opcodes.md", "+ gen-table -i docs/opcodes.md -o gen/table.c"],
  ["docs/op codes.txt", 'Reading "docs/op codes.txt"'],
  ["docs/Opcodes.rst", "gen.exe C:\\b\\DOCS\\OPCODES.RST"],
  ["CHANGELOG.md", "Taking the version from the CHANGELOG"],
])("%s is not cleared when a line far from the error names it", (path, line) => {
  expect(judge([], path)).toBe("not-this-change");
  expect(judge([line], path)).toBe("unclear");
  expect(judge([line], "docs/other.md")).toBe("not-this-change");
});

test("a list of changes is not cleared of an error about a version", () => {
  const files = (path) => [{ path, patch: "@@ -1 +1 @@\n-## 1.2\n+## 1.2.1" }];
  const log = "main.c:2:14: error: too many decimal points in number\n    2 | double v = VERSION;";
  const ifEdited = (path) =>
    explainText(log, { change: { ...UNKNOWN_CHANGE, files: files(path), filesComplete: true } });

  expect(ifEdited("CHANGELOG.md").verdict.blame).toBe("unclear");
  expect(ifEdited("docs/guide.md").verdict.blame).toBe("not-this-change");
  expect(judge([], "CHANGELOG.md")).toBe("not-this-change");
});

test("a log with too many documents to keep may name any", () => {
  expect(judge(progress(1001, "pageN.html"), "docs/other.md")).toBe("unclear");
});

test.each([
  ["src/__fixtures__/list.md", "unclear"],
  ["integration_tests/list.md", "unclear"],
  ["integrationTestData/list.md", "unclear"],
  ["Geo.Tests/README.md", "unclear"],
  ["app/resources/prompts/heading.md", "unclear"],
  ["src/help.md", "unclear"],
  ["scripts/changelog", "unclear"],
  ["content/posts/first.md", "unclear"],
  ["src/content/docs/first.md", "unclear"],
  ["data/authors.txt", "unclear"],
  ["src/scaffold/README.md", "unclear"],
  ["src/README.md", "not-this-change"],
  ["docs/latest/src/intro.md", "not-this-change"],
  ["docs/attestation/intro.md", "not-this-change"],
  ["design/storage.md", "not-this-change"],
])("an edit to %s is %s, as only prose that no program reads is docs", (path, blame) => {
  expect(judge([], path)).toBe(blame);
});
