export interface Span {
  start: number;
  /** The first line that no longer belongs to it. */
  end: number;
  /** `exit` and `cut-off` are the CI system's word; without one, nothing says that a command failed. */
  ending: "exit" | "cut-off" | "none";
}

// How Travis CI, GitHub Actions, GitLab, Jenkins, Buildkite, CircleCI and Buildbot end a command.
const EXIT =
  /^(?:The command ["'].*["'] (?:failed and )?exited with|.{0,12}Process completed with exit code|ERROR: (?:Job failed:|script returned) exit code|.{0,10}The command exited with status|Exited with code(?: exit status)?|program finished with exit code) (-?\d+)/;
/** The last line of the above, when the command takes several. */
const EXIT_OF_SCRIPT = /" (?:failed and )?exited with (\d+)(?: during \w*)? ?\.$/;
const CUT_OFF =
  /^(?:No output has been received in|The job exceeded the maximum|Too long with no output)/;
const BUILD_PASSED = /^(?:Done\. Your build exited with 0|Job succeeded|Finished: SUCCESS)/;
const QUOTED_COMMAND = /^The command "(?:eval )?(.{1,30}?)(?: ?" |(?<=.{43}))/;
const RETRY = /^The command ".*" failed\. Retrying/;
const PROMPT = /^(?:\$ |##\[group\]Run )/;
/** The status with which `timeout` ends a command. */
const TIMED_OUT = "124";
const CLOSING_LINES = 10;

/** The output of the first command that failed, or null when the log says that all passed. */
export function failingCommand(lines: readonly string[]): Span | null {
  if (lines.slice(-CLOSING_LINES).some((line) => BUILD_PASSED.test(line))) return null;

  let start = 0;
  for (const [index, line] of lines.entries()) {
    if (CUT_OFF.test(line)) return { start, end: index, ending: "cut-off" };
    const status = line.includes("xit") && (EXIT.exec(line) ?? EXIT_OF_SCRIPT.exec(line))?.[1];
    if (status === "0") start = index + 1;
    else if (status === TIMED_OUT) return { start, end: index, ending: "cut-off" };
    else if (status) {
      const exit = exitOpening(lines, start, index);
      return firstAttempt(lines, afterPrompt(lines, start, exit), exit);
    }
  }
  return { start, end: lines.length, ending: "none" };
}

/** An exit line that quotes a script of several lines begins above its status. */
function exitOpening(lines: readonly string[], start: number, status: number): number {
  if (EXIT.test(lines[status] ?? "")) return status;
  const opening = lines
    .slice(start, status)
    .findLastIndex((line) => line.startsWith('The command "'));
  return opening === -1 ? status : start + opening;
}

function firstAttempt(lines: readonly string[], start: number, exit: number): Span {
  const retry = lines.findIndex((line, index) => index > start && index < exit && RETRY.test(line));
  return { start, end: retry === -1 ? exit : retry, ending: "exit" };
}

/** Scripts print prompts of their own, so the one that the exit line quotes is preferred. */
function afterPrompt(lines: readonly string[], earliest: number, exit: number): number {
  const command = QUOTED_COMMAND.exec(lines[exit] ?? "")?.[1] ?? "";
  let nearest: number | undefined;
  for (let index = exit - 1; index >= earliest; index--) {
    const line = lines[index] ?? "";
    if (!PROMPT.test(line)) continue;
    if (line.includes(command)) return index + 1;
    nearest ??= index + 1;
  }
  return nearest ?? earliest;
}
