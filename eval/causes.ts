import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { readReport } from "../src/decide/read-report.js";
import type { Failure } from "../src/log/failure.js";
import { firstErrorLine, lastErrorLine } from "./baselines.js";

const labelledCase = z.object({
  id: z.string(),
  /** The log with the header that it came under, if any. */
  body: z.string().optional(),
  log: z.string(),
  expect: z.object({
    kind: z.string().optional(),
    tests: z.array(z.string()),
    cause: z.array(z.string()),
    location: z.string().nullish(),
  }),
});
type Case = z.infer<typeof labelledCase>;

interface Measure {
  name: string;
  appliesTo: (labelled: Case) => boolean;
  input: (labelled: Case) => string;
  isRight: (failures: Answer[], labelled: Case) => boolean;
}
type Answer = Pick<Failure, "cause" | "tests"> & { kind: string; location?: Failure["location"] };

const NOISE_LINES = 200;

const namesCause = ([first]: Answer[], { expect }: Case) =>
  expect.cause.some((words) => first?.cause?.text.includes(words));
const hasCause = ({ expect }: Case) => expect.cause.length > 0;
const body = (labelled: Case) => labelled.body ?? labelled.log;
/** A log shows a path from its own directory, and may qualify a test's name. */
const endAlike = (a: string, b: string) => a.endsWith(b) || b.endsWith(a);

const MEASURES: Measure[] = [
  {
    name: "cause line",
    appliesTo: hasCause,
    input: body,
    isRight: namesCause,
  },
  {
    name: "cause line, buried",
    appliesTo: hasCause,
    input: buried,
    isRight: namesCause,
  },
  {
    name: "no cause where the log has none",
    appliesTo: (labelled) => !hasCause(labelled),
    input: body,
    isRight: ([first]) => !first?.cause,
  },
  {
    name: "kind",
    appliesTo: ({ expect }) => expect.kind !== undefined,
    input: body,
    isRight: ([first], { expect }) => first?.kind === expect.kind,
  },
  {
    name: "tests named",
    appliesTo: ({ expect }) => expect.tests.length > 0,
    input: body,
    isRight: (failures, { expect }) =>
      expect.tests.every((test) =>
        failures.some(({ tests }) => tests.some((found) => endAlike(found, test))),
      ),
  },
  {
    name: "location",
    appliesTo: ({ expect }) => Boolean(expect.location),
    input: body,
    isRight: ([first], { expect }) =>
      first?.location != null &&
      endAlike(`/${first.location.file}:${first.location.line ?? ""}`, `/${expect.location ?? ""}`),
  },
];

export function measureCauses(file: string): void {
  const cases = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => labelledCase.parse(JSON.parse(line)));

  const misses: string[] = [];
  const measures = MEASURES.filter(({ appliesTo }) => cases.some(appliesTo));
  const rows = measures.map(({ name, appliesTo, input, isRight }) => {
    const scored = cases.filter(appliesTo);
    const missedBy = (read: (text: string) => Answer[]) =>
      scored.filter((labelled) => !isRight(read(input(labelled)), labelled));
    const score = (missed: Case[]) => share(scored.length - missed.length, scored.length);
    const missed = missedBy((text) => readReport(text).failures);
    misses.push(...missed.map((labelled) => describeMiss(name, labelled, input(labelled))));
    const row = {
      "buildbot-triage": score(missed),
      "first error-like line": score(missedBy(baseline(firstErrorLine))),
      "last error-like line": score(missedBy(baseline(lastErrorLine))),
    };
    return [name, row] as const;
  });

  console.log(`${basename(file)} (${cases.length} cases, model-labelled)`);
  console.table(Object.fromEntries(rows));
  for (const miss of misses) console.log(miss);
}

/** A baseline names one line, and so can name only the test in that line, and no kind. */
function baseline(pick: (lines: readonly string[]) => number): (text: string) => Answer[] {
  return (text) => {
    const lines = text.split("\n");
    const index = pick(lines);
    const line = lines[index];
    if (line === undefined) return [{ kind: "unknown", cause: null, tests: [] }];
    const test = /(?:FAIL: |TEST ')(.+ :: [^\s']+)/.exec(line)?.[1];
    return [{ kind: "unknown", cause: { line: index + 1, text: line }, tests: test ? [test] : [] }];
  };
}

/** The log between harmless lines, some of which have alarming names. */
function buried({ log, body = log }: Case): string {
  const noise = Array.from({ length: NOISE_LINES }, (_, index) =>
    index % 2 === 1
      ? `PASS: LLVM :: Verifier/${index % 6 === 1 ? "fatal-error" : "valid"}-${index}.ll (${index} of 9000)`
      : `[${index}/4000] Building CXX object lib/${index % 5 === 0 ? "ErrorHandling" : "Path"}.cpp.o`,
  ).join("\n");
  return body.replace(log, () => `${noise}\n${log}\n${noise}`);
}

function describeMiss(measure: string, { id, expect }: Case, text: string): string {
  const [first] = readReport(text).failures;
  const found = {
    kind: first?.kind,
    cause: first?.cause?.text.slice(0, 200),
    tests: first?.tests,
    location: first?.location,
  };
  return `Missed ${measure}: ${id}\n  expected ${JSON.stringify(expect)}\n  found    ${JSON.stringify(found)}`;
}

function share(right: number, all: number): string {
  return `${((100 * right) / Math.max(all, 1)).toFixed(1)}% (${right}/${all})`;
}
