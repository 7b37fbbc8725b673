import { readReport } from "../../src/decide/read-report.js";
import { measureSuspects, weighSuspects, WEIGHTS } from "../../src/verdict/rank.js";

function measured(log, path, line) {
  const report = readReport(log);
  const files = [{ path, patch: `@@ -1,2 +1,2 @@\n context();\n${line}` }];
  const commit = { sha: "c1", message: "Tidy", files, filesComplete: true };
  return measureSuspects([commit], { failure: report.failures[0], report, components: {} })[0];
}

test("a local variable's name links no other file, also when the error is wrapped", () => {
  const log = "app/cli.c:85:9: error: 'queue_depth' may be used\n  uninitialized in this function";
  expect(measured(log, "lib/ring.c", "+uint32_t queue_depth = 0;").signals).toEqual([]);
});

test("a dropped include counts as a removal if it is named like the missing function", () => {
  const log = "lib/hash.c:79:13: error: implicit declaration of function 'net_probe_link_speed'";
  const removalBy = (header) =>
    measured(log, "include/lock.h", `-#include <${header}>`).measures.removal;
  expect(removalBy("net_probe.h")).toBeGreaterThan(0);
  expect(removalBy("stdio.h")).toBe(0);
});

test("a second error about a local variable takes no signal from the first", () => {
  const log = [
    "lib/GVN.cpp:40:3: error: no matching function for call to 'computeLeaderTable'",
    "lib/GVN.cpp:41:7: error: unused variable 'tmp'",
  ].join("\n");
  const { signals } = measured(log, "include/Leaders.h", "+void computeLeaderTable(int Depth);");
  expect(signals).toMatchObject([{ rule: "edits-symbol" }]);
});

describe("the suspect that is clearly first", () => {
  const { measures: none } = measured("a.c:1:1: error: bad", "b.py", "+pass");
  const leaderOf = (...all) => {
    const suspects = [...all, {}, {}, {}, {}].map((measures, commit) => {
      return { commit, signals: [], hasOwnLink: true, measures: { ...none, ...measures } };
    });
    return weighSuspects(suspects, WEIGHTS).leader?.commit ?? null;
  };

  test("may be the only one that edits the failing line, with nothing else against it", () => {
    expect(leaderOf({ file: 1, nearness: 1 }, { file: 0.7 })).toBe(0);
  });

  test("is not one that only edits near that line", () => {
    expect(leaderOf({ file: 1, nearness: 0.8 }, { file: 0.7 })).toBe(null);
  });

  test("is nobody if another suspect is nearly as likely", () => {
    expect(leaderOf({ file: 1, nearness: 1 }, { name: 1, patchText: 0.3 })).toBe(null);
  });
});
