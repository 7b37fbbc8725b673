import { logBetween } from "./message-parts.js";
import { EMPTY_HEADER, LOG_STATES, type Header, type Layout, type LogState } from "./report.js";

// No bot comments on a failed GitHub Actions job, so the App writes the report itself. It is
// stored, exported and read again like any other.

export interface JobReport extends Omit<Header, "projects"> {
  /** The pull request's commit that the job was started for. */
  head: string;
  logState: LogState;
  log: string;
}

const HEADER =
  /^GitHub Actions job failed on a pull request\r?\nJob: (?<builder>.*)\r?\nRunner: (?<worker>.*)\r?\nStep: (?<step>\d*) ?(?<stepName>.*)\r?\nPage: (?<url>.*)\r?\nCommit: (?<head>\w+)\r?\nLog: (?<logState>\w+)/;

export function writeJobReport(job: JobReport): string {
  const header = [
    "GitHub Actions job failed on a pull request",
    `Job: ${job.builder ?? ""}`,
    `Runner: ${job.worker ?? ""}`,
    `Step: ${job.step ?? ""} ${job.stepName ?? ""}`,
    `Page: ${job.url ?? ""}`,
    `Commit: ${job.head}`,
    `Log: ${job.logState}`,
  ];
  // A pull request's author names its jobs and steps.
  const lines = header.map((line) => line.replace(/\s/g, " ").slice(0, 500));
  return `${lines.join("\n")}\n\n${job.log}`;
}

export const actionsJob: Layout = (message) => {
  const found = HEADER.exec(message.slice(0, 4000));
  if (!found?.groups) return null;
  const { builder, worker, step, stepName, url, head = "", logState } = found.groups;
  const orNull = (field = "") => (field === "" ? null : field);
  return {
    header: {
      ...EMPTY_HEADER,
      ...{ builder: orNull(builder), worker: orNull(worker), url: orNull(url) },
      ...{ step: step ? Number(step) : null, stepName: orNull(stepName) },
    },
    owner: null,
    premerge: {
      head,
      hasPassed: false,
      log: LOG_STATES.find((state) => state === logState) ?? "missing",
    },
    ...logBetween(message, found[0].length),
  };
};
