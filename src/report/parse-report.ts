import { actionsJob } from "./actions-job.js";
import { cpython } from "./cpython.js";
import { llvm } from "./llvm.js";
import { llvmPremerge } from "./llvm-premerge.js";
import { mail } from "./mail.js";
import type { Report } from "./report.js";
import { headOf } from "./message-parts.js";

/** These are known by their first line, so no log that they quote can pass for a Buildbot's word. */
const PREMERGE_LAYOUTS = [actionsJob, llvmPremerge];
const LAYOUTS = [...PREMERGE_LAYOUTS, llvm, mail, cpython];
const NAMES_BUILDBOT = /buildbot/i;
const FENCE = /^[ \t]*(?:```|~~~)/m;

/** Text in no known layout is all log. */
export function parseReport(message: string): Report {
  return inKnownLayout(message) ?? { header: null, owner: null, log: message, firstLine: 1 };
}

/** A quick look that spares ordinary comments any further work. */
export function mayBeReport(message: string): boolean {
  return hasFence(message) || inKnownLayout(message) !== null;
}

export function hasFence(message: string): boolean {
  return FENCE.test(message);
}

function inKnownLayout(message: string): Report | null {
  for (const layout of NAMES_BUILDBOT.test(headOf(message)) ? LAYOUTS : PREMERGE_LAYOUTS) {
    const report = layout(message);
    if (report) return report;
  }
  return null;
}
