// A test runner's summary is the check on everything else: each test that it lists gets a failure,
// and a count that the names do not reach leaves the log unread.
import type { Kind } from "../failure.js";
import type { Draft, ListedTest, Section, Toolchain, Totals } from "../toolchain.js";
import { countLitTests } from "../toolchains/lit/totals.js";
import type { StepFailures } from "./read-step.js";
import type { ReadBy, Step } from "./scan.js";

const RUNNING_KINDS: readonly Kind[] = ["crash", "sanitizer", "test-mismatch", "runtime-error"];
/** Past this, a name is not worth searching every failure for. */
const MAX_SEARCHES = 200;

/** An annotated builder's one step, which fails with its sub-steps and repeats their output. */
const WRAPPING_STEP = /^annotate/;
const STEP_TOTAL = /(\d+) (?:unexpected (?:failures|passes)|unresolved testcases|timeout tests)/g;

/** Gives each listed test to the failure that shows it, or else a failure of its own. */
export function accountForTests(drafts: Draft[], totals: readonly ReadBy<Totals>[]): Draft[] {
  useFullNames(
    drafts,
    totals.flatMap(({ listed }) => listed),
  );
  const named = new Set(drafts.flatMap(({ tests }) => tests));
  const missing = new Map<string, ReadBy<ListedTest>>();
  for (const { listed, toolchain } of totals)
    for (const test of listed)
      if (!named.has(test.name)) missing.set(test.name, { ...test, toolchain });
  // An excerpt that begins inside a test's output names the test only in its summary.
  const nameless = drafts.filter(mayBeOfTest);
  const onlyOne = missing.size === 1 && nameless.length === 1 ? nameless[0] : undefined;
  const searched = drafts
    .slice(0, MAX_SEARCHES)
    .filter(({ finding, tests }) => tests.length > 0 || !finding?.workerFault);

  const unshown: Draft[] = [];
  const groupsLast = [...missing.values()].sort(
    (a, b) => Number(a.isGroup ?? false) - Number(b.isGroup ?? false),
  );
  for (const [
    position,
    { name, line, finding = null, isGroup, toolchain },
  ] of groupsLast.entries()) {
    const shows = (draft: Draft) => toolchain.totals?.shows?.(draft, name);
    const owner = (position < MAX_SEARCHES ? searched.find(shows) : undefined) ?? onlyOne;
    if (!owner || finding?.kind === "unexpected-pass")
      unshown.push({ finding, line, tests: [name], targets: [] });
    else if (!isGroup || owner.tests.length === 0) owner.tests = [...owner.tests, name];
  }

  // A block that was cut short under one step may be whole under the next.
  const explained = new Set(
    drafts.filter((draft) => draft.finding?.role === "cause").flatMap(({ tests }) => tests),
  );
  const isRepeat = ({ finding, tests }: Draft) =>
    finding?.role !== "cause" && tests.length > 0 && tests.every((test) => explained.has(test));
  return drafts.filter((draft) => !isRepeat(draft)).concat(unshown);
}

/** Tests of several files may share a heading. Their reports come in the order of the list. */
function useFullNames(drafts: readonly Draft[], listed: readonly ListedTest[]): void {
  const byHeading = new Map<string, Set<string>>();
  for (const { heading, name } of listed)
    if (heading) byHeading.set(heading, (byHeading.get(heading) ?? new Set<string>()).add(name));
  for (const draft of drafts) {
    draft.tests = draft.tests.map((heading) => {
      const names = byHeading.get(heading);
      const [name = heading] = names ?? [];
      if (names && names.size > 1) names.delete(name);
      return name;
    });
  }
}

function mayBeOfTest({ finding, tests, targets, section }: Draft): boolean {
  if (tests.length + targets.length > 0 || finding?.kind === "infrastructure") return false;
  return section?.type === "test" || (finding !== null && RUNNING_KINDS.includes(finding.kind));
}

/** Whether a runner, or the heading of a step, counts more failed tests than have been named. */
export function hasUnnamedTests(steps: readonly StepFailures[]): boolean {
  return steps.some((read) => {
    const scope = isWrappingStep(read.step) ? steps : [read];
    const counts = [...(read.step.heading?.summary ?? "").matchAll(STEP_TOTAL)];
    const inHeading = counts.reduce((total, [, count]) => total + Number(count), 0);
    if (inHeading > 0 && inHeading > countLitTests(namesIn(scope))) return true;
    return read.totals.some((totals) => {
      const names = namesIn(scope, totals.toolchain);
      return totals.failed > (totals.toolchain.totals?.count?.(names, totals) ?? names.length);
    });
  });
}

export function isWrappingStep({ heading }: Step): boolean {
  return WRAPPING_STEP.test(heading?.name ?? "");
}

/** One runner's names must not make up for another's that are missing. */
function namesIn(steps: readonly StepFailures[], runner?: Toolchain): string[] {
  const isOwn = ({ toolchain }: ReadBy<object>) => runner === undefined || toolchain === runner;
  const names = steps.flatMap(({ drafts, findings, sections, totals }) => {
    const own = new Set<Section | undefined>(sections.filter(isOwn));
    const listed = totals.filter(isOwn).flatMap(({ listed }) => listed);
    const headings = new Set(listed.map(({ heading }) => heading));
    return [
      ...drafts.filter(({ section }) => own.has(section)).flatMap(({ tests }) => tests),
      ...findings.filter((finding) => runner && isOwn(finding)).flatMap(({ tests = [] }) => tests),
      ...listed.filter(({ isGroup }) => !isGroup).map(({ name }) => name),
    ].filter((name) => !headings.has(name));
  });
  return [...new Set(names)];
}
