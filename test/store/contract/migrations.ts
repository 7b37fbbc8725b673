import { sql } from "kysely";
import { openDatabase } from "../../../src/store/open-database.js";
import { ensureRepository, findRepository } from "../../../src/store/repositories.js";
import { runCli } from "../../support/start-app.js";

const migrationsOf = async (db) =>
  (await sql`select * from kysely_migration order by name`.execute(db)).rows;

export function migrationsContract(newDatabase) {
  test("processes that start together all find the schema ready", async () => {
    const url = await newDatabase();
    const importing = ["a", "b", "c"].map((name) => {
      const input = JSON.stringify({ fact: "repository", repo: `acme/${name}` });
      return runCli(["import", "-", "--db", url], { input });
    });
    for (const run of await Promise.all(importing)) expect(run).toMatchObject({ code: 0 });
    expect((await runCli(["export", "--db", url])).stdout.trim().split("\n")).toHaveLength(3);
  });

  test("a database from a newer release is refused untouched", async () => {
    const url = await newDatabase();
    const db = await openDatabase(url);
    await ensureRepository(db, { name: "acme/a" });
    await sql`insert into kysely_migration values ('999-future', '2099-01-01')`.execute(db);
    const before = await migrationsOf(db);

    await expect(openDatabase(url)).rejects.toThrow(/newer release \(migration 999-future\)/);
    expect(await migrationsOf(db)).toEqual(before);
    expect(await findRepository(db, "acme/a")).toBeDefined();
    await db.destroy();
  });
}
