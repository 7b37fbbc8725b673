import { MIX } from "./mix.js";
import type { Test } from "./project.js";
import { itemAt, Random, repeat } from "./random.js";
import { ANNOTATE_STEP, CLEAN_UP_STEP, componentsOfStep } from "./run-build.js";
import { objectOf, type Place, type Symptom } from "./symptoms.js";
import type { Run, Step, World } from "./world.js";

export interface Log {
  name: string;
  lines: string[];
}

const HARMLESS_ERRORS = [
  "ccache: error: failed to write the stats file: No space left on device",
  "curl: (6) Could not resolve host: cache.example.org",
];
const STARS = "*".repeat(20);

const printed = new WeakMap<Step, Log[]>();

/** A step's `stdio`, and then a log for each failed test, as LLVM's lit step adds them. */
export function printLogs(world: World, run: Run, step: Step): Log[] {
  const logs = printed.get(step) ?? printStep(world, run, step);
  printed.set(step, logs);
  return logs;
}

function printStep(world: World, run: Run, step: Step): Log[] {
  const stdio = (lines: string[]) => [{ name: "stdio", lines }];
  if (step.result !== "failure") return stdio([`-- ${step.name}: done`]);
  if (step.name === CLEAN_UP_STEP) return stdio(["rm: cannot remove 'build': Directory not empty"]);
  if (step.name === ANNOTATE_STEP) {
    const annotated = run.steps.slice(run.steps.indexOf(step) + 1);
    return stdio(
      annotated.flatMap((each) => [
        `@@@BUILD_STEP ${each.name}@@@`,
        ...itemAt(printLogs(world, run, each), 0).lines,
        ...(each.result === "failure" ? ["@@@STEP_FAILURE@@@"] : []),
      ]),
    );
  }

  const random = new Random(run.seed + run.steps.indexOf(step) + 1);
  const { builder } = run.worker;
  const { symptom, culprit } = itemAt(step.faults, 0);
  const place: Place = {
    root: `${builder.compiler === "msvc" ? "C:" : "/home"}/buildbot/${builder.name}/llvm-project`,
    compiler: builder.compiler,
    random,
    shiftOf: ({ path }) =>
      world.commits
        .slice((culprit?.index ?? 0) + 1, run.commit.index + 1)
        .filter(({ edits }) => edits.some((edit) => edit.path === path)).length,
  };
  const noise = random.chance(MIX.workers.harmlessError) ? [random.pick(HARMLESS_ERRORS)] : [];
  const names = componentsOfStep(builder, step.name);
  const areas = world.project.components.flatMap((it) => (names.includes(it.name) ? it.areas : []));

  if (symptom.stage === "test") {
    const symptoms = step.faults.map((fault) => fault.symptom);
    return printLit(place, symptoms, noise, () => random.pick(random.pick(areas).tests));
  }
  const output = symptom.print(place);
  if (symptom.stage !== "compile") return stdio([`-- Running ${step.name}`, ...noise, ...output]);
  let done = random.between(1, 4000);
  const progress = (count: number) =>
    repeat(count, () => {
      const file = random.pick(random.pick(areas).files);
      return `[${done++}/5210] Building CXX object ${objectOf(file)}`;
    });
  return stdio([
    ...progress(random.between(10, 40)),
    ...noise,
    ...progress(3),
    ...output,
    ...progress(random.between(0, 16)),
    "ninja: build stopped: subcommand failed.",
  ]);
}

function printLit(place: Place, symptoms: Symptom[], noise: string[], pickTest: () => Test): Log[] {
  const { random } = place;
  const byTest = new Map(symptoms.flatMap((each) => each.tests.map((test) => [test, each])));
  const failures = [...byTest]
    .map(([test, symptom]) => ({
      test,
      status: symptom.isTimeout ? "TIMEOUT" : "FAIL",
      lines: printTest(place, test, symptom),
      order: random.next(),
    }))
    .sort((a, b) => a.order - b.order);

  const total = random.between(2000, 60_000);
  let done = random.between(1, 1000);
  const announce = (status: string, { name }: Test) => `${status}: ${name} (${done++} of ${total})`;
  const passes = () => repeat(random.between(10, 45), () => announce("PASS", pickTest()));
  const listed = (status: string, heading: string) => {
    const names = failures.flatMap((each) => (each.status === status ? `  ${each.test.name}` : []));
    return names.length > 0 ? [STARS, `${heading} Tests (${names.length}):`, ...names, ""] : [];
  };
  const counted = (status: string, label: string) => {
    const count = failures.filter((each) => each.status === status).length;
    return count > 0 ? [`  ${label}: ${count} (${((100 * count) / total).toFixed(2)}%)`] : [];
  };
  const fatal = symptoms.find(({ isFatal }) => isFatal);
  const lines = [
    "[0/1] Running the regression tests",
    `-- Testing: ${total} tests, 32 workers --`,
    ...passes(),
    ...noise,
    ...failures.flatMap(({ test, status, lines }) => [
      announce(status, test),
      ...lines,
      ...passes(),
    ]),
    ...(fatal?.print(place) ?? [
      ...listed("TIMEOUT", "Timed Out"),
      ...listed("FAIL", "Failed"),
      "",
      `Testing Time: ${random.between(40, 900)}.12s`,
      "",
      `Total Discovered Tests: ${total}`,
      `  Passed   : ${total - failures.length} (99.90%)`,
      ...counted("TIMEOUT", "Timed Out"),
      ...counted("FAIL", "Failed   "),
      "FAILED: CMakeFiles/check-all ",
      `cd ${place.root}/build && /usr/bin/python3 bin/llvm-lit -v ${place.root}/build/test`,
      "ninja: build stopped: subcommand failed.",
    ]),
  ];
  const ofTests = failures.slice(0, 20).map(({ test, status, lines }) => ({
    name: `${status}: ${test.name.replace(" :: ", ":: ").replace(/(?<=:: ).*\//, "")}`,
    lines,
  }));
  return [{ name: "stdio", lines }, ...ofTests];
}

function printTest(place: Place, test: Test, symptom: Symptom): string[] {
  const output = symptom.printTest(place, test);
  const path = `${place.root}/${test.path}`;
  const command = `${place.root}/build/bin/${test.area.component.tool} ${path}`;
  const isCrash = output.includes("Stack dump:");
  const status = symptom.isTimeout ? -9 : isCrash ? -6 : 1;
  const isChecked = output.some((line) => line.startsWith("Check file:"));
  const silence = "# note: command had no output on stdout or stderr";
  return [
    `${STARS} TEST '${test.name}' FAILED ${STARS}`,
    `Exit Code: ${status}`,
    ...(symptom.isTimeout ? ["Timeout: Reached timeout of 600 seconds"] : []),
    "",
    "Command Output (stdout):",
    "--",
    "# RUN: at line 1",
    isChecked ? `${command} | FileCheck ${path}` : command,
    `# executed command: ${command}`,
    ...(isChecked ? [silence, `# executed command: FileCheck ${path}`] : []),
    ...(output.length > 0
      ? [
          "# .---command stderr------------",
          ...output.map((line) => `# | ${line}`),
          "# `-----------------------------",
        ]
      : [silence]),
    `# error: command failed with exit status: ${status}`,
    ...(symptom.isTimeout ? ["# error: command reached timeout: True"] : []),
    "",
    "--",
    "",
    STARS,
  ];
}
