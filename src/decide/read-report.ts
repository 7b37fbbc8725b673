import { fingerprinted, type Fingerprinted } from "../history/fingerprint.js";
import { indexKeysOf } from "../history/index-keys.js";
import { condenseLog } from "../log/condense-log.js";
import { isBuildError, type TestFile } from "../log/failure.js";
import { findFailures } from "../log/find-failures.js";
import { maskSecrets } from "../log/mask-secrets.js";
import { keyOfError } from "../log/select/details.js";
import { Log } from "../log/text/log.js";
import { PROJECTS } from "../projects/index.js";
import type { Project } from "../projects/project.js";
import { findBuildUrl } from "../report/message-parts.js";
import { parseReport } from "../report/parse-report.js";
import { EMPTY_HEADER, type Header, type Report } from "../report/report.js";
import type { StepLog } from "../verdict/build.js";
import { findDocumentNames } from "../verdict/documents.js";
import type { Reading } from "../verdict/scene.js";
import { cutPassages } from "../verdict/signals/passages.js";
import { readClues } from "../verdict/signals/read-clues.js";
import type { ShownFailure } from "../verdict/timeline.js";

/** Raise this when a stored report would now be read or fingerprinted differently, or not cleared. */
export const DERIVATION_VERSION = 10;

const STEP_HEADING = /^Step \d+ \((.*?)\) (?:failure|exception)\b/;

/**
 * Reads a message, and in place of its excerpt the full logs, if Buildbot gave any. What the excerpt
 * shows of `harmlessSteps`, which cannot fail the build, is no failure.
 */
export function readReport(
  message: string,
  logs: StepLog[] = [],
  harmlessSteps: string[] = [],
): Reading {
  return readParsed(parseReport(message), logs, harmlessSteps);
}

function readParsed(report: Report, logs: StepLog[] = [], harmlessSteps: string[] = []): Reading {
  const { header, owner, commit, isOneCommit, premerge, log: text, firstLine } = report;
  const log = Log.of(withoutSteps(text, harmlessSteps));
  // The script of an Actions step may name a document, and is left out of the log's lines.
  const naming = log.isFromActions ? text : log.withoutRoutineLines();
  const excerpt = findFailures(log, firstLine, projectOf(owner));
  const failures = excerpt.failures.map(fingerprinted);
  const reading = {
    header: header && maskHeader(header),
    owner,
    commit,
    isOneCommit,
    premerge,
    failures: distinct(failures),
    hasUnread: excerpt.hasUnread || (premerge !== undefined && premerge.log !== "whole"),
    // A job's report holds its log, and not an excerpt.
    logUrl: premerge?.head ? (header?.url ?? null) : null,
    passages: cutPassages(log, failures, firstLine),
    documentNames: findDocumentNames([naming, ...logs.map((step) => step.text)].join("\n")),
  };
  return logs.length > 0 ? withFullLogs(reading, logs) : reading;
}

export interface ReadAhead {
  reading: Reading;
  buildUrl: string | null;
}

/** As much as can be made of a message with no database, for a worker to do. */
export function readAhead(message: string): ReadAhead {
  const parsed = parseReport(message);
  const report = readParsed(parsed);
  const ahead: Reading["ahead"] = new Map();
  for (const failure of report.failures) {
    const keys = { ...indexKeysOf(failure, report) };
    ahead.set(failure, { keys, clues: readClues({ failure, report }) });
  }
  return { reading: { ...report, ahead }, buildUrl: buildUrlOf(message, parsed) };
}

/** The build that a message is about: its header's, or else the first that it links to. */
export function buildUrlOf(
  message: string,
  { header, premerge } = parseReport(message),
): string | null {
  // A pull request's author can print any build's link.
  if (premerge) return null;
  return header?.url ?? findBuildUrl(message.slice(0, 65_536));
}

/** For a message that links to a build, and has no header of its own. */
export function withHeader(reading: Reading, header: Partial<Header>): Reading {
  return { ...reading, header: reading.header ?? { ...EMPTY_HEADER, ...header } };
}

