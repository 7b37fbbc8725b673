import { openDatabase } from "../../src/store/open-database.js";
import { storeContract } from "../store/store-contract.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();

storeContract(() => postgres.createDatabase());

test("another program's migrations, in a schema of its own, are left alone", async () => {
  const url = await postgres.createDatabase();
  await postgres.query("create schema other; create table other.kysely_migration (name text)", url);
  await (await openDatabase(url)).destroy();
  expect(await postgres.query("select * from other.kysely_migration", url)).toEqual([]);
  expect(await postgres.query("select * from reports", url)).toEqual([]);
});

test("a database that cannot be opened is named without its password", async () => {
  const url = `${await postgres.createDatabase()}_typo`.replace("@", ":open-sesame@");
  await expect(openDatabase(url)).rejects.toThrow(
    /^Cannot open the database postgres:\/\/127\.0\.0\.1:\d+\/\w+_typo: database .* does not exist$/,
  );
});

test("connections that open together all find the schema ready", async () => {
  const url = await postgres.createDatabase();
  const all = await Promise.all(Array.from({ length: 6 }, () => openDatabase(url)));
  for (const db of all) expect(await db.selectFrom("reports").selectAll().execute()).toEqual([]);
  await Promise.all(all.map((db) => db.destroy()));
});
