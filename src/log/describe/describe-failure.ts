import type { Failure, Frame, Location } from "../failure.js";
import type { Finding } from "../parsers/parser.js";
import { repositoryPath } from "../repository-path.js";
import { hasCause } from "../select/account-for-tests.js";
import type { Group } from "../select/merge-drafts.js";
import type { Log } from "../text/log.js";
import { reproduce } from "./reproduce.js";
import { safeText } from "./safe-text.js";
import { shortenCommand } from "./shorten-command.js";
import { summarize } from "./summarize.js";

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

export function describeFailure(group: Group, log: Log, firstLine: number): Failure {
  const [draft] = group;
  const finding = hasCause(draft) ? draft.finding : null;
  const frames = (finding?.frames ?? []).map(describeFrame);
  const fullCommand = [draft.command, finding?.command].find(Boolean);
  const command = fullCommand ? shortenCommand(safeText(fullCommand, Infinity)) : null;
  const tool = finding?.tool ?? (finding && PROGRAM.exec(command ?? "")?.[1]);
  const rerun = reproduce(draft);
  const facts: Omit<Failure, "summary"> = {
    kind: finding?.kind ?? "unknown",
    cause: finding && {
      line: firstLine + (log.isOneLine ? 0 : finding.lines[0]),
      text: finding.lines.map((at) => safeText(log.text(at), MAX_CAUSE_LINE_LENGTH)).join("\n"),
    },
    message: safeText(draft.finding?.message.replace(/\s+/g, " ").trim() ?? "", MAX_MESSAGE_LENGTH),
    context: finding ? contextOf(finding, log) : "",
    location: finding && locationOf(finding, frames),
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
      group.flatMap((fellow) => fellow.finding?.symbols ?? []),
      MAX_SYMBOLS,
    ),
    tool: name(tool?.replace(TOOL_DECORATION, "")),
    pass: name(finding?.pass),
    command,
    reproduce: rerun && rerun === name(rerun) ? rerun : null,
    workerFault: finding?.workerFault ?? null,
    certain: finding?.isGuess !== true,
  };
  return { ...facts, summary: safeText(summarize(facts), MAX_SUMMARY_LENGTH) };
}

function contextOf({ lines, start = lines[0], end, contextEnd = end }: Finding, log: Log): string {
  const from = Math.max(start, lines[0] - MAX_CONTEXT_LINES / 2);
  const near = log.texts(from, Math.min(contextEnd, from + MAX_CONTEXT_LINES));
  const far = lines.filter((at) => at >= from + near.length).map((at) => log.text(at));
  return safeText([...near, ...far].join("\n"), MAX_CONTEXT_LENGTH);
}

function locationOf({ location, kind }: Finding, frames: readonly Frame[]): Location | null {
  if (location)
    return { file: safeText(repositoryPath(location.file), MAX_NAME_LENGTH), line: location.line };
  const frame =
    kind === "sanitizer"
      ? frames.find(({ file }) => file && !OUTSIDE_PROJECT.test(file))
      : undefined;
  return frame?.file ? { file: frame.file, line: frame.line } : null;
}

function describeFrame(frame: Frame): Frame {
  return {
    function: name(frame.function) ?? "",
    file: name(frame.file && repositoryPath(frame.file)),
    line: frame.line,
  };
}

function name(text: string | null | undefined): string | null {
  return text ? safeText(text, MAX_NAME_LENGTH) : null;
}

function names(all: readonly string[], limit: number): string[] {
  return [...new Set(all)].slice(0, limit).map((text) => safeText(text, MAX_NAME_LENGTH));
}