/** The part of a full log that is worth keeping, and what failed in it. */
export function digestLog(log: string): { text: string; failures: ShownFailure[] | null } {
  const text = maskSecrets(condenseLog(log));
  const { failures, hasUnread } = findFailures(text);
  const shown = distinct(failures.map(fingerprinted)).map(
    ({ fingerprint, kind, tests, targets, details }) => ({
      fingerprint,
      kind,
      tests,
      targets,
      ...(details && { details }),
    }),
  );
  return { text, failures: hasUnread ? null : shown };
}

function withFullLogs(excerpt: Reading, logs: StepLog[]): Reading {
  const log = Log.of(logs.map(({ text }) => text).join("\n"));
  const full = findFailures(log, 1, projectOf(excerpt.owner));
  const failures = full.failures.map(fingerprinted);
  const tests = new Set(failures.flatMap((failure) => failure.tests));
  const lacks = ({ cause }: Fingerprinted) =>
    cause !== null &&
    !logs.some(({ text }) => text.includes(cause.text.trim())) &&
    failures.every(({ workerFault }) => workerFault);
  // Only the tail of a long log is read, so the excerpt may hold a failure that it lacks.
  const missed = excerpt.failures.filter((failure) =>
    failure.tests.length > 0
      ? !failure.tests.some((test) => tests.has(test))
      : isSure(failure) || lacks(failure),
  );
  const hasCause = failures.some(isSure) || !excerpt.failures.some(isSure);
  return {
    ...excerpt,
    failures: distinct(hasCause ? [...failures, ...missed] : [...missed, ...failures]),
    hasUnread:
      full.hasUnread ||
      (excerpt.hasUnread &&
        missed.some(
          (failure) => !failures.some(({ fingerprint }) => fingerprint === failure.fingerprint),
        )),
    logUrl: logs[0]?.url ?? null,
    passages: { ...excerpt.passages, ...cutPassages(log, failures) },
  };
}

/** Their lines are left blank, so that the others keep their numbers. */
function withoutSteps(log: string, names: string[]): string {
  if (names.length === 0) return log;
  let isLeftOut = false;
  const lines = log.split("\n").map((line) => {
    const name = STEP_HEADING.exec(line)?.[1];
    if (name !== undefined) isLeftOut = names.includes(name);
    return isLeftOut ? "" : line;
  });
  return lines.join("\n");
}

function projectOf(owner: string | null): Project | undefined {
  return PROJECTS.find(({ id }) => id === owner?.toLowerCase());
}

function isSure({ cause, certain }: Fingerprinted): boolean {
  return cause !== null && certain;
}

/** Failures that differ only in what a fingerprint leaves out are one. */
function distinct(failures: Fingerprinted[]): Fingerprinted[] {
  const merged = new Map<string, Fingerprinted>();
  for (const failure of failures) {
    const first = merged.get(failure.fingerprint);
    merged.set(failure.fingerprint, first ? mergeFailures(first, failure) : failure);
  }
  return [...merged.values()];
}

export function mergeFailures(first: Fingerprinted, second: Fingerprinted): Fingerprinted {
  const isOtherError = isBuildError(second) && keyOfError(second) !== keyOfError(first);
  const details = [
    first.details ?? [],
    isOtherError ? keyOfError(second) : [],
    second.details ?? [],
  ].flat();
  return {
    ...first,
    tests: [...new Set([...first.tests, ...second.tests])],
    targets: [...new Set([...first.targets, ...second.targets])],
    ...(details.length > 0 && { details: [...new Set(details)] }),
    ...(second.testFiles && { testFiles: joinTestFiles([first, second]) }),
  };
}

function joinTestFiles(failures: Fingerprinted[]): TestFile[] {
  const all = failures.flatMap(({ testFiles = [] }) => testFiles);
  return [...new Map(all.map((entry) => [`${entry.test}\n${entry.file}`, entry])).values()];
}

function maskHeader(header: Header): Header {
  const mask = (field: string | null) => field && maskSecrets(field).replaceAll("\0", "");
  const { builder, worker, stepName, url } = header;
  return {
    ...header,
    builder: mask(builder),
    worker: mask(worker),
    stepName: mask(stepName),
    url: mask(url),
  };
}
