// DejaGnu, which runs the tests of GCC, GDB and binutils.
import { oneLine } from "../finding.js";
import { totalsByLine, type Toolchain } from "../toolchain.js";

/** A result names the test's file, and then its options or the check that failed. */
const RESULT =
  /^\s*(FAIL|XPASS|UNRESOLVED): (([\w.+-]+\/[\w./+-]+\.[A-Za-z]\w*):? +(?!\(?[\d.]+ ?m?s\)?$)\S.*)/;

export const dejagnu: Toolchain = {
  totals: totalsByLine({
    cues: ["FAIL: ", "XPASS: ", "UNRESOLVED: ", "# of un"],
    failed: /^# of (?:unexpected (?:failures|successes)|unresolved testcases)\s+(\d+)$/,
    listed(text, at) {
      const [, result, name, testFile] = RESULT.exec(text) ?? [];
      if (!name) return null;
      const passed = { kind: "unexpected-pass", role: "cause", ...oneLine(at) } as const;
      return {
        name: name.replace(/\s+/g, " "),
        testFile,
        // Why a check failed is only in the runner's own log file.
        finding: result === "XPASS" ? { ...passed, message: "unexpected pass" } : null,
      };
    },
  }),
};
