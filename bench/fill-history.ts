import type { Insertable } from "kysely";
import { DERIVATION_VERSION } from "../src/decide/read-report.js";
import type { Fingerprinted } from "../src/history/fingerprint.js";
import { FRAGMENT } from "../src/history/fragment.js";
import { DAY } from "../src/history/incident.js";
import { indexKeysOf } from "../src/history/index-keys.js";
import { anchorTo, type Mark } from "../src/history/mark.js";
import { searchTokensOf } from "../src/history/search-tokens.js";
import { subjectsOf } from "../src/history/subjects.js";
import { EMPTY_HEADER } from "../src/report/report.js";
import { incidentRow, messageRow } from "../src/store/incidents.js";
import { atomically } from "../src/store/open-database.js";
import { indexForRelated } from "../src/store/related.js";
import { ensureRepository } from "../src/store/repositories.js";
import { addToSearch } from "../src/store/search-index.js";
import { flag, type Database, type Tables } from "../src/store/tables.js";
import type { Blame } from "../src/verdict/evidence.js";
import { pick, seededRandom, syntheticFailure } from "./synthetic-failure.js";

export const FILLED_REPOSITORY = "example/toolchain";

export interface Filled {
  repositoryId: number;
  lastAt: number;
  /** The fingerprint that holds a tenth of all failures. */
  common: Fingerprinted;
  /** Up to 200 others, from all over the year. */
  samples: Fingerprinted[];
}

const LAST_AT = Date.UTC(2026, 5, 30, 18);
const SPAN = 364 * DAY;
const FAILURES_PER_THREAD = 2;
const FAILURES_PER_BATCH = 1000;
const ROWS_PER_INSERT = 250;
const OPEN_INCIDENTS = 200;
const PLATFORMS = ["x86_64-linux", "aarch64-linux", "arm64-darwin", "x64-windows", "riscv64"];
const SUITES = ["clang", "lld", "lldb", "mlir", "flang", "sanitizer", "openmp", "libc"];
const BUILDERS = ["release", "debug", "2stage"].flatMap((flavour) =>
  PLATFORMS.flatMap((platform) => SUITES.map((suite) => `${suite}-${platform}-${flavour}`)),
);
const MARKS = ["flaky", "flaky", "infra", "caused", "unrelated"] as const;

/** In the order of their foreign keys. */
const TABLES = [
  "threads",
  "reports",
  "incidents",
  "messages",
  "failures",
  "outcomes",
  "marks",
] as const;
type Batch = { [Name in (typeof TABLES)[number]]: Insertable<Tables[Name]>[] } & {
  /** What fills the indexes, once the rows are there. */
  indexing: ((db: Database) => Promise<void>)[];
};

interface Incident {
  id: number;
  failure: Fingerprinted;
  tokens: string[];
}

/**
 * A year of one public repository, the same on every run, for an empty database. Rows get their
 * ids from here, so PostgreSQL's sequences are left behind: read the result, do not add to it.
 */
export async function fillHistory(db: Database, count: number): Promise<Filled> {
  const repository = await ensureRepository(db, { name: FILLED_REPOSITORY, isPrivate: false });
  const random = seededRandom(count);
  const common = newIncident(1, random);
  const open: Incident[] = [];
  const samples: Fingerprinted[] = [];
  let lastId = common.id;

  const nextIncident = (index: number): Incident & { isNew: boolean } => {
    if (index % 10 === 0) return { ...common, isNew: index === 0 };
    if (open.length > 0 && random() > 0.25 / 0.9) return { ...pick(open, random), isNew: false };
    const incident = newIncident(++lastId, random);
    open.unshift(incident);
    open.splice(OPEN_INCIDENTS);
    if (samples.length < (200 * index) / count) samples.push(incident.failure);
    return { ...incident, isNew: true };
  };

  for (let start = 0; start < count; start += FAILURES_PER_BATCH) {
    const batch = Object.fromEntries(
      [...TABLES, "indexing"].map((name) => [name, []]),
    ) as unknown as Batch;
    for (let index = start; index < Math.min(start + FAILURES_PER_BATCH, count); index++) {
      const at = LAST_AT - Math.round((SPAN * (count - 1 - index)) / count);
      addSighting(batch, { repositoryId: repository.id, index, at }, nextIncident(index), random);
    }
    await atomically(db, (on) => insert(on, batch));
  }
  return { repositoryId: repository.id, lastAt: LAST_AT, common: common.failure, samples };
}

