import { MINUTE, SECOND } from "./agenda.js";
import type { Builder } from "./builders.js";
import { MIX } from "./mix.js";
import { printLogs } from "./print-logs.js";
import { itemAt, type Random } from "./random.js";
import { faultsOf, urlOf, type Build, type Comment, type Step, type World } from "./world.js";

export const REPORTER = "llvm-ci";
export const MAINTAINER = "maintainer";
const EXCERPT_LINES = 50;

/** What the reporter and the maintainers write on the pull requests that are judged. */
export function writeComments(random: Random, world: World): Comment[] {
  const latest = new Map<Builder, Build>();
  const reports = world.builds
    .filter((build) => {
      const previous = latest.get(build.worker.builder);
      if (build.result !== "retry") latest.set(build.worker.builder, build);
      return isReported(world, build, previous);
    })
    .filter(({ commit }) => commit.pull !== null && commit.at < world.judgedUntil)
    .map((build) => ({
      at: build.finishedAt + 2 * SECOND,
      commit: build.commit,
      author: REPORTER,
      write: () => writeReport(world, build),
      build,
    }))
    .sort((a, b) => a.at - b.at);

  const marks = reports.flatMap(({ at, commit, build }) => {
    const markedAt = Math.round(at + random.spread([10 * MINUTE, 120 * MINUTE]));
    const isOnlyReport = !reports.some(
      (other) => other.commit === commit && other.build !== build && other.at < markedAt,
    );
    const mark = isOnlyReport && chooseMark(random, build);
    return mark
      ? { at: markedAt, commit, author: MAINTAINER, write: () => `/triage ${mark}`, build: null }
      : [];
  });
  return [...reports, ...marks]
    .sort((a, b) => a.at - b.at)
    .map((comment, index) => ({ ...comment, id: index + 1 }));
}

function isReported({ options }: World, build: Build, previous: Build | undefined): boolean {
  if (build.result !== "failure" || !previous) return false;
  const lastResult = previous.finishedAt <= build.finishedAt ? previous.result : null;
  return options.reporter === "stock"
    ? lastResult !== "failure"
    : lastResult === "success" && build.changes.length === 1;
}

function writeReport(world: World, build: Build): string {
  const { worker, commit, steps } = build;
  const failed = steps.filter(({ result }) => result === "failure");
  const first = itemAt(failed, 0);
  const isLlvm = world.options.reporter === "llvm-ci";
  const excerptOf = (step: Step) => {
    const { lines } = itemAt(printLogs(world, build, step), 0);
    const failure = isLlvm ? lines.findIndex((line) => /FAIL:|FAILED/.test(line)) : -1;
    const start = Math.max(0, failure === -1 ? lines.length - EXCERPT_LINES : failure - 10);
    return [
      `Step ${steps.indexOf(step)} (${step.name}) failure: ${step.name} (failure)`,
      ...(isLlvm && start > 0 ? ["..."] : []),
      ...lines.slice(start, start + EXCERPT_LINES),
    ];
  };
  const log = ["```", ...(isLlvm ? failed : [first]).flatMap(excerptOf), "```"].join("\n");
  const summary = "Here is the relevant piece of the build log for the reference";
  return [
    `${isLlvm ? "LLVM " : ""}Buildbot has detected a new failure on builder \`${worker.builder.name}\` ` +
      `running on \`${worker.name}\` while building \`${commit.directories.join(",")}\` ` +
      `at step ${steps.indexOf(first)} "${first.name}".`,
    `Full details are available at: ${urlOf(build)}`,
    isLlvm ? `<details>\n<summary>${summary}</summary>\n\n${log}\n\n</details>` : log,
  ].join("\n\n");
}

function chooseMark(random: Random, build: Build): keyof typeof MIX.marks | null {
  const [fault, ...others] = faultsOf(build);
  if (!fault || others.length > 0) return null;
  const ofChange = fault.culprit === build.commit ? "caused" : "unrelated";
  const mark = ({ "old flake": "flaky", worker: "infra worker", change: ofChange } as const)[
    fault.origin
  ];
  return random.chance(MIX.marks[mark]) ? mark : null;
}
