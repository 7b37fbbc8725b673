import { maskSecrets } from "../../src/log/mask-secrets.js";

const filler = (length) => "aB3".repeat(length).slice(0, length);

test.each([
  [`token ghp_${filler(36)}.`, "token ***."],
  [`github_pat_${filler(60)}`, "***"],
  [`id AKIA${"Q7".repeat(8)}`, "id ***"],
  [`xoxb-${filler(30)}`, "***"],
  [`eyJ${filler(20)}.${filler(20)}.${filler(20)}`, "***"],
  ["https://bot:hunter2@example.org/a.git", "https://***@example.org/a.git"],
  ["Authorization: Bearer abc.def", "Authorization: Bearer ***"],
  ['-H "authorization: basic YTpi" x', '-H "authorization: basic ***" x'],
  ["CI_TOKEN=abc PATH=/bin", "CI_TOKEN=*** PATH=/bin"],
  ['DB_PASSWORD="two words" x', "DB_PASSWORD=*** x"],
  ["https://example.org/?access_token=abc&page=2", "https://example.org/?access_token=***&page=2"],
  ['{"api_key": "abc"}', '{"api_key": ***}'],
  ["login --password abc", "login --password ***"],
])("masks %j", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test("masks a private key and keeps its lines", () => {
  const key = (body) =>
    ["-----BEGIN RSA PRIVATE KEY-----", ...body, "-----END RSA PRIVATE KEY-----"].join("\n");
  expect(maskSecrets(key([filler(64), filler(64), "aB3="]))).toBe(key(["***", "***", "***"]));
});

test.each([
  "Assertion `Token==tok::eof' failed",
  "Token = Lex.next();",
  "current parser token 'pragma'",
  "git@github.com:llvm/llvm-project.git",
  "https://example.org:8010/#/builders/1",
  "_ZN4llvm12SelectionDAG11getConstantEmRKNS_5SDLocENS_3EVTEbb",
  "lib/Transforms/task-scheduling-with-a-very-long-name-indeed.ll",
])("leaves %j alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});
