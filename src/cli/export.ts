import { exportLines } from "../archive/export-lines.js";
import { print } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export function exportHistory(options: DatabaseOptions): Promise<void> {
  return withDatabase(settingsFor(options), "read", (db) =>
    exportLines(db, (line) => print(JSON.stringify(line))),
  );
}
