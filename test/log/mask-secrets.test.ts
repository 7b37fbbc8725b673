import { maskSecrets } from "../../src/log/mask-secrets.js";
import { FIXTURES } from "./fixtures.js";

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

const SECRET = "Zq7wXk2p9Lm4";

test.each([
  "password: X",
  "  db_password: X # from the vault",
  "error: login failed (password: X)",
  "{'password': 'X'}",
  "{'user' => 'bot', 'api_token' => 'X'}",
  String.raw`body="{\"client_secret\":\"X\"}"`,
  '{"auths": {"images.example.org": {"auth": "X"}}}',
  '{:user=>"bot", :password=>"X"}',
  "token: X",
  'api_key = "X"',
  "aws_secret_access_key = X",
  "<password>X</password>",
  "machine example.org login bot password X",
  "curl -u bot:X https://example.org",
  "curl -sS --retry 3 --user 'bot:X' https://example.org",
  'curl -H "X-Api-Key: X" https://example.org',
  "curl -H 'PRIVATE-TOKEN: X'",
  "> Cookie: theme=dark; session=X",
  "DB_PASS=X",
  "MYSQL_PWD=X make check",
  "  SENTRY_KEY: X",
  "//packages.example.org/:_authToken=X",
  "https://example.org/a.zip?sv=1&sig=X&se=2",
  "https://example.org/a.zip?X-Amz-Signature=X",
  "AccountName=shop;AccountKey=X==;EndpointSuffix=example.org",
  "docker login -u bot -p X images.example.org",
  "sshpass -p X ssh bot@example.org",
  "mysql -u root -pX shop",
  "jarsigner -storepass X app.jar",
  "deploy --github-token X",
  "cmake -DAPI_TOKEN:STRING=X ..",
  "-Dsonar.token=X",
])("masks the secret in %j", (form) => {
  const masked = maskSecrets(form.replace(/(?<![A-Z])X(?![-\w])/, SECRET));
  expect(masked).toContain("***");
  expect(masked).not.toContain(SECRET);
  expect(maskSecrets(masked)).toBe(masked);
});

// A quick test on stems stands before the rules, and must let each of their names through.
test.each([
  ..."token password passwd passphrase secret credential credentials".split(" "),
  ..."storepass keypass npm_auth apikey access_key private-key account.key".split(" "),
  ..."signingKey license_key encryption_key master_key deploy_key auth_key".split(" "),
  ..."PGPASS SMTP_PW APP_PWD GH_PAT SSH_KEY".split(" "),
])("masks the value of %s", (name) => {
  expect(maskSecrets(`${name}=${SECRET}`)).toBe(`${name}=***`);
  expect(maskSecrets(`${name}: ${SECRET}`)).toBe(`${name}: ***`);
});

test("leaves the logs of real tools as they are", () => {
  for (const { log } of FIXTURES) expect(maskSecrets(log)).toBe(log);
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
  "error: unexpected token: '}'",
  "error: expected token: identifier",
  "SyntaxError: Unexpected token: punc (,)",
  "error: no member named 'password' in 'User'",
  "def login(user: str, password: str) -> Token:",
  "opt -passes=instcombine -debug-pass=Structure -run-pass=greedy",
  "cmake -DLLVM_ENABLE_NEW_PASS=ON -DCMAKE_BUILD_TYPE:STRING=Release",
  "PASS: LLVM :: MC/token.s (1 of 2)",
  "lib/Lex/Token.cpp:12:3: error: unknown type name 'Token'",
  "HEAD is now at 3f786850e387550fdab836ed7e6dc881de23001b",
  "mkdir -p build && docker run -p 80:80 -u 1000:1000 shop",
  "OLDPWD=/b/worker PWD=/b/worker/build",
  "docker login --password-stdin",
  "git@github.com:llvm/llvm-project.git",
  "https://example.org:8010/#/builders/1",
  "_ZN4llvm12SelectionDAG11getConstantEmRKNS_5SDLocENS_3EVTEbb",
  "lib/Transforms/task-scheduling-with-a-very-long-name-indeed.ll",
])("leaves %j alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});
