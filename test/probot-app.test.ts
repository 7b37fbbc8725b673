import { once } from "node:events";
import { createServer } from "node:http";
import nock from "nock";
import { pino } from "pino";
import { createNodeMiddleware, Probot } from "probot";
import app, { explain } from "../src/index.js";
import { appIdentity, signWebhook, waitFor } from "./support/github/index.js";
import { llvmComment } from "./support/llvm-comment.js";

const FILE = "llvm/lib/IR/Type.cpp";
const REPORT = llvmComment(`${FILE}:3:7: error: use of undeclared identifier 'Width'`);
const PATCH = "@@ -3 +3 @@\n-int Height;\n+int Area = Width;";
const REPO = "/repos/acme/compiler";

const pull = { number: 1, title: "Add areas", html_url: "https://github.com/acme/compiler/pull/1" };
const payload = {
  action: "created",
  installation: { id: 2 },
  repository: { id: 3, full_name: "acme/compiler", private: false },
  issue: { ...pull, pull_request: {} },
  comment: { id: 4, user: { login: "llvm-ci" }, body: REPORT },
};

let probot, stopping, options;

beforeEach(() => {
  nock.disableNetConnect();
  nock.enableNetConnect("127.0.0.1");
  // Retries and throttling are left on, as they are under `probot run`.
  const { id: appId, privateKey, webhookSecret: secret } = appIdentity;
  probot = new Probot({ appId, privateKey, secret, log: pino({ level: "silent" }) });
  stopping = new AbortController();
  options = { env: { DATABASE_URL: ":memory:" }, signal: stopping.signal };
});

afterEach(() => {
  stopping.abort();
  nock.cleanAll();
  nock.enableNetConnect();
});
afterAll(() => nock.restore());

/** Answers every POST of a comment with `status`, and creates the comment either way. */
function mockGitHub(status) {
  const comments = [];
  const mock = nock("https://api.github.com", {
    reqheaders: { "x-github-api-version": "2022-11-28" },
  })
    .persist()
    .post("/app/installations/2/access_tokens")
    .reply(201, { token: "test", permissions: { issues: "write" } })
    .get(`${REPO}/contents/.github%2Fbuildbot-triage.yml`)
    .reply(404, {})
    .get(`${REPO}/pulls/1`)
    .reply(200, pull)
    .get(`${REPO}/pulls/1/files?per_page=100`)
    .reply(200, [{ filename: FILE, patch: PATCH, changes: 2 }])
    .get(`${REPO}/issues/1/comments?per_page=100`)
    .reply(200, () => comments)
    .post(`${REPO}/issues/1/comments`)
    .reply(status, (_path, { body }) => {
      const id = 100 + comments.length;
      comments.push({ id, body, performed_via_github_app: { id: appIdentity.id } });
      return comments.at(-1);
    });
  return { mock, comments };
}

test("a report is answered by the time that probot.receive resolves", async () => {
  const { mock, comments } = mockGitHub(201);
  // Probot's own example does not await this either.
  void probot.load(app, options);
  await probot.receive({ id: "1", name: "issue_comment", payload });

  expect(mock.pendingMocks()).toStrictEqual([]);
  expect(comments).toMatchObject([{ body: expect.stringContaining("undeclared identifier") }]);
});

test("Probot's retries do not repeat a POST that was answered 502", async () => {
  const { mock, comments } = mockGitHub(502);
  let listings = 0;
  mock.on("replied", ({ method, path }) => {
    if (method === "GET" && path.includes("/comments")) listings++;
  });
  await probot.load(app, options);
  await probot.receive({ id: "1", name: "issue_comment", payload });

  await waitFor(() => listings > 1, { what: "the job's retry" });
  expect(comments).toHaveLength(1);
});

test("createNodeMiddleware serves webhooks and the dashboard, and passes other paths on", async () => {
  const { comments } = mockGitHub(201);
  const middleware = await createNodeMiddleware(
    (host, given) => app(host, { ...given, ...options }),
    { probot, webhooksPath: "/hooks" },
  );
  const server = createServer((request, response) =>
    middleware(request, response, () => response.headersSent || response.writeHead(418).end()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const statusOf = async (path, request?) => (await fetch(url + path, request)).status;
  const webhook = { ...signWebhook({ event: "issue_comment", payload }), method: "POST" };
  try {
    expect(await statusOf("/hooks", webhook)).toBe(200);
    await waitFor(() => comments.length > 0);
    expect(await statusOf("/hooks", { ...webhook, body: "{}" })).toBe(400);
    const paths = ["/", "/healthz", "/readyz", `${REPO}/threads/1`, `/api/v1${REPO}`, "/shop"];
    const statuses = await Promise.all(paths.map((path) => statusOf(path)));
    expect(statuses).toEqual([200, 200, 200, 200, 200, 418]);

    const assets = (await (await fetch(url)).text()).match(/(?<=<link[^>]*href=")[^"]+/g);
    expect(await Promise.all(assets.map((path) => statusOf(path)))).toEqual(assets.map(() => 200));
  } finally {
    server.close().closeAllConnections();
  }
});

describe("explain", () => {
  test("blames the change that a diff describes", async () => {
    const diff = `--- a/${FILE}\n+++ b/${FILE}\n${PATCH}\n`;
    expect(await explain(REPORT, { diff })).toMatchObject({
      failures: [{ kind: "compile-error", location: { file: FILE, line: 3 } }],
      verdict: { blame: "this-change" },
    });
  });

  test.each([
    [REPORT, { diff: "not a diff" }, /names no files/],
    [REPORT, { config: "mode: loud" }, /line 1, mode/],
    [Buffer.from(REPORT), {}, /must be a string/],
  ])("rejects input that it cannot read (%#)", async (text, given, message) => {
    await expect(explain(text, given)).rejects.toThrow(message);
  });
});
