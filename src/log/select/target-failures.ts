import type { TargetSection } from "../outline/split-sections.js";
import type { Finding } from "../parsers/parser.js";
import { bestFinding, isMute } from "./best-finding.js";
import { testsOf, type Draft } from "./draft.js";
import { guessCause } from "./guess-cause.js";

const COMMAND_LINE = /^\s*(?:: && |cd |\S*cmd\.exe |(?:\w+=\S+ )*\S*[^\s:] .*?(?<= )[-/]\w)/;
const DIAGNOSTIC = /: (?:fatal )?error\b/;
const COMPILED = /\.(?:o|obj|inc|[gp]ch|pcm|bc|mod)$/;
const RUNS_OTHERS = /(?:^|[/\\])check-[\w+-]+$|-stamps[/\\]|-stamp[/\\]|[/\\]stage2[\w-]*$/;

/** A target that only runs tests or a nested build fails whenever one of those does. */
export function isWrapper({ targets, finding }: Draft): boolean {
  return (
    (finding === null || finding.role === "echo" || finding.isGuess === true) &&
    targets.some((target) => RUNS_OTHERS.test(target))
  );
}

export function targetFailures(section: TargetSection, findings: readonly Finding[]): Draft[] {
  const { log, targets } = section;
  const second = log.text(log.start + 1);
  const command = COMMAND_LINE.test(second) && !DIAGNOSTIC.test(second) ? second : undefined;
  const draftOf = (finding: Finding | null): Draft => ({
    finding,
    line: log.start,
    tests: testsOf(finding, log),
    targets,
    section,
    command,
  });

  const troubles = findings.filter(({ kind }) => kind === "infrastructure");
  const fault = troubles.find(({ workerFault }) => workerFault) ?? troubles[0];
  const best = bestFinding(findings.filter(({ kind }) => kind !== "infrastructure"));
  if (fault) return (best?.role === "cause" ? [fault, best] : [fault]).map(draftOf);
  if (best?.role === "hint" && COMPILED.test(targets[0] ?? ""))
    return [draftOf({ ...best, kind: "compile-error" })];
  if (best) return [draftOf(best)];

  const guess = guessCause(log, {
    weak: findings,
    hasFailed: true,
    isHidden: (at) => at <= log.start + (command ? 1 : 0),
  });
  return [
    draftOf(
      guess && !isMute(guess) ? guess : (findings.find((finding) => !isMute(finding)) ?? null),
    ),
  ];
}
