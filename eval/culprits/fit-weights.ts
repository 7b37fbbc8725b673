import { readReport } from "../../src/decide/read-report.js";
import { FRAGMENT } from "../../src/history/fragment.js";
import { measureSuspects, WEIGHTS, type Weights } from "../../src/verdict/rank.js";
import type { Commit } from "../../src/verdict/timeline.js";
import type { Breakage } from "./cases.js";

const NAMES = Object.keys(WEIGHTS) as (keyof Weights)[];
/**
 * Every weight is pulled back to its start, so that a rare measure cannot run away. Two start
 * higher, as they all but prove the cause, and review catches most such faults before a merge.
 */
const PRIORS: number[] = NAMES.map((name) => (name === "removal" || name === "message" ? 4 : 2));
const PULL = 3;
const STEPS = 600;
const STEP_SIZE = 0.02;

/** A range as rows of measures, in the order of `NAMES`. The last row is "none of them". */
export interface Example {
  rows: number[][];
  answer: number;
}

/** A breakage teaches twice: with its culprit, and with the commits before it. */
export function examplesOf({ log, suspects, control, culprit }: Breakage): Example[] {
  const report = readReport(log);
  const [failure = FRAGMENT] = report.failures;
  const toExample = (commits: Commit[]) => {
    const rows = [
      ...measureSuspects(commits, { failure, report, components: {} }).map(({ measures }) =>
        NAMES.map((name) => (name === "nobody" ? 0 : measures[name])),
      ),
      NAMES.map((name) => Number(name === "nobody")),
    ];
    const index = commits.findIndex(({ sha }) => sha === culprit);
    return { rows, answer: index < 0 ? commits.length : index };
  };
  return [toExample(suspects), toExample(control)];
}

/** The weights that make the right answers likeliest (multinomial logistic regression). */
export function fitWeights(examples: Example[]): Weights {
  let weights = PRIORS;
  for (let step = 0; step < STEPS; step++) {
    const slopes = weights.map((weight, at) => PULL * (PRIORS[at]! - weight));
    for (const { rows, answer } of examples) {
      const odds = rows.map((row) => Math.exp(sum(row.map((value, at) => value * weights[at]!))));
      const total = sum(odds);
      rows.forEach((row, index) => {
        const error = Number(index === answer) - odds[index]! / total;
        row.forEach((value, at) => (slopes[at]! += error * value));
      });
    }
    weights = weights.map((weight, at) => Math.max(0, weight + STEP_SIZE * slopes[at]!));
  }
  const rounded = NAMES.map((name, at) => [name, Number(weights[at]!.toFixed(1))]);
  return Object.fromEntries(rounded) as Weights;
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
