import { jest } from "@jest/globals";
import { fillSample, pathsOf } from "./sample-history.js";
import {
  crashLog,
  REPO,
  startDashboard,
  TOKEN,
  WITH_TOKEN,
  type Dashboard,
} from "./start-dashboard.js";

const HIDDEN = ["acme/private", "acme/unknown"];
const SHARED_PATHS = [
  "/",
  "/?perPage=1",
  "/search",
  "/search?q=secret",
  "/search?q=secr",
  "/search?q=%234",
  "/search?builder=secret-builder",
];

let dashboard: Dashboard;
beforeEach(async () => (dashboard = await startDashboard()));
afterEach(() => dashboard.close());

async function addHidden() {
  const names = { builder: "secret-builder", worker: "secret-worker", isPublic: false };
  await dashboard.fact({ fact: "repository", repo: HIDDEN[0], isPrivate: true });
  const paths = [];
  for (const repo of HIDDEN) {
    const at = "2019-03-15T10:00:00Z";
    const { fingerprint } = await dashboard.report(4, at, crashLog("A secret plan"), {
      repo,
      ...names,
    });
    await dashboard.report(6, at, crashLog("The mask is 100% too_wide"), { repo, ...names });
    await dashboard.mark("caused", 6, at, { repo });
    paths.push(...pathsOf(repo, fingerprint, 4));
  }
  return paths;
}

function answers(paths, init?) {
  const both = paths.flatMap((path) => [path, `/api/v1${path}`]);
  return Promise.all(
    both.map(async (path) => {
      const response = await dashboard.get(path, init);
      const { date, ...headers } = Object.fromEntries(response.headers);
      return { status: response.status, headers, body: await response.text() };
    }),
  );
}

function signIn(fields, headers = {}) {
  return dashboard.get("/sign-in", { method: "POST", body: new URLSearchParams(fields), headers });
}

const withCookieOf = (response) => ({
  headers: { cookie: response.headers.get("set-cookie").split(";")[0] },
});
const namesSeen = async (init?) =>
  (await dashboard.json("/repos", init)).items.map(({ name }) => name);

test("a hidden repository changes no byte of any page, list, search or total", async () => {
  const { crash } = await fillSample(dashboard);
  const paths = [
    ...SHARED_PATHS,
    ...pathsOf(REPO, crash.fingerprint, 4),
    ...HIDDEN.flatMap((repo) => [
      `/search?repo=${repo}`,
      `/repos/${repo}?days=x`,
      `/repos/${repo}?page=x`,
    ]),
  ];
  const before = await answers(paths);
  await addHidden();
  expect(await answers(paths)).toEqual(before);
});

test("the empty page says what to do, whether or not something is hidden", async () => {
  const empty = await dashboard.text("/");
  await addHidden();
  expect(await dashboard.text("/")).toBe(empty);
  expect(empty).toMatch(/import --public[^]*DASHBOARD_TOKEN/);
});

test("a guessed address answers exactly as a missing one does", async () => {
  const missing = await answers(["/repos/nobody/nothing"]);
  expect(missing.map(({ status }) => status)).toEqual([404, 404]);
  for (const path of await addHidden()) expect(await answers([path])).toEqual(missing);
});

test("a hidden incident cannot be reached through a public repository", async () => {
  await fillSample(dashboard);
  const incident = (await addHidden()).find((path) => path.includes("/incidents/"));
  expect((await dashboard.get(incident.replace(HIDDEN[0], REPO))).status).toBe(404);
});

test("the token opens every page, and no cache may keep one", async () => {
  for (const answer of await answers([...SHARED_PATHS, ...(await addHidden())], WITH_TOKEN)) {
    expect(answer).toMatchObject({ status: 200, headers: { "cache-control": "no-store" } });
  }
  expect(await namesSeen(WITH_TOKEN)).toEqual(HIDDEN);
  expect((await dashboard.json("/search?q=secret+plan", WITH_TOKEN)).items).toHaveLength(2);
});

