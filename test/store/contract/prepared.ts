import { sql } from "kysely";
import { openDatabase } from "../../../src/store/open-database.js";
import { prepared, preparedRow } from "../../../src/store/prepared.js";
import { ensureThread, getThread, updateThread } from "../../../src/store/threads.js";
import { pull } from "../sample-store.js";

export function preparedContract(store) {
  const addPull = (number) => ensureThread(store.db, store.repository.id, pull(number));

  test("a query is built once for each shape of input, and runs with each call's values", async () => {
    for (const number of [1, 2, 3]) await addPull(number);
    let built = 0;
    const titlesOf = prepared((db, numbers) => {
      built++;
      return db.selectFrom("threads").select("title").where("number", "in", numbers).orderBy("id");
    });
    const titles = async (...numbers) => (await titlesOf(store.db, numbers)).map((it) => it.title);
    expect(await titles(1)).toEqual(["Change 1"]);
    expect(await titles(3, 2)).toEqual(["Change 2", "Change 3"]);
    expect(await titles(3)).toEqual(["Change 3"]);
    expect(built).toBe(2);
  });

  test("other columns, null, zero and text that looks like SQL are each stored as given", async () => {
    const { id } = await addPull(1);
    const changes = [{ title: "'; -- ? $1" }, { author: "" }, { title: null }, { is_muted: 1 }];
    for (const values of [...changes, { is_muted: 0 }, { title: "2" }]) {
      await updateThread(store.db, id, values);
      expect(await getThread(store.db, id)).toMatchObject(values);
    }
  });

  test("one query serves two kinds of database in one process", async () => {
    const echo = preparedRow((_db, text) => sql`select cast(${text} as text) as echo`);
    const sqlite = await openDatabase(":memory:");
    expect(await echo(sqlite, "one")).toEqual({ echo: "one" });
    expect(await echo(store.db, "two")).toEqual({ echo: "two" });
    await sqlite.destroy();
  });

  test("computing with a value while building is an error, and not a stale result", async () => {
    const search = prepared((db, word) =>
      db.selectFrom("threads").selectAll().where("title", "like", `%${word}%`),
    );
    await expect(search(store.db, "Change")).rejects.toThrow(/before its values are known/);
  });
}
