import Sqlite from "better-sqlite3";
import { useTemporaryPaths } from "../support/temporary-paths.js";
import { upgradeContract } from "./upgrade-contract.js";

const newPath = useTemporaryPaths();

upgradeContract("sqlite", {
  createDatabase: () => newPath("triage.db"),
  query(path, text) {
    const db = new Sqlite(path);
    try {
      return text.startsWith("select") ? db.prepare(text).all() : db.exec(text);
    } finally {
      db.close();
    }
  },
});
