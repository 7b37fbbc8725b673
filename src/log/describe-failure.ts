import type { Project } from "../projects/project.js";
import type { Failure, Frame, Location, TestFile } from "./failure.js";
import type { Finding } from "./finding.js";
import { maskSecrets } from "./mask-secrets.js";
import { repositoryPath } from "./repository-path.js";
import { detailsOf } from "./select/details.js";
import type { Group } from "./select/read-log.js";
import { clip, type Log } from "./text/log.js";
import { hasCause, shellWord, type Draft, type ListedTest } from "./toolchain.js";
import { TOOLCHAINS } from "./toolchains/index.js";
import { isLitTest } from "./toolchains/lit/names.js";

export const MAX_NAMES = 2000;
const MAX_SYMBOLS = 50;
const MAX_NAME_LENGTH = 500;
const MAX_MESSAGE_LENGTH = 1000;
const MAX_SUMMARY_LENGTH = 200;
const MAX_CAUSE_LINE_LENGTH = 2000;
const MAX_CONTEXT_LINES = 30;
const MAX_CONTEXT_LENGTH = 6000;

const TOOL_DECORATION = /^.*[/\\]|['"]|(?:-[\d.]+)?(?:\.exe)?['"]?$/gi;
/** The one program of a command, after its launchers and before any FileCheck. */
const PROGRAM =
  /^(?:(?:not|--crash|env|s?ccache|\w+=\S*) )*([^\s|&]+)(?: (?:[^|&]|(?<=>)&)*)?(?:\| FileCheck .*)?$/;
const OUTSIDE_PROJECT =
  /^\/usr\/|\/include\/c\+\+\/|\/sanitizer_common\/|\/compiler-rt\/lib\/\w*san\/\w+_interceptors/;

/** What the failures of one log share. */
export interface LogFacts {
  log: Log;
  /** Where the log starts in its input, from 1. */
  firstLine: number;
  project: Project | null;
  listed: ReadonlyMap<string, ListedTest>;
}

export function describeFailure(group: Group, logFacts: LogFacts): Failure {
  const { log, firstLine, project } = logFacts;
  const [draft] = group;
  const finding = hasCause(draft) ? draft.finding : null;
  const frames = (finding?.frames ?? []).map((frame) => describeFrame(frame, project));
  const fullCommand = [draft.command, finding?.command].find(Boolean);
  const command = fullCommand ? shortenCommand(safeText(fullCommand, Infinity), project) : null;
  const tool = finding?.tool ?? (finding && PROGRAM.exec(command ?? "")?.[1]);
  const rerun = reproduce(draft, logFacts);
  const testFiles = findTestFiles(group, logFacts);
  const details = detailsOf(group);
  const facts: Omit<Failure, "summary"> = {
    kind: finding?.kind ?? "unknown",
    cause: finding && {
      line: firstLine + (log.isOneLine ? 0 : finding.lines[0]),
      text: finding.lines.map((at) => safeText(log.text(at), MAX_CAUSE_LINE_LENGTH)).join("\n"),
    },
    message: safeText(draft.finding?.message.replace(/\s+/g, " ").trim() ?? "", MAX_MESSAGE_LENGTH),
    context: finding ? contextOf(finding, log) : "",
    location: finding && describeLocation(finding, frames, project),
    function: name(finding?.function),
    frames,
    tests: names(
      group.flatMap(({ tests }) => tests),
      MAX_NAMES,
    ),
    targets: names(
      group.flatMap(({ targets }) => targets),
      MAX_NAMES,
    ),
    symbols: names(
      group.flatMap((other) => other.finding?.symbols ?? []),
      MAX_SYMBOLS,
    ),
    tool: name(tool?.replace(TOOL_DECORATION, "")),
    pass: name(finding?.pass),
    command,
    reproduce: rerun && rerun === name(rerun) ? rerun : null,
    workerFault: finding?.workerFault ?? null,
    certain: finding?.isGuess !== true,
    ...(details.length > 0 && { details }),
    ...(testFiles.length > 0 && { testFiles }),
    ...(project && { project: project.id }),
  };
  return { ...facts, summary: safeText(summarize(facts), MAX_SUMMARY_LENGTH) };
}

/** The narrowest command comes first: one test, rather than the target that runs it. */
function reproduce(draft: Draft, { project, listed }: LogFacts): string | null {
  const [test = ""] = draft.tests;
  const words = isLitTest(test)
    ? undefined
    : (listed.get(test)?.reproduce ?? draft.finding?.reproduce);
  if (words) return words.map(shellWord).join(" ");
  return TOOLCHAINS.map((toolchain) => toolchain.reproduce?.(draft, project)).find(Boolean) ?? null;
}

function findTestFiles(group: Group, { project, listed }: LogFacts): TestFile[] {
  const found = new Map<string, TestFile>();
  for (const { finding, tests } of group) {
    for (const test of tests) {
      const file =
        (finding?.tests?.includes(test) ? finding.testFile : undefined) ??
        listed.get(test)?.testFile;
      if (file && found.size < MAX_NAMES)
        found.set(`${test}\n${file}`, {
          test: safeText(test, MAX_NAME_LENGTH),
          file: safeText(repositoryPath(file, project), MAX_NAME_LENGTH),
        });
    }
  }
  return [...found.values()];
}

function contextOf({ lines, start = lines[0], end, contextEnd = end }: Finding, log: Log): string {
  const from = Math.max(start, lines[0] - MAX_CONTEXT_LINES / 2);
  const near = log.texts(from, Math.min(contextEnd, from + MAX_CONTEXT_LINES));
  const far = lines.filter((at) => at >= from + near.length).map((at) => log.text(at));
  return safeText([...near, ...far].join("\n"), MAX_CONTEXT_LENGTH);
}

function describeLocation(
  { location, kind }: Finding,
  frames: readonly Frame[],
  project: Project | null,
): Location | null {
  if (location)
    return {
      file: safeText(repositoryPath(location.file, project), MAX_NAME_LENGTH),
      line: location.line,
    };
  const frame =
    kind === "sanitizer"
      ? frames.find(({ file }) => file && !OUTSIDE_PROJECT.test(file))
      : undefined;
  return frame?.file ? { file: frame.file, line: frame.line } : null;
}

function describeFrame(frame: Frame, project: Project | null): Frame {
  return {
    function: name(frame.function) ?? "",
    file: name(frame.file && repositoryPath(frame.file, project)),
    line: frame.line,
  };
}

function name(text: string | null | undefined): string | null {
  return text ? safeText(text, MAX_NAME_LENGTH) : null;
}

function names(all: readonly string[], limit: number): string[] {
  return [...new Set(all)].slice(0, limit).map((text) => safeText(text, MAX_NAME_LENGTH));
}

type Facts = Omit<Failure, "summary">;

function summarize(failure: Facts): string {
  const { kind, cause, message, tool, pass, symbols } = failure;
  if (kind === "timeout") return `${subject(failure) ?? "The step"} timed out`;
  if (kind === "unexpected-pass")
    return `${subject(failure) ?? "A test"} passed, but is expected to fail`;
  if (!cause) return `${subject(failure) ?? "The build"} failed, and the log does not show why`;
  if (kind === "crash") {
    const crashed = `${tool ?? subject(failure) ?? "A program"} crashed`;
    if (message.startsWith("crash")) return crashed + message.slice("crash".length);
    return `${crashed}${pass ? ` in pass ${pass}` : ""}: ${message}`;
  }
  if (kind === "link-error" && symbols.length > 1)
    return `${message}, and ${symbols.length - 1} more`;
  const file = failure.location?.file.split("/").at(-1);
  const words = message || cause.text.replaceAll("\n", " ");
  return file ? `${file}: ${words}` : words;
}

function subject({ tests, targets }: Facts): string | undefined {
  if (tests.length > 1) return `${tests.length} tests`;
  return tests[0] ?? (targets.length > 1 ? `${targets.length} targets` : targets[0]);
}

const MAX_COMMAND_LENGTH = 400;
const WRAPPING = /^\s*(?:: && |cd \S+ && )| && :$/g;
const ABSOLUTE_PATH =
  /(?<=^|[\s='"]|\s-[ILF])(?:[A-Za-z]:[\\/]|\/(?!\w+:)|\.\.\/)[^\s'"]*[\\/][^\s'"]*/g;
const IN_BIN = /\/bin\/([^/]+)$/;
const BULKY_FLAGS =
  /(?: (?:-(?:I|L|isystem|MT|MF|Xlinker) ?\S+|-[DW]\S+|-MD|\/[ID]\S+|\S+\.(?:a|so[\w.]*|lib)(?= |$)))+/g;

/** A command for people to read: programs by name, paths from the repository, no bulk. */
function shortenCommand(command: string, project: Project | null): string {
  const short = command
    .replace(WRAPPING, "")
    .replace(/\s+/g, " ")
    .replace(ABSOLUTE_PATH, (path) => shortenPath(path, project))
    .trim();
  if (short.length <= MAX_COMMAND_LENGTH) return short;
  return clip(short.replace(BULKY_FLAGS, " …"), MAX_COMMAND_LENGTH);
}

function shortenPath(path: string, project: Project | null): string {
  const relative = repositoryPath(path, project);
  const isOutside = /^(?:\/|[A-Za-z]:)/.test(relative);
  if (!isOutside || relative.startsWith("/dev/")) return relative;
  return IN_BIN.exec(relative)?.[1] ?? `…/${relative.split("/").slice(-2).join("/")}`;
}

// Also the marks that reorder text on screen, and halves of characters that a cut left.
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cs}\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

/** Log text as it may be stored and shown: masked, printable and bounded. */
function safeText(text: string, length: number): string {
  return clip(maskSecrets(text.replace(INVISIBLE, "")), length).replace(INVISIBLE, "");
}
