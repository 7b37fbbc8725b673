import { DERIVATION_VERSION, readReport } from "../../src/decide/read-report.js";
import { openDatabase } from "../../src/store/open-database.js";
import { ensureRepository } from "../../src/store/repositories.js";
import { recordReport } from "../../src/app/intake/record-report.js";
import { llvmComment } from "../support/llvm-comment.js";

export const NOW = Date.parse("2026-03-01T12:00:00Z");

export const compileError = (name, build = {}) =>
  llvmComment(`llvm/lib/IR/Type.cpp:3:7: error: use of undeclared identifier '${name}'`, build);

export const pull = (number) => ({
  number,
  type: "pull",
  title: `Change ${number}`,
  author: `author-${number}`,
  url: `https://github.com/acme/compiler/pull/${number}`,
});

/** A new database with one repository for each test, in the object that this gives. */
export function useStore(newDatabase) {
  const store = {
    async report(number, body, { key = `comment ${number}`, at = NOW, editedAt = at } = {}) {
      const text = { key, source: "reporter", url: null, at, editedAt, body };
      const derived = { reading: readReport(body, []), version: DERIVATION_VERSION };
      return recordReport(store.db, store.repository.id, pull(number), text, derived);
    },
    /** The number of rows in each table that has any. */
    async counts() {
      const counts = {};
      for (const { name, schema = "public" } of await store.db.introspection.getTables()) {
        // FTS5 keeps its own books in tables that are named after the index.
        if (schema !== "public" || name.startsWith("search_index_")) continue;
        const rows = await store.db.selectFrom(name).selectAll().execute();
        if (rows.length > 0) counts[name] = rows.length;
      }
      return counts;
    },
  };
  beforeEach(async () => {
    store.url = await newDatabase();
    store.db = await openDatabase(store.url);
    const identity = { name: "acme/compiler", githubId: 2 ** 40, installation: 7 };
    store.repository = await ensureRepository(store.db, identity);
  });
  afterEach(() => store.db.destroy());
  return store;
}
