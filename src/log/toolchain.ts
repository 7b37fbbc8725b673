import type { Project } from "../projects/project.js";
import { saysNothing, type Finding } from "./finding.js";
import type { Cued } from "./text/cue-scanner.js";
import type { Log } from "./text/log.js";

/**
 * All that is known of one family of tools. A module in `toolchains/` fills in the parts that its
 * tools have, and `toolchains/index.ts` lists it.
 */
export interface Toolchain {
  /** Read failures from the lines that hold their cues. */
  parsers?: readonly Parser[];
  /** For a tool that runs other programs, and prints their output under a heading. */
  sections?: SectionReader;
  /** For a test runner, whose summary shows whether every failure has been read. */
  totals?: TotalsReader;
  /**
   * Lines that only repeat or sum up a failure. Where this toolchain has read one, they are not
   * taken for signs of another.
   */
  echoes?: RegExp;
  /** Whether a line is the output of a test that passed, which may print errors on purpose. */
  isInPassedTest?(log: Log, at: number): boolean;
  /** For names that tell their file: whether it is this path. Null for any other name. */
  isFileOfTest?(test: string, path: string): boolean | null;
  /** A shell command, where that follows from the names of the failure's tests or targets. */
  reproduce?(draft: Draft, project: Project | null): string | null;
}

export interface Parser extends Cued {
  /** Null passes the line on. The lines up to a finding's `end` go to no other parser. */
  read(text: string, at: number, log: Log): Finding | null;
}

export interface SectionReader extends Cued {
  open(text: string, at: number, log: Log): Opening | null;
}

/** The start of what one test or one build command printed. */
export interface Opening {
  /** Nothing in a section of the type `passed` is read. */
  type: "test" | "target" | "passed";
  /** Empty where an excerpt begins after the line that names the test. */
  names: string[];
  /** The first line after the heading, where that takes more than one line. */
  bodyStart?: number;
  /** The target only runs tests or a nested build, and so fails whenever one of those does. */
  isWrapper?: boolean;
  /** What the runner says of the test's end, such as a signal. It counts if nothing says more. */
  outcome?: Finding | undefined;
  /** Whether a line no longer belongs to the section. */
  isEnd(text: string, at: number): boolean;
  /** Replaces the usual choice of the section's failures among its findings. */
  explain?(section: Section, findings: readonly Finding[]): Draft[];
}

export interface Section extends Opening {
  log: Log;
}

export interface TotalsReader extends Cued {
  /** Reads the lines of one step that hold a cue. */
  read(log: Log, lines: readonly number[]): Totals;
  /** Whether a failure is that of a listed test, although it does not name the test. */
  shows?(draft: Draft, test: string): boolean;
  /** How many tests the runner would count for these names, where that is not one each. */
  count?(names: readonly string[], totals: Totals): number;
}

/** What a test runner's summary says. */
export interface Totals {
  listed: ListedTest[];
  /** How many tests it counts as failed. */
  failed: number;
  /** Every line that was read. */
  lines: number[];
}

export interface ListedTest extends Pick<Finding, "testFile" | "reproduce"> {
  name: string;
  line: number;
  /** What the summary itself tells of the failure. It is used if the log shows no more. */
  finding?: Finding | null;
  /** It is the file of some tests or a short form of a name, and gives way to the full names. */
  isGroup?: boolean;
  /** What the test's own report calls it, where that is less than `name`. */
  heading?: string;
}

/** A failure before it is merged with those like it and put into words. */
export interface Draft {
  /** Null when the log shows that something failed, but not why. */
  finding: Finding | null;
  /** Where it stands in the log. */
  line: number;
  tests: string[];
  targets: string[];
  section?: Section;
  /** The section of the target that failed, where its errors were printed above it. */
  failedIn?: Section;
  command?: string | undefined;
  /** The further errors of a compiler, a linker or a test, by their keys. */
  details?: Map<string, Finding>;
  /** Its Google Test case, where a shard shows several. */
  filter?: string;
}

export function hasCause({ finding }: Draft): boolean {
  return finding !== null && !saysNothing(finding);
}

interface TotalsForms extends Omit<TotalsReader, "read"> {
  /** Its groups hold counts of failed tests. The counts of several runs add up. */
  failed?: RegExp;
  /** Reads a line that names a failed test. */
  listed?(text: string, at: number, log: Log): Omit<ListedTest, "line"> | string | null | undefined;
}

/** The totals of a runner that prints each count and each name on a line of its own. */
export function totalsByLine(forms: TotalsForms): TotalsReader {
  return {
    ...forms,
    read(log, lines) {
      const totals: Totals = { listed: [], failed: 0, lines: [] };
      for (const line of lines) {
        const text = log.text(line);
        const counts: (string | undefined)[] | undefined = forms.failed?.exec(text)?.slice(1);
        const test = counts ? null : forms.listed?.(text, line, log);
        for (const count of counts ?? []) totals.failed += Number(count ?? 0);
        if (test)
          totals.listed.push({ ...(typeof test === "string" ? { name: test } : test), line });
        if (counts ?? test) totals.lines.push(line);
      }
      return totals;
    },
  };
}

const SHELL_SAFE = /^[\w@%+=:,./-]+$/;

/** A word as a shell must be given it. */
export function shellWord(word: string): string {
  return SHELL_SAFE.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
