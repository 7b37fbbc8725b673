import type { Builder, Worker } from "./builders.js";
import { MIX } from "./mix.js";
import { Random } from "./random.js";
import type { Stage, Symptom } from "./symptoms.js";
import type { Commit, Fault, Run, Step } from "./world.js";

interface PlannedStep {
  name: string;
  stage: Stage | null;
  /** The components that it builds or tests. */
  components: string[];
}

export const CLEAN_UP_STEP = "clean-build-dir";
export const ANNOTATE_STEP = "annotate";

/** How much of a build's time has passed when a failure at this stage ends it. */
const ENDS_BUILD_AT: Partial<Record<Stage, number>> = {
  checkout: 0.02,
  configure: 0.05,
  compile: 0.4,
};

const plans = new WeakMap<Builder, PlannedStep[]>();

/**
 * What a worker makes of any commit at any time. `faults` may hold all of a world's, and the same
 * arguments always give the same run. `printLogs` gives its output.
 */
export function runBuild(
  faults: readonly Fault[],
  { worker, commit, startedAt, seed }: Pick<Run, "worker" | "commit" | "startedAt" | "seed">,
): Run {
  const { builder } = worker;
  const random = new Random(seed);
  const duration = builder.duration * random.spread([0.6, 1.6]);
  const isLost = random.chance(MIX.workers.lostInBuild);
  const cleanUpFails = random.chance(builder.cleanUpFailureRate ?? 0);
  let pending = faults.filter(
    (fault) => isPresent(fault, worker, commit, startedAt) && random.chance(fault.chance),
  );

  const steps: Step[] = [];
  const finish = (result: Run["result"], share: number): Run => {
    const annotate = steps.find(({ name }) => name === ANNOTATE_STEP);
    if (annotate) annotate.result = result;
    const finishedAt = startedAt + Math.round(duration * share);
    return { worker, commit, seed, result, steps, startedAt, finishedAt };
  };
  for (const planned of planOf(builder)) {
    const { name, stage } = planned;
    if (isLost && stage === "compile") {
      steps.push({ name, result: "retry", faults: [] });
      return finish("retry", 0.3);
    }
    const shown = pending.filter(({ symptom }) => showsIn(planned, symptom));
    pending = pending.filter((fault) => !shown.includes(fault));
    const fails = shown.length > 0 || (name === CLEAN_UP_STEP && cleanUpFails);
    const endsAt = stage && shown.length > 0 ? ENDS_BUILD_AT[stage] : undefined;
    // A tool that stops at its first error hides the others.
    steps.push({
      name,
      result: fails ? "failure" : "success",
      faults: stage === "test" ? shown : shown.slice(0, 1),
    });
    if (endsAt !== undefined) return finish("failure", endsAt);
  }
  return finish(steps.some((step) => step.faults.length > 0) ? "failure" : "success", 1);
}

/** Whether any step of this builder would run into the symptom. */
export function canShow(builder: Builder, symptom: Symptom): boolean {
  return planOf(builder).some((step) => showsIn(step, symptom));
}

/** The components whose tests a step runs. */
export function componentsOfStep(builder: Builder, name: string): string[] {
  return planOf(builder).find((step) => step.name === name)?.components ?? [];
}

function isPresent(fault: Fault, worker: Worker, { index }: Commit, at: number): boolean {
  const { culprit, mendedBy, period, workers } = fault;
  if (index < (culprit?.index ?? 0) || index >= (mendedBy?.index ?? Infinity)) return false;
  return workers.has(worker) && (!period || (at >= period.from && at < period.until));
}

function showsIn(step: PlannedStep, { stage, component }: Symptom): boolean {
  return step.stage === stage && (component === null || step.components.includes(component));
}

function planOf(builder: Builder): PlannedStep[] {
  const plan = plans.get(builder) ?? planSteps(builder);
  plans.set(builder, plan);
  return plan;
}

function planSteps(builder: Builder): PlannedStep[] {
  const { tests, compiles, traits } = builder;
  const step = (name: string, stage: Stage | null = null, components = compiles) => [
    { name, stage, components },
  ];
  const checks = builder.checksAllAtOnce
    ? step("test-check-all", "test", tests)
    : tests.flatMap((component) => step(`test-check-${component}`, "test", [component]));
  return [
    ...step("worker_preparation"),
    ...(builder.cleanUpFailureRate === null ? [] : step(CLEAN_UP_STEP)),
    ...step("checkout", "checkout"),
    ...(builder.hasSecondCheckout ? step("checkout-test-suite") : []),
    ...(builder.isAnnotated ? step(ANNOTATE_STEP) : []),
    ...step("cmake-configure", "configure"),
    ...(traits.includes("docs")
      ? step("docs-html", "docs")
      : [...step("build-all", "compile"), ...checks]),
    ...(traits.includes("bindings") ? step("test-bindings", "bindings") : []),
  ];
}
