import { EMPTY_HEADER, type Layout } from "./report.js";

const MARKER = /^\s*<!--\s*PREMERGE ADVISOR COMMENT: ?([\w ]{1,40}?)\s*-->/;
const TITLE = /^\s*# :\w+: (.{1,60}?) Test Results[ \t\r]*$/m;
const SUCCESS = /^:white_check_mark: The build succeeded/m;
const TOTAL = /^\* \d+ tests? failed$/;
const SUITE = /^### (.+)/;
const SUMMARY = /^<summary>(.+?)(?: \(Likely Already Failing\))?<\/summary>/;
const FENCE = /^\s*```/;
const END_OF_TEST = "*".repeat(20);

export function hasPremergeMarker(message: string): boolean {
  return MARKER.test(message.slice(0, 200));
}

/** The comment that LLVM's pre-merge checks keep on a pull request, one for each platform. */
export const llvmPremerge: Layout = (message) => {
  const head = message.slice(0, 500);
  const title = TITLE.exec(head);
  const marked = MARKER.exec(head)?.[1];
  const platform = marked !== undefined || title?.index === 0 ? (title?.[1] ?? marked) : undefined;
  if (platform === undefined) return null;
  const lines = message.split(message.trimEnd().includes("\n") ? "\n" : "\r");
  const log = asLitOutput(lines.map((line) => line.trimEnd())).join("\n");
  return {
    header: { ...EMPTY_HEADER, builder: `pre-merge ${platform}` },
    owner: "LLVM",
    premerge: { head: null, hasPassed: !log.trim() && SUCCESS.test(message), log: "whole" },
    log,
    firstLine: 1,
  };
};

/** Each line stays in its place. The comment's own prose, and its advisor's opinion, are left out. */
function asLitOutput(lines: string[]): string[] {
  const log = lines.map(() => "");
  let suite: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    suite = SUITE.exec(line)?.[1] ?? suite;
    if (TOTAL.test(line)) log[at] = line;
    const name = SUMMARY.exec(line)?.[1];
    if (name === undefined) continue;

    const { start, end } = findOutput(lines, at);
    const output = lines.slice(start, end).map((each) => (FENCE.test(each) ? "" : each));
    output.forEach((each, offset) => (log[start + offset] = each));
    // Outside a suite it is a build target, whose output has ninja's own heading.
    if (suite !== undefined) {
      const text = output.join("\n");
      log[start - 1] = `${resultOf(text)}: ${litName(suite, name, text)}`;
      log[end] = END_OF_TEST;
    }
    at = end;
  }
  return log;
}

/** The fence is not escaped, so only one that stands before `</details>` ends the output. */
function findOutput(lines: string[], summary: number) {
  let start = summary + 1;
  while (start < lines.length && !FENCE.test(lines[start - 1] ?? "")) start++;
  let end = start;
  while (end < lines.length && !(lines[end] === "```" && lines[end + 1] === "</details>")) end++;
  return { start, end };
}

/** JUnit's XML has one word for all of lit's bad results. */
function resultOf(output: string): string {
  if (/^(?:Timeout: )?Reached timeout of \d+ seconds/m.test(output)) return "TIMEOUT";
  return /^Exit Code: (-?\d+)/m.exec(output)?.[1] === "0" ? "XPASS" : "FAIL";
}

/**
 * Lit writes `LLVM :: CodeGen/a.ll` to JUnit's XML as `LLVM.CodeGen/a.ll`. It doubles the suite for
 * a test in no directory, and turns a directory's dots into `_`. The test's output shows those dots.
 */
function litName(suite: string, junitName: string, output: string): string {
  const name = junitName.startsWith(`${suite}.`) ? junitName.slice(suite.length + 1) : junitName;
  if (name.startsWith(`${suite}/`) && !name.includes("/", suite.length + 1)) {
    const isInDirectory = output.replaceAll("\\", "/").includes(`/test/${name}`);
    return `${suite} :: ${isInDirectory ? name : name.slice(suite.length + 1)}`;
  }
  const paths = output.replaceAll("\\", "/");
  const at = paths.replaceAll(".", "_").indexOf(name.replaceAll(".", "_"));
  const path =
    at >= 0
      ? paths.slice(at, at + name.length)
      : name.replace(/(?<=^|\/)_\//, "./").replace("_exe/", ".exe/");
  return `${suite} :: ${path}`;
}
