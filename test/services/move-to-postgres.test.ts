import { answered, CREATE, report, useDeployment } from "../server/deployment.js";
import { fixtureLog } from "../../bench/synthetic-log.js";
import { llvmComment } from "../support/llvm-comment.js";
import { runCli } from "../support/start-app.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();
const deployment = useDeployment();
const CRASH = llvmComment(fixtureLog("lit-cannot-select-internal"));

async function run(args, db, input?) {
  const { code, stdout, stderr } = await runCli([...args, "--db", db], { input });
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return stdout;
}

test("a history moves from SQLite to PostgreSQL, and the App goes on where it was", async () => {
  const app = await deployment.addReplica();
  const repo = deployment.github.addRepo("acme/compiler", { roles: { "a-maintainer": "write" } });
  const [flaky, reverted] = [deployment.newPull(repo), await deployment.answeredPull(repo)];
  await flaky.comment("llvm-ci", `${CRASH}\0`);
  await app.idle();
  await flaky.comment("a-maintainer", "/triage flaky élan's race");
  await repo.push([{ message: `Revert "x"\n\nThis reverts commit ${reverted.mergeCommit}.` }]);
  await deployment.drained();
  await app.stop();

  const [from, to] = [app.env.DATABASE_URL, await postgres.createDatabase()];
  const history = await run(["export"], from);
  expect(history).toMatch(/"fact":"mark".*"fact":"thread"/s);
  expect(history).toContain('"fact":"outcome"');
  await run(["import", "-"], to, history);
  expect(await run(["export"], to)).toBe(history);

  for (const text of [CRASH, report()]) {
    const explain = (db) => run(["explain", "-", "--json", "--repo", repo.fullName], db, text);
    const result = JSON.parse(await explain(to));
    expect(result.similar).toMatchObject([{ match: "same" }]);
    expect(result).toEqual(JSON.parse(await explain(from)));
  }

  const created = deployment.github.requestsTo(CREATE).length;
  await app.restart({ DATABASE_URL: to });
  await reverted.comment("llvm-ci", report("builder-2"));
  await answered(reverted, "builder-2");
  expect(deployment.github.requestsTo(CREATE)).toHaveLength(created);
});
