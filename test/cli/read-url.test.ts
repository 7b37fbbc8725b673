import nock from "nock";
import { readUrl } from "../../src/cli/read-url.js";
import { decide } from "../../src/decide/decide.js";
import { NO_FACTS } from "../../src/decide/explain-text.js";
import { readSettings } from "../../src/server/settings.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";

const TIMES = { created_at: "2026-03-01T12:00:00Z", updated_at: "2026-03-01T12:00:00Z" };
const authored = (login, body, more) => ({
  user: { login, type: "User" },
  body,
  ...TIMES,
  ...more,
});

beforeAll(() => nock.disableNetConnect());
afterEach(() => nock.cleanAll());
afterAll(() => nock.restore());

function github(options) {
  return nock("https://api.github.com", options)
    .get(/contents/)
    .reply(404, { message: "Not Found" });
}

async function explain(url, env = {}) {
  return decide({ ...NO_FACTS, ...(await readUrl(url, undefined, readSettings(env))) });
}

test("a pull request's page, read with the token, gives its reporter's reports and its files", async () => {
  const html_url = "https://github.com/org/tool/pull/7";
  github({ reqheaders: { authorization: "token a-token" } })
    .get("/repos/org/tool/pulls/7")
    .reply(
      200,
      authored("an-author", "", { number: 7, title: "Cache leaders", html_url, changed_files: 1 }),
    )
    .get(/pulls\/7\/files/)
    .reply(200, [{ filename: "llvm/lib/Transforms/Scalar/GVN.cpp", patch: "@@ -1 +1 @@\n-a\n+b" }])
    .get(/issues\/7\/comments/)
    .reply(200, [
      authored("llvm-ci", llvmComment(LOGS.assertion), { id: 1, html_url }),
      authored("a-contributor", llvmComment(LOGS.mismatch), { id: 2, html_url }),
    ]);

  const { blame, entries } = await explain(`${html_url}/files#top`, { GITHUB_TOKEN: "a-token" });
  expect([blame, entries.map(({ failure }) => failure.kind)]).toEqual(["this-change", ["crash"]]);
});

test("an issue's page gives the failure in its text", async () => {
  const html_url = "https://github.com/org/tool/issues/8";
  github()
    .get(/pulls\/8/)
    .twice()
    .reply(404, { message: "Not Found" })
    .get("/repos/org/tool/issues/8")
    .reply(
      200,
      authored("a-user", LOGS["link error"], { number: 8, title: "It does not link", html_url }),
    );

  expect((await explain(html_url)).entries).toMatchObject([{ failure: { kind: "link-error" } }]);
});

test("a thread that cannot be seen suggests a token", async () => {
  github().get(/\/8\b/).thrice().reply(404, { message: "Not Found" });
  await expect(explain("https://github.com/org/tool/pull/8")).rejects.toThrow(
    "Setting GITHUB_TOKEN may help",
  );
});

test.each([
  ["https://github.com/org/tool", "not the URL of a pull request"],
  ["https://git.example.org/org/tool/pull/1", "set GHE_HOST=git.example.org"],
])("%s is refused without a request", async (url, reason) => {
  await expect(explain(url)).rejects.toThrow(reason);
});
