import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createDashboard } from "../../src/dashboard/dashboard.js";
import { openDatabase } from "../../src/store/open-database.js";
import { loadCatalogue } from "../../src/app/load-catalogue.js";
import { importFact, importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { llvmComment, type BuildNames } from "../support/llvm-comment.js";

export const TOKEN = "a-long-enough-token";
export const REPO = "example/compiler";
export const WITH_TOKEN = { headers: { authorization: `Bearer ${TOKEN}` } };
export const DISK_FULL =
  "fatal error: error in backend: IO failure on output stream: No space left on device";

const catalogue = loadCatalogue();

export type Dashboard = Awaited<ReturnType<typeof startDashboard>>;

interface ReportOptions extends BuildNames {
  repo?: string;
  isPublic?: boolean;
  /** Further keys of the record. */
  record?: object;
}

export function crashLog(message: string, test = "LLVM :: CodeGen/X86/widen.ll"): string {
  return [
    `FAIL: ${test} (1 of 1)`,
    `******************** TEST '${test}' FAILED ********************`,
    `llc: /src/llvm/lib/CodeGen/Widen.cpp:40: void widen(): Assertion \`Fits && "${message}"' failed.`,
    "********************",
  ].join("\n");
}

/** The dashboard on loopback, over a history that is filled the way `import` fills it. */
export async function startDashboard({ token = TOKEN as string | null, url = ":memory:" } = {}) {
  const db = await openDatabase(url);
  const archive = { db, catalogue, publicUrl: null };
  const dashboard = createDashboard({ db, token, catalogue });
  const server = createServer((request, response) => {
    dashboard(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const get = (path: string, init?: RequestInit) =>
    fetch(origin + path, { redirect: "manual", ...init });
  const text = async (path: string, init?: RequestInit) => {
    const response = await get(path, init);
    const body = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${body}`);
    return body;
  };
  const fact = (line: object) =>
    importFact(archive, parseLine(JSON.stringify({ repo: REPO, ...line })) as never);
  let marks = 0;

  return {
    ...{ db, origin, get, text, fact },
    json: async (path: string, init?: RequestInit) =>
      JSON.parse(await text(`/api/v1${path}`, init)),

    /** Gives the first failure's fingerprint, and an anchor by which to mark it. */
    async report(number: number, createdAt: string, log: string, options: ReportOptions = {}) {
      const { repo = REPO, isPublic = true, record, ...names } = options;
      const line = {
        ...{ repo, number, createdAt, title: `Change ${number}`, author: `author-${number}` },
        body: llvmComment(log, names),
        ...record,
      };
      const { report } = await importRecord(
        archive,
        parseLine(JSON.stringify(line)) as never,
        isPublic,
      );
      const failure = report?.failures[0];
      const anchor = { report: report?.key, cause: failure?.cause?.text, test: failure?.tests[0] };
      return { fingerprint: failure?.fingerprint, anchor };
    },

    mark(kind: string, number: number, at: string, more: object = {}) {
      const url = `https://github.com/${REPO}/pull/${number}#issuecomment-${++marks}`;
      return fact({
        fact: "mark",
        key: `mark ${marks}`,
        author: "maintainer",
        kind,
        number,
        at,
        url,
        ...more,
      });
    },

    async close() {
      server.closeAllConnections();
      server.close();
      await db.destroy();
    },
  };
}
