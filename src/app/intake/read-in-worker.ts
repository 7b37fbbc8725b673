import { on } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { digestLog, readAhead, readReport } from "../../decide/read-report.js";
import type { Reading } from "../../verdict/scene.js";

/** Shorter text is read in less time than a worker takes to start. */
const LARGE = 500_000;
const oneAtATime = pLimit(1);

export const READERS = { readReport, readAhead, digestLog };
type Readers = typeof READERS;

/** A worker that reads texts ahead. The results are taken in the order in which they were given. */
export interface Reader<Name extends keyof Readers> {
  give(...input: Parameters<Readers[Name]>): void;
  take(): Promise<ReturnType<Readers[Name]>>;
  close(): Promise<unknown>;
}

/** Large text goes to a Node.js worker, so that webhooks are answered meanwhile. */
export function readReportInWorker(...input: Parameters<typeof readReport>): Promise<Reading> {
  const [message, logs = []] = input;
  const size = logs.reduce((sum, { text }) => sum + text.length, message.length);
  return size < LARGE ? Promise.resolve(readReport(...input)) : inWorker("readReport", input);
}

export function digestLogInWorker(log: string): Promise<ReturnType<typeof digestLog>> {
  return log.length < LARGE ? Promise.resolve(digestLog(log)) : inWorker("digestLog", [log]);
}

export function startReader<Name extends keyof Readers>(name: Name): Reader<Name> {
  const worker = new Worker(new URL("reader-worker.js", import.meta.url), { workerData: name });
  const results = on(worker, "message");
  return {
    give: (...input) => worker.postMessage(input),
    take: async () => ((await results.next()).value as [ReturnType<Readers[Name]>])[0],
    close: () => worker.terminate(),
  };
}

/** A worker for each text, as its memory then goes back to the system at once. */
function inWorker<Name extends keyof Readers>(name: Name, input: Parameters<Readers[Name]>) {
  return oneAtATime(() => {
    const reader = startReader(name);
    reader.give(...input);
    return reader.take().finally(() => reader.close());
  });
}
