import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readReport } from "../src/decide/read-report.js";
import type { Failure } from "../src/log/failure.js";
import { firstErrorLine, lastErrorLine } from "./baselines.js";

const labelledCase = z.object({
  id: z.string(),
  body: z.string(),
  log: z.string(),
  expect: z.object({ kind: z.string(), tests: z.array(z.string()), cause: z.array(z.string()) }),
});
type Case = z.infer<typeof labelledCase>;

interface Measure {
  name: string;
  target: string;
  appliesTo: (labelled: Case) => boolean;
  input: (labelled: Case) => string;
  isRight: (failures: Answer[], labelled: Case) => boolean;
}
type Answer = Pick<Failure, "cause" | "tests"> & { kind: string };

const NOISE_LINES = 200;

const namesCause = ([first]: Answer[], { expect }: Case) =>
  expect.cause.some((words) => first?.cause?.text.includes(words));
const hasCause = ({ expect }: Case) => expect.cause.length > 0;
const litTests = ({ expect }: Case) => expect.tests.filter((test) => test.includes(" :: "));
const body = (labelled: Case) => labelled.body;

const MEASURES: Measure[] = [
  {
    name: "cause line",
    target: "90% (aim 98%)",
    appliesTo: hasCause,
    input: body,
    isRight: namesCause,
  },
  {
    name: "cause line, buried",
    target: "90% (aim 98%)",
    appliesTo: hasCause,
    input: buried,
    isRight: namesCause,
  },
  {
    name: "no cause where the log has none",
    target: "",
    appliesTo: (labelled) => !hasCause(labelled),
    input: body,
    isRight: ([first]) => !first?.cause,
  },
  {
    name: "kind",
    target: "85% (aim 95%)",
    appliesTo: () => true,
    input: body,
    isRight: ([first], { expect }) => first?.kind === expect.kind,
  },
  {
    name: "lit tests named",
    target: "90% (aim 100%)",
    appliesTo: (labelled) => litTests(labelled).length > 0,
    input: body,
    isRight: (failures, labelled) =>
      litTests(labelled).every((test) => failures.some(({ tests }) => tests.includes(test))),
  },
];

export function measureCauses(corpusDirectory: string): void {
  const cases = readFileSync(join(corpusDirectory, "llvm-cases.jsonl"), "utf8")
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => labelledCase.parse(JSON.parse(line)));

  const misses: string[] = [];
  const rows = MEASURES.map(({ name, target, appliesTo, input, isRight }) => {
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
      "must reach": target,
    };
    return [name, row] as const;
  });

  console.log(`LLVM cases (${cases.length}, model-labelled)`);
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
function buried({ body, log }: Case): string {
  const noise = Array.from({ length: NOISE_LINES }, (_, index) =>
    index % 2 === 1
      ? `PASS: LLVM :: Verifier/${index % 6 === 1 ? "fatal-error" : "valid"}-${index}.ll (${index} of 9000)`
      : `[${index}/4000] Building CXX object lib/${index % 5 === 0 ? "ErrorHandling" : "Path"}.cpp.o`,
  ).join("\n");
  return body.replace(log, () => `${noise}\n${log}\n${noise}`);
}

function describeMiss(measure: string, { id, expect }: Case, text: string): string {
  const [first] = readReport(text).failures;
  const found = { kind: first?.kind, cause: first?.cause?.text.slice(0, 200), tests: first?.tests };
  return `Missed ${measure}: ${id}\n  expected ${JSON.stringify(expect)}\n  found    ${JSON.stringify(found)}`;
}

function share(right: number, all: number): string {
  return `${((100 * right) / Math.max(all, 1)).toFixed(1)}% (${right}/${all})`;
}
