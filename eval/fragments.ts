import { recall } from "../src/app/sync/gather.js";
import { importRecord } from "../src/archive/import-line.js";
import { recordSchema } from "../src/archive/lines.js";
import { readReport } from "../src/decide/read-report.js";
import { failuresToLookUp } from "../src/history/fragment.js";
import { NO_HISTORY } from "../src/history/incident.js";
import { bestPerThread, similarTo, type Similar } from "../src/history/similar.js";
import { openDatabase } from "../src/store/open-database.js";
import { findRepository } from "../src/store/repositories.js";
import type { Database } from "../src/store/tables.js";
import { firstErrorLine } from "./baselines.js";
import { readLogChunks } from "./logchunks.js";

const REPOSITORY = "example/everything";
const MAIL_WIDTH = 72;

/** A whole log, and the part of it that somebody would quote. */
export interface Quoted {
  project: string;
  log: string;
  quotation: string;
}

/** The chunk that LogChunks' authors marked stands for what a person would quote of each log. */
export function quotedLogChunks(corpusDirectory: string): Quoted[] {
  return readLogChunks(corpusDirectory).map(({ id, log, ranges: [[first, last] = [1, 1]] }) => ({
    project: id.split("/")[1] ?? id,
    log,
    quotation: log
      .split("\n")
      .slice(first - 1, last)
      .join("\n"),
  }));
}

/** Stores the logs as threads 1, 2 and so on of one repository. Gives what each was similar to. */
export async function storeLogs(db: Database, logs: string[]): Promise<Similar[][]> {
  const similar: Similar[][] = [];
  for (const [index, body] of logs.entries()) {
    const createdAt = new Date(Date.UTC(2026, 0, 1, index)).toISOString();
    const record = recordSchema.parse({ repo: REPOSITORY, number: index + 1, createdAt, body });
    const { decision } = await importRecord({ db, catalogue: [], publicUrl: null }, record, true, {
      reading: readReport(body),
      buildUrl: null,
    });
    similar.push(bestPerThread(decision.entries.flatMap((entry) => entry.similar)));
  }
  return similar;
}

/** All projects' logs share one history, so that a match with another project's is known to be wrong. */
export async function measureFragments(cases: Quoted[]): Promise<void> {
  const db = await openDatabase(":memory:");
  const offered = await storeLogs(
    db,
    cases.map(({ log }) => log),
  );
  const repositoryId = (await findRepository(db, REPOSITORY))?.id ?? 0;
  const caseOf = ({ thread }: Similar) => cases[(thread.number ?? 0) - 1];

  const similarToText = async (text: string) => {
    const report = {
      ...readReport(text),
      key: "",
      source: "person",
      url: null,
      at: Date.UTC(2030, 0),
      build: null,
    } as const;
    const { histories } = await recall(db, repositoryId, null, [report]);
    return bestPerThread(
      failuresToLookUp(report).flatMap((failure) =>
        similarTo(failure, null, histories[failure.fingerprint] ?? NO_HISTORY),
      ),
    );
  };
  // Several logs of a project may hold one failure, and any of them is a right answer.
  const holds = (whole: Quoted | undefined, { project, quotation }: Quoted) =>
    whole?.project === project && digitless(whole.quotation) === digitless(quotation);
  const row = async (reword: (quotation: string) => string) => {
    let found = 0;
    for (const each of cases) {
      const similar = await similarToText(reword(each.quotation));
      found += Number(similar.slice(0, 3).some((entry) => holds(caseOf(entry), each)));
    }
    const byErrorLine = cases.filter((each) =>
      cases
        .filter(({ log }) => errorLine(log) === errorLine(reword(each.quotation)))
        .slice(-3)
        .some((whole) => holds(whole, each)),
    );
    return {
      "buildbot-triage": share(found, cases),
      "exact text": share(byErrorLine.length, cases),
    };
  };
  const strangers = (match: Similar["match"]) => {
    const isWrong = (similar: Similar[], index: number) =>
      similar.some(
        (entry) => entry.match === match && caseOf(entry)?.project !== cases[index]?.project,
      );
    return { "buildbot-triage": share(offered.filter(isWrong).length, cases) };
  };

  console.log("\nLogChunks, all in one history");
  console.table({
    "a quoted chunk has its whole log in the top three": await row((text) => text),
    "the same, wrapped as in a mail": await row(wrapAsMail),
    "a log is called same as another project's": strangers("same"),
    "a log is called related to another project's": strangers("related"),
  });
  await db.destroy();
}

const errorLines = new Map<string, string | undefined>();

function errorLine(log: string): string | undefined {
  if (!errorLines.has(log)) {
    const lines = log.split("\n");
    errorLines.set(log, lines[firstErrorLine(lines)]?.trim());
  }
  return errorLines.get(log);
}

function digitless(text: string): string {
  return text.replace(/\d+/g, "");
}

function wrapAsMail(text: string): string {
  const line = new RegExp(String.raw`\S.{0,${MAIL_WIDTH}}(?=\s|$)|\S+`, "g");
  return (text.match(line) ?? []).map((each) => `> ${each}`).join("\n");
}

export function share(count: number, all: unknown[]): string {
  return `${((100 * count) / Math.max(1, all.length)).toFixed(1)}% (${count}/${all.length})`;
}
