// Few real breakages have only the names of tests for a log, so more of that kind are simulated.
import type { ChangedFile } from "../../src/verdict/change.js";
import { isDocs } from "../../src/verdict/documents.js";
import { isTestPath } from "../../src/verdict/match-path.js";
import type { Commit } from "../../src/verdict/timeline.js";
import type { Breakage } from "./cases.js";

const CLANG_TEST = /^test\/(?!.*\/Inputs\/)(.+\.(?:c|cpp|m|mm|cl|cu))$/;
const MOST_TESTS = 2;

/** Takes the tests out of each commit of clang that changed them with its code, and lets them fail. */
export function forgetTests(breakages: Breakage[]): Breakage[] {
  const byCulprit = new Map<string, Breakage>();
  for (const { repo, suspects } of breakages.filter((each) => each.repo.endsWith("/clang"))) {
    for (const commit of suspects) {
      const tests = ownTests(commit, suspects).slice(0, MOST_TESTS);
      const files = commit.files.filter((file) => !tests.includes(file));
      const hasCode = files.some(({ path }) => !isTestPath(path) && !isDocs(path));
      if (tests.length === 0 || !hasCode || /^revert/i.test(commit.message)) continue;
      const names = tests.map(({ path }) => path.replace(CLANG_TEST, "  Clang :: $1"));
      byCulprit.set(commit.sha, {
        ...{ repo, mend: commit.sha, culprit: commit.sha, control: [] },
        log: [`Failed Tests (${names.length}):`, ...names].join("\n"),
        suspects: suspects.map((each) => (each === commit ? { ...commit, files } : each)),
      });
    }
  }
  return [...byCulprit.values()];
}

/** Had another suspect edited the test too, it would be unclear whose edit was missing. */
function ownTests(commit: Commit, suspects: Commit[]): ChangedFile[] {
  const others = suspects.filter((each) => each !== commit).flatMap(({ files }) => files);
  return commit.files.filter(
    ({ path }) => CLANG_TEST.test(path) && !others.some((other) => other.path === path),
  );
}
