import type { Fingerprinted } from "../../history/fingerprint.js";
import type { Location } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import type { ComponentMap } from "../components.js";
import type { Reading } from "../scene.js";

/** One measured link between a failure and a change, which a reader can check. */
export type Signal =
  | {
      rule: "edits-file" | "edits-frame" | "edits-namesake" | "edits-related-file";
      path: string;
      /** The line that the log names. */
      line: number | null;
      /** The edit that is closest to that line, if one is close. */
      nearest: EditedLine | null;
      /** The line is that of a note, and not of the error itself. */
      isNoted?: true;
    }
  | { rule: "edits-test"; path: string }
  | { rule: "removes-file"; path: string; movedTo?: string | undefined }
  | { rule: "edits-companion" | "edits-build-file"; path: string; failingFile: string }
  | { rule: "edits-named-module" | "edits-running-pass"; path: string; name: string }
  | { rule: "edits-directory"; path: string; directory: string }
  | { rule: "edits-tested-code" | "edits-test-support"; path: string; test: string }
  | {
      rule:
        | "adds-failing-line"
        | "adds-message"
        | "adds-logged-message"
        | "removes-message"
        | "edits-flags"
        | "adds-pure-virtual"
        | "removes-build-input";
      edit: EditedLine;
    }
  | {
      rule:
        | "edits-symbol"
        | "shares-identifier"
        | "edits-called-function"
        | "edits-test-case"
        | "edits-named-function"
        | "edits-named-type"
        | "edits-used-declaration"
        | "edits-record"
        | "enables-warning"
        | "guards-name"
        | "removes-use"
        | "removes-import";
      edit: EditedLine;
      name: string;
    };

/** What a change is measured against. */
export interface Observation {
  failure: Fingerprinted;
  /** The report that shows the failure. */
  report: Reading;
  components: ComponentMap;
}

/** The measures of a link that count in a suspect's score. */
export type LinkMeasure =
  "file" | "nearness" | "quote" | "name" | "removal" | "message" | "tested" | "area";

/** A signal with its value. Several may rest on one fact, and `measure` picks among them. */
export interface Link {
  signal: Signal;
  measure: LinkMeasure;
  /** From 0 to 1. */
  value: number;
  /** Equal for two changes that are linked to the failure in the same way. */
  fact: string;
  /** The change alters or removes a declaration or a file on which the failing line relies. */
  redeclares?: { name: string | null };
}

const IS_STRONG: Record<Signal["rule"], boolean> = {
  "adds-failing-line": true,
  "removes-file": true,
  "edits-file": true,
  "edits-frame": true,
  "edits-test": true,
  "edits-test-case": true,
  "adds-message": true,
  "edits-symbol": true,
  "edits-called-function": true,
  "enables-warning": true,
  "edits-namesake": false,
  "edits-related-file": false,
  "edits-named-module": false,
  "edits-companion": false,
  "edits-build-file": false,
  "edits-flags": false,
  "removes-build-input": false,
  "edits-directory": false,
  "edits-tested-code": false,
  "edits-test-support": false,
  "edits-named-function": false,
  "edits-named-type": false,
  "edits-running-pass": false,
  "edits-used-declaration": false,
  "adds-pure-virtual": false,
  "edits-record": false,
  "guards-name": false,
  "removes-use": false,
  "removes-import": false,
  "adds-logged-message": false,
  "removes-message": false,
  "shares-identifier": false,
};

/** With no range known, one strong signal blames a change, and so do two weak ones. */
export function isStrong({ rule }: Signal): boolean {
  return IS_STRONG[rule];
}

/** Tells a signal from the other kinds of evidence. */
export function isSignal(evidence: { rule: string }): evidence is Signal {
  return evidence.rule in IS_STRONG;
}

/** Where in the patch a signal can be checked. A removed line has its number in the old file. */
export function locate(signal: Signal): Location {
  return { file: pathOf(signal), line: editOf(signal)?.line ?? null };
}

export function editOf(signal: Signal): EditedLine | null {
  return "edit" in signal ? signal.edit : "nearest" in signal ? signal.nearest : null;
}

export function pathOf(signal: Signal): string {
  return "edit" in signal ? signal.edit.path : signal.path;
}

export function isOnFailingLine({ measure, value }: Link): boolean {
  return (measure === "quote" || measure === "nearness") && value === 1;
}

/** The link tells how the commit may have broken code that it does not touch. */
export function breaksOldCode({ measure, value, signal, redeclares }: Link): boolean {
  if (value < 0.5) return false;
  // A name that is removed and not redeclared may be a namesake.
  return redeclares !== undefined || (measure === "removal" && signal.rule !== "edits-symbol");
}
