import { readReport } from "../../src/decide/read-report.js";
import { FRAGMENT } from "../../src/history/fragment.js";
import { measureSuspects } from "../../src/verdict/rank.js";

/** A commit that makes one edit, as it is measured against a log. */
export function measured(log, path, line, components = {}) {
  const report = readReport(log);
  const files = [{ path, patch: `@@ -1,2 +1,2 @@\n context();\n${line}` }];
  const commit = { sha: "c1", message: "Tidy", files, filesComplete: true };
  const [failure = FRAGMENT] = report.failures;
  return measureSuspects([commit], { failure, report, components })[0];
}
