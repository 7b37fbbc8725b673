import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { toResult } from "../decide/result.js";
import { atomically } from "../store/open-database.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { startReader, type Reader } from "../app/intake/read-aside.js";
import { importFact, importRecord } from "../archive/import-line.js";
import { parseLine, type FactLine, type RecordLine } from "../archive/lines.js";
import { reindexSome } from "../app/sync/reindex.js";
import type { Archive } from "../app/services.js";
import { LARGEST_INPUT, nameOf, openStream, unreadable } from "./read-input.js";
import { print, tell } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export interface ImportOptions extends DatabaseOptions {
  json?: boolean;
  public?: boolean;
  signatures: boolean;
}

type Line = RecordLine | FactLine;

/** Lines share a commit, but not so many that a server beside the import waits long to write. */
const BATCH = { lines: 100, characters: 2_000_000 };
const PAUSE_BETWEEN_BATCHES = 5;

export async function importFile(file: string, options: ImportOptions): Promise<void> {
  const settings = settingsFor(options);
  const batches = readBatches(file);
  // Before the database is opened, so that a wrong path leaves no empty one behind.
  let next = await batches.next();
  const reader = startReader("readReport");
  await withDatabase(settings, "create", async (db) => {
    const archive = {
      db,
      catalogue: options.signatures ? loadCatalogue() : [],
      publicUrl: settings.PUBLIC_URL,
    };
    while (await reindexSome(archive));
    const counts = { new: 0, known: 0 };
    for (; !next.done; next = await batches.next()) {
      const lines = next.value;
      const results = await atomically(db, (on) =>
        importBatch({ ...archive, db: on }, lines, reader, options),
      );
      for (const { isNew, json } of results) {
        counts[isNew ? "new" : "known"]++;
        if (json !== null) await print(json);
      }
      await sleep(PAUSE_BETWEEN_BATCHES);
    }
    tell(
      `Imported ${counts.new} new ${counts.new === 1 ? "record" : "records"}; ${counts.known} already known.`,
    );
  }).finally(() => reader.close());
}

async function importBatch(
  archive: Archive,
  lines: Line[],
  reader: Reader<"readReport">,
  options: ImportOptions,
) {
  for (const line of lines) if (!("fact" in line)) reader.give(line.body);
  const isPublic = options.public ?? false;
  const results = [];
  for (const line of lines) {
    if ("fact" in line) {
      await importFact(archive, line);
      continue;
    }
    const reading = await reader.take();
    const { decision, report, isNew } = await importRecord(archive, line, isPublic, reading);
    results.push({ isNew, json: options.json ? JSON.stringify(toResult(decision, report)) : null });
  }
  return results;
}

async function* readBatches(file: string): AsyncGenerator<Line[]> {
  let [batch, size, number] = [[] as Line[], 0, 0];
  for await (const text of readLines(file)) {
    number++;
    if (text.trim() === "") continue;
    try {
      if (text.length > LARGEST_INPUT) throw new Error("the record is over the limit of 64 MB");
      batch.push(parseLine(text.trim()));
    } catch (cause) {
      const problem = `${nameOf(file)}:${number}: ${(cause as Error).message}`;
      throw new Error(`${problem}. Mend it and import again, which adds nothing twice`, { cause });
    }
    size += text.length;
    if (batch.length < BATCH.lines && size < BATCH.characters) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function* readLines(file: string): AsyncGenerator<string> {
  try {
    yield* createInterface({ input: openStream(file), crlfDelay: Infinity });
  } catch (error) {
    throw unreadable(file, error);
  }
}
