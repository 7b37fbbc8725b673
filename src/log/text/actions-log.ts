// A GitHub Actions job's log holds every step, between lines of the runner's own. Only what the
// failed steps printed is kept. All other lines become empty, so that line numbers still hold.

interface Step {
  start: number;
  end: number;
  /** `text` is whatever stands before the first step of a log that was cut. */
  type: "text" | "set-up" | "run" | "clean-up";
  hasFailed: boolean;
}

const CUE = /##\[(?:group\]Run |error\]Process completed)|Z (?:##\[error\]|Post job cleanup\.)/;
/** `gh run view --log` puts the job and the step before the time. */
const TIME_STAMP =
  /^\uFEFF?(?:[^\t]{1,300}\t[^\t]{1,300}\t\uFEFF?)?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z ?/;
const SET_UP = /^Current runner version: /;
const CLEAN_UP = /^(?:Post job cleanup\.|Cleaning up orphan processes)\s*$/;
const RUNS_ACTION = /^##\[group\]Run (?:[\w.-]+\/[\w./-]+@\S+|\.\/\S*|docker:\/\/\S+)\s*$/;
const ACTION_INPUTS = /^(?:with:|env:|##\[endgroup\])\s*$/;
const RUNNER_LINE =
  /^(?:##\[(?:group|endgroup|command|debug|notice|warning)\]|##\[(?:start|end)-action |\[command\])/;
/** The runner says these of any failure. */
const ECHO =
  /^##\[error\](?:Process completed with exit code|The operation was canceled|(?:Error: )?The process '.*' failed with exit code)/;
/** The line with which the rest of the parser knows a failed step. */
const FAILED_STEP = "Step ? (run) failure:";

export function isActionsLog(text: string): boolean {
  return CUE.test(text);
}

/** The output of the failed steps. */
export function withoutRunnerLines(text: string): string {
  const lines = text.split("\n").map((line) => line.replace(TIME_STAMP, ""));
  const steps = splitJob(lines);
  const output = lines.map((line) => (RUNNER_LINE.test(line) || ECHO.test(line) ? "" : line));
  const kept = stepsToKeep(steps, output);
  for (const step of steps) {
    if (!kept.includes(step)) output.fill("", step.start, step.end);
    else if (step.hasFailed && step.type !== "text") output[step.start] = FAILED_STEP;
  }
  return output.join("\n");
}

/** It also empties the lines on which a step echoes its script and its settings. */
function splitJob(lines: string[]): Step[] {
  let step: Step = { start: 0, end: lines.length, type: "text", hasFailed: false };
  const steps = [step];
  const begin = (start: number, type: Step["type"]) => {
    step.end = start;
    steps.push((step = { start, end: lines.length, type, hasFailed: false }));
  };
  lines.forEach((line, at) => {
    const echoEnd = line.startsWith("##[group]Run ") ? endOfEcho(lines, at) : null;
    if (echoEnd !== null) {
      begin(at, "run");
      lines.fill("", at, echoEnd);
    } else if (CLEAN_UP.test(line)) begin(at, "clean-up");
    else if (SET_UP.test(line)) begin(at, "set-up");
    else if (line.startsWith("##[error]")) step.hasFailed = true;
  });
  return steps;
}

/** Null for a group that a script opened itself, such as `Run tests`, as that holds its output. */
function endOfEcho(lines: string[], start: number): number | null {
  let isEcho = RUNS_ACTION.test(lines[start] ?? "") && ACTION_INPUTS.test(lines[start + 1] ?? "");
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (line.startsWith("##[")) return isEcho && line.startsWith("##[endgroup]") ? at : null;
    isEcho ||= line.startsWith("shell: ");
  }
  return null;
}

function stepsToKeep(steps: Step[], output: string[]): Step[] {
  const failed = steps.filter(({ hasFailed }) => hasFailed);
  const work = failed.filter(({ type }) => type !== "clean-up");
  const culprits = work.length > 0 ? work : failed;
  // A step that fails without a word may be passing on the result of an earlier one.
  const saysWhy = culprits.some(({ start, end }) => output.slice(start, end).join("").trim());
  return steps.filter(
    (step) => culprits.includes(step) || step.type === "text" || (step.type === "run" && !saysWhy),
  );
}