test.each([
  { authorization: `Bearer ${TOKEN}x` },
  { authorization: `Bearer ${TOKEN.slice(0, -1)}` },
  { authorization: "Bearer" },
  { authorization: TOKEN },
  { cookie: `triage_session=${TOKEN}` },
  { cookie: "triage_session=99999999999999.unsigned" },
  { cookie: "triage_session=%" },
])("%j opens nothing", async (headers) => {
  await addHidden();
  expect(await dashboard.json(`/repos?token=${TOKEN}`, { headers })).toMatchObject({
    includesPrivate: false,
    items: [],
  });
});

test.each([null, "", " "])(
  "with the token %j, nothing opens a hidden repository",
  async (token) => {
    await dashboard.close();
    dashboard = await startDashboard({ token });
    await addHidden();
    expect(await namesSeen({ headers: { authorization: `Bearer ${token}` } })).toEqual([]);
    expect((await signIn({ token: String(token) })).headers.has("set-cookie")).toBe(false);
    expect(await dashboard.text("/")).not.toContain("/sign-in");
  },
);

describe("signing in", () => {
  test("gives a cookie that scripts cannot read and that does not hold the token", async () => {
    await addHidden();
    const response = await signIn(
      { token: ` ${TOKEN}\r\n`, next: "/search?q=a" },
      { origin: "https://triage.example.org" },
    );
    expect([response.status, response.headers.get("location")]).toEqual([303, "/search?q=a"]);
    expect(response.headers.get("set-cookie")).toMatch(/HttpOnly; Secure; SameSite=Lax/);
    expect(response.headers.get("set-cookie")).not.toContain(TOKEN);
    expect(await namesSeen(withCookieOf(response))).toEqual(HIDDEN);
  });

  test("lasts until the token changes, or for two weeks", async () => {
    const init = withCookieOf(await signIn({ token: TOKEN }));
    const other = await startDashboard({ token: "another-token" });
    const sessions = await dashboard.db.selectFrom("sessions").selectAll().execute();
    await other.db.insertInto("sessions").values(sessions).execute();
    expect((await other.json("/repos", init).finally(other.close)).includesPrivate).toBe(false);

    const now = Date.now();
    const clock = jest.spyOn(Date, "now");
    const isOpenAfter = async (days) => {
      clock.mockReturnValue(now + days * 86_400_000);
      return (await dashboard.json("/repos", init)).includesPrivate;
    };
    const open = [await isOpenAfter(13), await isOpenAfter(15)];
    clock.mockRestore();
    expect(open).toEqual([true, false]);
  });

  test("ends for every copy of the cookie on signing out, and for no other browser", async () => {
    const leaving = withCookieOf(await signIn({ token: TOKEN }));
    const staying = withCookieOf(await signIn({ token: TOKEN }));
    await dashboard.get("/sign-out", { method: "POST", ...leaving });
    expect((await dashboard.json("/repos", leaving)).includesPrivate).toBe(false);
    expect((await dashboard.json("/repos", staying)).includesPrivate).toBe(true);
  });

  test("refuses a wrong token without repeating it", async () => {
    const response = await signIn({ token: "nearly-right" });
    const body = await response.text();
    expect([response.status, response.headers.has("set-cookie")]).toEqual([403, false]);
    expect(body).toContain("That is not the token");
    expect(body).not.toContain("nearly-right");
  });

  test("refuses a form past its limit", async () => {
    expect((await signIn({ token: "x".repeat(20_000) })).status).toBe(413);
  });

  test.each([
    "//example.org",
    "/\\example.org",
    "https://example.org",
    "/\t/example.org",
    "/a\r\nb: c",
  ])("does not lead on to %j", async (next) => {
    expect((await signIn({ token: TOKEN, next })).headers.get("location")).toBe("/");
  });
});
