import { firstLines } from "../../failed-test.js";
import { locationOf, type Finding } from "../../finding.js";
import { anyPattern } from "../../text/patterns.js";
import { totalsByLine, type Parser, type Toolchain } from "../../toolchain.js";
import { failedWithException } from "./java.js";

const HEADING = /^(?:Gradle Test .*? > )*(([\w.$]+) > (.+?)) FAILED(?: \(.*\))?$/;
/** By default Gradle shows only an exception's class and place. */
const SHORT_FORM = /^\s+[\w.$]+ at (\w+\.\w+):(\d+)$/;

const testReport: Parser = {
  cues: [" FAILED"],
  read(text, start, log) {
    const [, name, className = "", method = ""] = HEADING.exec(text) ?? [];
    if (!name) return null;
    const filter = /^\w+(?:[([]|$)/.test(method)
      ? `${className}.${method.replace(/\W.*/, "")}`
      : className;
    const reproduce = ["./gradlew", "test", "--tests", filter];
    const end = log.skip(/^\s+\S|^$/, start + 1);
    const finding = failedWithException(log, start, end, { name, className, reproduce });
    const [file, line] = log.captures(SHORT_FORM, start + 1);
    if (!finding || !file) return finding;
    const isOwnFile = `.${className}`.endsWith(`.${file.replace(/\.\w+$/, "")}`);
    return { ...finding, location: locationOf(file, line), testFile: isOwnFile ? file : undefined };
  },
};

const WHERE = /^(?:Build file|Settings file|Script) '(.+)' line: (\d+)$/;
const SUMS_UP =
  /^(?:There were failing tests|Compilation (?:failed|error)|A failure occurred while executing|Process '.*' finished with non-zero)/;
const OF_SCRIPT =
  /^(?:A problem occurred (?:evaluating|configuring)|Could not (?:resolve|find|compile|determine)|Plugin \[|Task '.*' not found|Script compilation)/;
const NETWORK = /Could not (?:GET|HEAD) |Read timed out|Connection (?:reset|refused)/;
const MISSING =
  /Could not find [\w.-]+:([\w.-]+):|unknown property '(\w+)'|Could not find method (\w+)/;

/** Gradle's last word: a sentence, and under it each reason for the one before. */
const wentWrong: Parser = {
  cues: ["* What went wrong"],
  read(_, start, log) {
    const end = log.find(/^$|^\* Try/, start + 1, 60) ?? Math.min(log.end, start + 4);
    const reasons = log.texts(start + 1, end).map((text) => text.replace(/^[\s>]+/, ""));
    if (reasons.length === 0) return null;
    const first =
      start + (reasons.length > 1 && reasons[0]?.startsWith("Execution failed") ? 2 : 1);
    const lines = firstLines(log, first, end, /^\s+Searched in|^\s+Required by/);
    const message = lines.map((at) => reasons[at - start - 1]).join(" ");
    const found = { lines, start, end, message, tool: "gradle" };
    if (SUMS_UP.test(message)) return { ...found, kind: "unknown", role: "echo" };

    const [file, line] = log.captures(WHERE, log.findAbove(WHERE, start, 3));
    const name = MISSING.exec(reasons.join("\n"))?.slice(1).find(Boolean);
    const kind = kindOf(reasons);
    const role = kind === "unknown" ? "hint" : "cause";
    return { ...found, kind, role, location: locationOf(file, line), symbols: name ? [name] : [] };
  },
};

function kindOf(reasons: readonly string[]): Finding["kind"] {
  if (reasons.some((reason) => NETWORK.test(reason))) return "infrastructure";
  return reasons.some((reason) => OF_SCRIPT.test(reason)) ? "configure-error" : "unknown";
}

export const gradle: Toolchain = {
  parsers: [testReport, wentWrong],
  totals: totalsByLine({
    cues: [" completed, ", " FAILED"],
    failed: /^\d+ tests? completed, (\d+) failed/,
    listed: (text) => HEADING.exec(text)?.[1],
  }),
  echoes: anyPattern(
    /^(?:Task )?(?::\S+)? FAILED$|^FAILURE: Build (?:failed|completed)|^BUILD FAILED/,
  ),
};
