import { isBuildError } from "../log/failure.js";
import type { BuildStatus, BuildStep } from "../verdict/build.js";
import type { OtherBuild, ShownFailure } from "../verdict/timeline.js";
import { hasFailed, isGreen } from "./provider.js";

const COMPILES = /compil|build|make|ninja|link|configure/i;
const TESTS = /test|check|lit\b/i;

export interface BuildWithSteps {
  build: BuildStatus;
  steps: BuildStep[];
}

/**
 * The failed steps that cannot fail their build. Buildbot does not show that flag, so a step counts
 * as one when a build stayed green although it failed, and none went red through it alone.
 */
export function findHarmlessSteps(own: BuildWithSteps, others: BuildWithSteps[]): string[] {
  const failedIn = ({ steps }: BuildWithSteps) => steps.filter(hasFailed).map(({ name }) => name);
  if (isGreen(own.build)) return failedIn(own);
  const all = [own, ...others];
  const survived = all.filter(({ build }) => isGreen(build)).flatMap(failedIn);
  const fatal = all
    .filter((each) => each.build.result === "failure" && failedIn(each).length === 1)
    .flatMap(failedIn);
  const harmless = failedIn(own).filter((name) => survived.includes(name) && !fatal.includes(name));
  // Something turned this build red, so its steps are no longer configured as they were.
  return harmless.length === failedIn(own).length ? [] : harmless;
}

/** A compiler's warnings are a pass. A test step warns when a test failed and then passed. */
export function isCompileStep({ name }: BuildStep, failures: ShownFailure[] | null): boolean {
  if (failures?.some(({ tests }) => tests.length > 0)) return false;
  if (failures?.length && failures.every(isBuildError)) return true;
  return COMPILES.test(name) && !TESTS.test(name);
}

/** A step that failed in the build in question. */
export interface WatchedStep {
  name: string;
  isCompile: boolean;
}

export interface StepsOutcome {
  outcome: OtherBuild["outcome"];
  /** The steps whose logs hold all of its failures. Empty if it did not run every watched step. */
  failedSteps: BuildStep[];
}

/** How another build fared in the watched steps. Null if it ran none of them to its end. */
export function judgeSteps(watched: WatchedStep[], steps: BuildStep[]): StepsOutcome | null {
  const ran = watched.flatMap(({ name, isCompile }) => {
    const step = steps.find((each) => each.name === name);
    if (!step || !(isGreen(step) || step.result === "failure")) return [];
    return { step, hasPassed: isCompile ? isGreen(step) : step.result === "success" };
  });
  if (ran.length === 0) return null;
  if (ran.length < watched.length) return { outcome: "failed", failedSteps: [] };
  const failedSteps = ran.filter(({ hasPassed }) => !hasPassed).map(({ step }) => step);
  return { outcome: failedSteps.length > 0 ? "failed" : "passed", failedSteps };
}