function newIncident(id: number, random: () => number): Incident {
  const failure = syntheticFailure(id, random);
  return { id, failure, tokens: searchTokensOf(failure) };
}

function addSighting(
  batch: Batch,
  { repositoryId: repository_id, index, at }: { repositoryId: number; index: number; at: number },
  { id: incident_id, failure, tokens, isNew }: Incident & { isNew: boolean },
  random: () => number,
) {
  const id = index + 1;
  const number = Math.ceil(id / FAILURES_PER_THREAD);
  const url = `https://github.com/${FILLED_REPOSITORY}/pull/${number}`;
  const key = `comment ${id}`;
  const builder = pick(BUILDERS, random);
  const worker = `${builder.split("-").slice(1, 3).join("-")}-${pick([...Array(40).keys()], random)}`;
  const blames: Blame[] = isNew ? ["this-change", "unclear"] : ["not-this-change", "unclear"];
  const blame = pick(blames, random);
  const header = { ...EMPTY_HEADER, builder, worker };
  const reading = { header, owner: null, failures: [failure], hasUnread: false, logUrl: null };

  if (index % FAILURES_PER_THREAD === 0) {
    batch.threads.push({
      ...{ id: number, repository_id, number, url, blame },
      type: "pull",
      title: `Simplify the handling of case ${number}`,
      author: `author-${Math.floor(random() * 900)}`,
    });
  }
  batch.reports.push({
    ...{ id, repository_id, thread_id: number, key, created_at: at, edited_at: at },
    source: "reporter",
    url: `${url}#issuecomment-${id}`,
    build_url: `https://buildbot.example.org/#/builders/${BUILDERS.indexOf(builder)}/builds/${id}`,
    version: DERIVATION_VERSION,
    reading: JSON.stringify(reading),
    body: failure.context,
  });
  batch.failures.push({
    ...{ id, repository_id, incident_id, thread_id: number, report_id: id, created_at: at },
    ...{ builder, worker, blame },
    source: "reporter",
    subjects: JSON.stringify(subjectsOf(failure)),
    signature: incident_id % 3 === 0 ? `${failure.kind}-known` : null,
    is_suspected: flag(blame === "this-change"),
    is_innocent: flag([blame, batch.threads.at(-1)?.blame].every((it) => it === "not-this-change")),
  });
  const allTokens = [...tokens, ...searchTokensOf(FRAGMENT, { builder, worker })];
  batch.indexing.push((db) => addToSearch(db, id, at, allTokens.join(" ")));
  if (isNew) {
    batch.incidents.push({ id: incident_id, ...incidentRow(repository_id, failure) });
    batch.messages.push(messageRow(incident_id, failure));
    const place = { repository_id, incident_id, thread_id: number, seen_at: at };
    batch.indexing.push((db) => indexForRelated(db, place, indexKeysOf(failure), failure.generic));
  }
  if (blame === "this-change" && random() < 0.3) {
    batch.outcomes.push({
      ...{ repository_id, key, number, at: at + DAY / 8, by_number: number + 20 },
      kind: "reverted",
      url: `https://github.com/${FILLED_REPOSITORY}/pull/${number + 20}`,
    });
  }
  if (random() < 0.01) {
    const kind = pick(MARKS, random);
    const mark: Mark = {
      ...{ key, kind, number, at, url, note: null, worker: null, other: null },
      author: "maintainer",
      anchor: anchorTo(key, failure),
    };
    const { fingerprint } = failure;
    batch.marks.push({
      repository_id,
      key,
      kind,
      number,
      at,
      fingerprint,
      mark: JSON.stringify(mark),
    });
  }
}

async function insert(db: Database, batch: Batch): Promise<void> {
  for (const table of TABLES) {
    const rows = batch[table];
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const values = rows.slice(start, start + ROWS_PER_INSERT);
      await db.insertInto(table).values(values).execute();
    }
  }
  for (const index of batch.indexing) await index(db);
}
