import Database from "better-sqlite3";
import { waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { triageOf, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { newRepo, say, failedPull } = running;

function onDatabase(work) {
  const db = new Database(running.app.env.DATABASE_URL);
  try {
    return work(db);
  } finally {
    db.close();
  }
}

test("what an older release derived is read anew, and marks survive it", async () => {
  const repo = newRepo();
  const marked = await failedPull(repo, "assertion");
  await say(marked, "triager", "/triage flaky a known race");
  await failedPull(repo, "link error");
  await say(await failedPull(repo, "compile error"), "triager", "/triage same-as #2");
  await running.app.stop();
  const requests = running.github.requests.filter(({ method }) => method !== "GET").length;

  // That release gave every failure another fingerprint.
  onDatabase((db) =>
    db.exec(`
      update reports set version = 0, reading = replace(reading, '"fingerprint":"', '"fingerprint":"0');
      update threads set numbering = replace(numbering, '"fingerprint":"', '"fingerprint":"0');
      update incidents set fingerprint = '0' || fingerprint;
      update marks set fingerprint = '0' || fingerprint, other_fingerprint = '0' || other_fingerprint;`),
  );
  await running.app.restart();
  await waitFor(() =>
    onDatabase((db) => db.prepare("select min(version) from reports").pluck().get()),
  );
  const writes = running.github.requests.filter(({ method }) => method !== "GET").slice(requests);
  expect(writes.filter(({ path }) => path.includes("/comments"))).toEqual([]);

  const later = await failedPull(repo, "assertion");
  expect(verdictOf(later)).toBe("not-this-change");
  expect(triageOf(later).body).toContain("“a known race”");
  expect(triageOf(await failedPull(repo, "link error")).body).toMatch(
    /\[PR 3\].*: the same failure/,
  );
});

test("a clearing that an older release posted is taken back if it is recent", async () => {
  const repo = newRepo();
  const [old, recent] = [await failedPull(repo, "full disk"), await failedPull(repo, "full disk")];
  await running.app.stop();

  // That release took these logs for a worker's fault.
  onDatabase((db) => {
    const own = `select id from threads where url in ('${old.url}', '${recent.url}')`;
    const reread = `update reports set version = 0, body = ? where thread_id in (${own})`;
    db.prepare(reread).run(llvmComment(LOGS.assertion));
    db.exec(
      `update threads set posted = json_set(posted, '$.writtenAt', 0) where url = '${old.url}'`,
    );
  });
  await running.app.restart();
  await waitFor(() => verdictOf(recent) === "unclear");
  await running.app.idle();

  expect(recent.appComments).toHaveLength(1);
  expect(verdictOf(old)).toBe("not-this-change");
});
