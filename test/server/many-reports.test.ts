import { openDatabase } from "../../src/store/open-database.js";
import { lockThread } from "../../src/store/thread-lock.js";
import { waitFor } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";
import { metricsOf, report, SOURCE, useSharedApp } from "./deployment.js";

const deployment = useSharedApp();
const REPORTS = Array.from({ length: 40 }, (_, index) => report(`builder-${index + 1}`));

test("a pull request's many reports wait as one job, and all reach the comment", async () => {
  const pull = await deployment.answeredPull();
  // While the thread is held, no job can finish, so each one either waits or gives way.
  const db = await openDatabase(deployment.app.env.DATABASE_URL);
  const { id } = await db.selectFrom("threads").select("id").executeTakeFirst();
  const lock = await waitFor(() => lockThread(db, id));
  for (const body of REPORTS.slice(1)) await pull.comment("llvm-ci", body);
  await deployment.app.idle();
  // The other delayed job may be the echo of the App's own comment.
  await waitFor(async () => {
    const jobs = await metricsOf(deployment.app);
    const states = ["ready", "running", "delayed"];
    return states.reduce((sum, state) => sum + jobs[`jobs{state="${state}"}`], 0) <= 2;
  });
  await lock.release();
  await db.destroy();

  await waitFor(() => /\b3\d more\b|\b40\b/.test(pull.appComments[0].body), { timeoutMs: 30_000 });
  await deployment.drained();
  expect(pull.appComments).toHaveLength(1);
});

test("an import decides a pull request with many reports on all of them", async () => {
  const [db, repo] = [`${deployment.app.folder}/imported.db`, "acme/imported"];
  const bodies = [
    ...REPORTS.map((body) =>
      body.replaceAll(SOURCE, "other/Far.cpp").replace("LLVM Buildbot", "Buildbot"),
    ),
    REPORTS[0],
  ];
  const records = bodies.map((body, index) => {
    const createdAt = new Date(Date.UTC(2026, 2, 1, 0, index)).toISOString();
    return JSON.stringify({ repo, number: 1, createdAt, body, files: [{ path: SOURCE }] });
  });
  const blameAfter = async (lines) => {
    await runCli(["import", "-", "--db", db], { input: lines.join("\n") });
    const opened = await openDatabase(db);
    const { blame } = await opened.selectFrom("threads").select("blame").executeTakeFirst();
    await opened.destroy();
    return blame;
  };
  expect(await blameAfter(records.slice(0, -1))).toBe("unclear");
  expect(await blameAfter(records)).toBe("this-change");
});
