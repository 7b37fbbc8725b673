import { readReport } from "../../src/decide/read-report.js";
import { rank } from "../../src/verdict/rank.js";

function ranked(log, ...changes) {
  const report = readReport(log);
  const commits = changes.map(([message, path, line]) => ({
    ...{ sha: message, message, filesComplete: true },
    files: [{ path, patch: `@@ -1,2 +1,2 @@\n context();\n${line}` }],
  }));
  return rank(commits, { failure: report.failures[0], report, components: {} });
}

test("a local variable's name links no other file, also when the error is wrapped", () => {
  const log = "app/cli.c:85:9: error: 'queue_depth' may be used\n  uninitialized in this function";
  const { suspects } = ranked(log, ["Add a limit", "lib/ring.c", "+uint32_t queue_depth = 0;"]);
  expect(suspects[0].signals).toEqual([]);
});

test("a dropped include that is named like the missing function outranks similar words", () => {
  const { suspects } = ranked(
    "lib/hash.c:79:13: error: implicit declaration of function 'net_probe_link_speed'",
    ["Describe the link speed", "tools/probe.c", "+int link, speed, probe;"],
    ["Trim a header", "include/lock.h", "-#include <net_probe.h>"],
  );
  expect(suspects.map(({ commit }) => commit.sha)[0]).toBe("Trim a header");
});
