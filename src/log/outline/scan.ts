import type { Finding } from "../parsers/parser.js";
import { PARSERS } from "../parsers/parsers.js";
import { isChatter } from "../text/chatter.js";
import { cueScanner } from "../text/cue-scanner.js";
import type { Log } from "../text/log.js";
import { FAILURE_CUES } from "../fallback/wording.js";
import { NOTE_CUES } from "./condensed-notes.js";
import { TALLY_CUES } from "./read-tally.js";
import { SECTION_CUES } from "./split-sections.js";
import { STEP_CUES } from "./split-steps.js";

const LANDMARKS = {
  step: { cues: STEP_CUES },
  section: { cues: SECTION_CUES },
  tally: { cues: TALLY_CUES },
  failure: { cues: FAILURE_CUES },
  note: { cues: NOTE_CUES },
};
const READERS = [...PARSERS, ...Object.values(LANDMARKS)];
const ANY_PARSER = 2 ** PARSERS.length - 1;
/** Past these a log is a flood, and its rest counts as unread. */
const MAX_FINDINGS = 30_000;
const MAX_SECTIONS = 20_000;

const scanForCues = cueScanner(READERS);

/** The one pass over a whole log, after which only lines with a cue are looked at. */
export class Scan {
  isCutShort = false;
  private readonly readers: Uint32Array;
  private findingsLeft = MAX_FINDINGS;
  private sectionsLeft = MAX_SECTIONS;

  constructor(log: Log) {
    this.readers = scanForCues(log);
  }

  cuedLines(landmark: keyof typeof LANDMARKS, { start, end }: Log): number[] {
    if (this.isCutShort) return [];
    const bit = 1 << READERS.indexOf(LANDMARKS[landmark]);
    const lines = [];
    for (let at = start; at < end; at++) if ((this.readers[at] ?? 0) & bit) lines.push(at);
    return lines;
  }

  /** Whether another section may still be read. */
  takeSection(): boolean {
    this.isCutShort ||= this.sectionsLeft-- === 0;
    return !this.isCutShort;
  }

  findings(log: Log): Finding[] {
    const findings: Finding[] = [];
    for (let at = log.start; at < log.end; at++) {
      const readers = (this.readers[at] ?? 0) & ANY_PARSER;
      if (readers === 0 || isChatter(log, at)) continue;
      const finding = read(readers, at, log);
      if (!finding) continue;
      this.isCutShort ||= this.findingsLeft-- === 0;
      if (this.isCutShort) break;
      findings.push(finding);
      at = Math.max(at, finding.end - 1);
    }
    return findings;
  }
}

function read(readers: number, at: number, log: Log): Finding | null {
  const text = log.text(at);
  for (const [position, parser] of PARSERS.entries()) {
    const finding = readers & (1 << position) ? parser.read(text, at, log) : null;
    if (finding) return finding;
  }
  return null;
}
