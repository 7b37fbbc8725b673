import type { Kind } from "../failure.js";
import type { ListedTest } from "../outline/read-tally.js";
import { isMute } from "./best-finding.js";
import type { Draft } from "./draft.js";
import { resultFinding } from "./test-failures.js";

const RUNNING_KINDS: readonly Kind[] = ["crash", "sanitizer", "test-mismatch", "runtime-error"];
const SHARD = /\/\d+\/\d+$/;
const GTEST_CASE = /\/([^/]+)\/([^/]+)$/;
/** Past this, a name is not worth searching every failure for. */
const MAX_SEARCHES = 200;

export function isShard(test: string): boolean {
  return SHARD.test(test);
}

export function hasCause({ finding }: Draft): boolean {
  return finding !== null && !isMute(finding);
}

/** Gives each test that a summary lists to the failure that shows it, or else a failure of its own. */
export function accountForTests(drafts: Draft[], listed: readonly ListedTest[]): Draft[] {
  const named = new Set(drafts.flatMap(({ tests }) => tests));
  const missing = [
    ...new Map(
      listed.filter(({ name }) => !named.has(name)).map((test) => [test.name, test]),
    ).values(),
  ];
  // An excerpt that begins inside a test's output names the test only in its summary.
  const nameless = drafts.filter(mayBeOfTest);
  const isOnlyOne = missing.length === 1 && nameless.length === 1;

  const unshown = missing.flatMap(({ name, result, line }, position): Draft[] => {
    const searched = position < MAX_SEARCHES ? drafts.slice(0, MAX_SEARCHES) : [];
    const owner =
      searched.find((draft) => shows(draft, name)) ?? (isOnlyOne ? nameless[0] : undefined);
    if (!owner || result === "XPASS")
      return [{ finding: resultFinding(result, line), line, tests: [name], targets: [] }];
    owner.tests = [...owner.tests, name];
    return [];
  });

  // A block that was cut short under one step may be whole under the next.
  const explained = new Set(
    drafts.filter((draft) => draft.finding?.role === "cause").flatMap(({ tests }) => tests),
  );
  const isRepeat = ({ finding, tests }: Draft) =>
    finding?.role !== "cause" && tests.length > 0 && tests.every((test) => explained.has(test));
  return drafts.filter((draft) => !isRepeat(draft)).concat(unshown);
}

function shows({ finding, tests, section, filter: own }: Draft, name: string): boolean {
  if (tests.some((test) => isShard(test) && name.startsWith(test.replace(SHARD, "/")))) {
    const filter = GTEST_CASE.exec(name)?.slice(1).join(".") ?? name;
    if (own) return name.replaceAll("/", ".").endsWith(`.${own.replaceAll("/", ".")}`);
    const log = section?.log;
    const filters =
      log?.texts(log.start, log.start + 200).filter((text) => text.includes("--gtest_filter=")) ??
      [];
    return filters.length === 0 || filters.some((text) => text.endsWith(filter));
  }
  if (!finding || finding.workerFault) return false;
  const path = name.split(" :: ").at(-1) ?? name;
  const module = `/${path.replace(/^test\./, "").replaceAll(".", "/")}`;
  const files = [finding.location?.file, ...(finding.frames ?? []).map(({ file }) => file)];
  return (
    files.some((file) => {
      const normal = `/${file?.replaceAll("\\", "/") ?? ""}`;
      return (
        normal.endsWith(`/${path}`) ||
        normal.endsWith(`${module}.py`) ||
        normal.includes(`${module}/`)
      );
    }) || (finding.frames ?? []).some((frame) => frame.function === name)
  );
}

function mayBeOfTest({ finding, tests, targets, section }: Draft): boolean {
  if (tests.length + targets.length > 0 || finding?.kind === "infrastructure") return false;
  return section?.type === "test" || (finding !== null && RUNNING_KINDS.includes(finding.kind));
}
