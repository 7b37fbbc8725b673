import { anyPattern } from "../text/any-pattern.js";
import { oneLine, type Parser } from "./parser.js";

const LEAK = /^\s*(test[\w.]+) leaked \[[-\d, ]+\] ([a-z ]+), sum=/;
/** regrtest's mark for a test that left something behind, which fails it on the buildbots. */
const ALTERED_ENVIRONMENT = anyPattern(
  /^\s*Warning -- ((?:(test_\w+) leaked|\S+ was modified by (test[\w.]+)).*)/,
  /^\s*Warning -- ((?:.*failed to clean ?up|reap_children\(\) reaped|Dangling [tp]).*)/,
  /^\s*Warning -- ((?:Unraisable exception|Uncaught thread).*)/,
);
const KILLED =
  /\] (test[\w.]+) (?:process )?(?:crashed|worker non-zero exit code) \((Exit code -\d+.*?)\)+/;

/** What CPython's test runner finds by itself. Its tracebacks are Python's. */
export const regrtest: Parser = {
  cues: [" leaked ", "Warning -- ", "(Exit code"],
  read(text, at) {
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    const [, leaking, resource = ""] = LEAK.exec(text) ?? [];
    if (leaking) return { ...mismatch, message: `leaked ${resource}`, tests: [leaking] };

    const [message, ...tests] = ALTERED_ENVIRONMENT.exec(text)?.slice(1).filter(Boolean) ?? [];
    if (message) return { ...mismatch, kind: "runtime-error", message, tests };

    const [, killed, status = ""] = KILLED.exec(text) ?? [];
    return killed
      ? { kind: "crash", role: "symptom", ...oneLine(at), message: status, tests: [killed] }
      : null;
  },
};
