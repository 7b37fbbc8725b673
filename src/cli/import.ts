import { setTimeout as sleep } from "node:timers/promises";
import { toResult } from "../decide/result.js";
import { wasEverClaimed } from "../store/claim-sqlite.js";
import { atomically } from "../store/open-database.js";
import { setHiddenRecords, type Repository } from "../store/repositories.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { startReader, type Reader } from "../app/intake/read-in-worker.js";
import { importFact, repositoryOf, storeRecord, triageRecord } from "../archive/import-line.js";
import { MalformedLine, parseLine, type FactLine, type RecordLine } from "../archive/lines.js";
import { reindexSome } from "../app/sync/reindex.js";
import { DeferredThreads, judgeThread } from "../app/sync/store-verdict.js";
import type { Archive } from "../app/services.js";
import { LARGEST_INPUT, LineTooLong, nameOf, readLines } from "./read-input.js";
import { print, tell } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export interface ImportOptions extends DatabaseOptions {
  json?: boolean;
  public?: boolean;
  signatures: boolean;
}

type Line = RecordLine | FactLine;

/** Lines share a commit, but not so many that a server beside the import waits long to write. */
const BATCH = { lines: 250, characters: 2_000_000 };
/**
 * A writer that waits for SQLite tries again every 100 ms, and gives up after five seconds. A
 * shorter pause could miss every try.
 */
const PAUSE = { every: 1000, length: 110 };

export async function importFile(file: string, options: ImportOptions): Promise<void> {
  const reader = startReader("readAhead");
  await importWith(reader, file, options).finally(() => reader.close());
}

async function importWith(reader: Reader<"readAhead">, file: string, options: ImportOptions) {
  const settings = settingsFor(options);
  const batches = keepingAhead(readBatches(file), reader);
  // Before the database is opened, so that a wrong path leaves no empty one behind.
  let next = await batches.next();
  await withDatabase(settings, "create", async (db) => {
    const archive = {
      db,
      catalogue: options.signatures ? loadCatalogue() : [],
      publicUrl: settings.PUBLIC_URL,
    };
    while (await reindexSome(archive));
    const counts = { new: 0, known: 0 };
    const declared = new Set<string>();
    let pausedAt = Date.now();
    for (; !next.done; next = await batches.next()) {
      const lines = next.value;
      const results = await atomically(db, (on) =>
        importBatch({ ...archive, db: on }, lines, reader, options, declared),
      );
      for (const { isNew, json } of results) {
        counts[isNew ? "new" : "known"]++;
        if (json !== null) await print(json);
      }
      if (Date.now() - pausedAt < PAUSE.every || !wasEverClaimed(settings.DATABASE_URL)) continue;
      await sleep(PAUSE.length);
      pausedAt = Date.now();
    }
    tell(
      `Imported ${counts.new} new ${counts.new === 1 ? "record" : "records"}; ${counts.known} already known.`,
    );
  });
}

async function importBatch(
  archive: Archive,
  lines: Line[],
  reader: Reader<"readAhead">,
  options: ImportOptions,
  /** The repositories that an export's own line has called public or private. */
  declared: Set<string>,
) {
  const isPublic = options.public ?? false;
  const results = [];
  const deferred = new DeferredThreads(archive);
  const affected = new Set<string>();
  // Of the last record. A fact may change it.
  let repository: Repository | undefined;
  for (const line of lines) {
    if ("fact" in line) {
      if (line.fact === "repository" && line.isPrivate !== null) declared.add(line.repo);
      await importFact(archive, line);
      repository = undefined;
      continue;
    }
    if (repository?.name !== line.repo) repository = await repositoryOf(archive, line, isPublic);
    const stored = await storeRecord(archive, repository, line, await reader.take());
    const { thread, isNew } = stored;
    if (isPublic || (isNew && !declared.has(line.repo))) affected.add(line.repo);
    let json = null;
    if (options.json) {
      const { decision, report } = await triageRecord(archive, stored);
      json = JSON.stringify(toResult(decision, report));
    } else if (isNew && !(await deferred.defer(repository, thread))) {
      await judgeThread(archive, repository, thread);
    }
    results.push({ isNew, json });
  }
  await deferred.judgeAll();
  for (const name of await setHiddenRecords(archive.db, [...affected], !isPublic))
    tell(`${name} now needs the dashboard's token. To show it to all, import again with --public.`);
  return results;
}

/** The reader has the next batch before this one is stored, so that neither waits for the other. */
async function* keepingAhead(batches: AsyncIterable<Line[]>, reader: Reader<"readAhead">) {
  let waiting: Line[] | undefined;
  try {
    for await (const batch of batches) {
      for (const line of batch) if (!("fact" in line)) reader.give(line.body);
      if (waiting) yield waiting;
      waiting = batch;
    }
  } finally {
    // A bad line does not cost the batch before it.
    if (waiting) yield waiting;
  }
}

async function* readBatches(file: string): AsyncGenerator<Line[]> {
  let [batch, size] = [[] as Line[], 0];
  for await (const { line, length } of parseLines(file)) {
    batch.push(line);
    size += length;
    if (batch.length < BATCH.lines && size < BATCH.characters) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function* parseLines(file: string): AsyncGenerator<{ line: Line; length: number }> {
  let number = 1;
  try {
    for await (const text of readLines(file)) {
      if (text.length > LARGEST_INPUT) throw new LineTooLong();
      if (text.trim() !== "") yield { line: parseLine(text.trim()), length: text.length };
      number++;
    }
  } catch (cause) {
    if (!(cause instanceof MalformedLine || cause instanceof LineTooLong)) throw cause;
    const problem =
      cause instanceof MalformedLine ? cause.message : "the record is over the limit of 64 MB";
    const advice = "Mend it and import again, which adds nothing twice";
    throw new Error(`${nameOf(file)}:${number}: ${problem}. ${advice}`, { cause });
  }
}
