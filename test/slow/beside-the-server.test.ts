import { waitFor } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";
import { answered, linesOf, report, useDeployment } from "../server/deployment.js";
import { setAsideAndRetry } from "../server/set-aside.js";

const deployment = useDeployment();
const DAY = 86_400_000;

function records(count, ageInDays) {
  const createdAt = new Date(Date.now() - ageInDays * DAY).toISOString();
  const record = (_, index) => ({ repo: "acme/old", number: index + 1, createdAt, body: report() });
  return Array.from({ length: count }, record)
    .map((each) => `${JSON.stringify(each)}\n`)
    .join("");
}

async function countExported({ env }) {
  return (await runCli(["export"], { env })).stdout.match(/"createdAt"/g)?.length;
}

test("a job that keeps failing is set aside, shown, and retried from the command line", () =>
  setAsideAndRetry(deployment));

test("import and export work on SQLite while the server answers reports", async () => {
  const app = await deployment.addReplica();
  let imported;
  void runCli(["import", "-"], { env: app.env, input: records(300, 1), ownProcess: true }).then(
    (run) => (imported = run),
  );
  let answers = 0;
  for (; !imported; answers++) await answered(await deployment.reportedPull());

  expect(imported).toMatchObject({ code: 0 });
  expect(await countExported(app)).toBe(300 + answers);
  expect(linesOf(app).filter(({ err }) => err)).toEqual([]);
});

test("RETENTION_DAYS has a thread's reports deleted once all of them are older", async () => {
  const app = await deployment.addReplica();
  // Pull requests 1 to 5 have an old report, and 1 and 2 a newer one too.
  await runCli(["import", "-"], { env: app.env, input: records(5, 31) + records(2, 29) });
  expect(await countExported(app)).toBe(7);
  await app.restart({ RETENTION_DAYS: "30" });
  await waitFor(async () => (await countExported(app)) < 7);
  expect(await countExported(app)).toBe(4);
});
