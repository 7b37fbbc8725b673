// javac, the JVM's stack traces and JUnit's own runner. Maven and Gradle build on these.
import { failedTest, firstLines, reportEnd } from "../../failed-test.js";
import type { Frame } from "../../failure.js";
import { causeLines, locationOf, type Finding } from "../../finding.js";
import type { Log } from "../../text/log.js";
import { totalsByLine, type Parser, type Toolchain } from "../../toolchain.js";

const SOURCE = /(?<file>(?:[A-Za-z]:)?[^\s:]+\.(?:java|kts?|scala))/.source;
const DIAGNOSTICS = [
  String.raw`${SOURCE}:(?<line>\d+): error: (?<message>.+)`,
  // Maven's form, and sbt's
  String.raw`^\[(?:ERROR|error)\] ${SOURCE}:\[?(?<line>\d+)(?:[,:]\d+)?[\]:] (?:error: )?(?<message>.+)`,
  // Kotlin's
  String.raw`^(?:e:|\[ERROR\]) (?:file://)?${SOURCE}(?::|: \()(?<line>\d+)(?::\d+|, \d+\):?) (?<message>.+)`,
].map((source) => new RegExp(source));
const SYMBOL = /^(?:\[ERROR\])?\s*symbol ?: +\w+ ([\w.]+)/;
const MISSING_NAME = /^package ([\w.]+) does not exist|^Unresolved reference:? '?(\w+)/;

const compiler: Parser = {
  cues: [".java:", ".kt:", ".kts:", ".scala:"],
  read(text, at, log) {
    const { file, line, message } =
      DIAGNOSTICS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
    if (!message) return null;
    const symbolLine = message.includes("find symbol") ? log.find(SYMBOL, at + 1, 3) : undefined;
    const [symbol] = log.captures(SYMBOL, symbolLine);
    const name = symbol ?? MISSING_NAME.exec(message)?.slice(1).find(Boolean);
    return {
      kind: "compile-error",
      role: "cause",
      lines: causeLines(at, symbolLine),
      end: at + 1,
      contextEnd: log.slice(at, at + 10).skip(/^(?:\[ERROR\])? {2}/, at + 1),
      message: symbol ? `${message} ${symbol}` : message,
      // An old Gradle does not end the line that names its task.
      location: locationOf(file?.replace(/^compile\w*(?=\/)/, ""), line),
      symbols: name ? [name] : [],
      tool: file?.endsWith(".java") ? "javac" : undefined,
    };
  },
};

export const JAVA_FRAME =
  /^\s*(?:at \S+\(.*\)|[\w.$/]+\([\w. ]+(?::\d+)?\)$|\.\.\. \d+ (?:more|common))/;
const PLACED_FRAME = /^(?:\s*at | {7})(?:\S*\/)?((?:[a-z_]\w*\.)*)([^\s(]+)\((\w+\.\w+):(\d+)\)/;
const LIBRARY =
  /^(?:javax?|jdk|sun|kotlinx?|scala|junit|org\.(?:junit|opentest4j|hamcrest|assertj|mockito|testng|gradle|apache\.maven\.surefire)|com\.google\.common\.truth|worker\.org)\./;
const CAUSED_BY = /^\s*Caused by:/;

/** A frame names only its file, and the directories follow from its package. */
function ownFrames(log: Log, start: number, end: number): Frame[] {
  return log.texts(start, end).flatMap((text) => {
    const [, namespace = "", name = "", file, line] = PLACED_FRAME.exec(text) ?? [];
    if (!file || LIBRARY.test(namespace)) return [];
    return [
      {
        function: namespace + name,
        file: namespace.replaceAll(".", "/") + file,
        line: Number(line),
      },
    ];
  });
}

/** The end of the file's path for a class such as `shop.PriceTest$Abroad`, if it is in Java. */
export function fileOfClass(className: string, frames: readonly Frame[] = []): string | undefined {
  const path = className.replace(/\$.*/, "").replaceAll(".", "/");
  return frames.find(({ file }) => `/${file ?? ""}`.includes(`/${path}.`))?.file ?? undefined;
}

export interface JavaTest {
  name: string;
  className: string;
  reproduce?: string[];
}

/** A test whose exception begins on the line after `start`. */
export function failedWithException(
  log: Log,
  start: number,
  end: number,
  test: JavaTest,
): Finding | null {
  const first = log.find(/\S/, start + 1, end - start - 1);
  if (first === undefined) return null;
  const frames = ownFrames(log, first, log.find(CAUSED_BY, first, end - first) ?? end);
  const cause = firstLines(log, first, end, JAVA_FRAME);
  const root = log.findAbove(CAUSED_BY, end, end - first);
  return failedTest(log, {
    tests: [test.name],
    start,
    end,
    cause: root === undefined ? cause : causeLines(first, root, ...cause),
    frames,
    testFile: fileOfClass(test.className, frames),
    reproduce: test.reproduce,
  });
}

const JUNIT_HEADING = /^\d+\) (\w+(?:\[.*\])?)\(([\w.$]+)\)$/;
/** JUnit 5's console launcher prints this above each exception. */
const METHOD_SOURCE = /^ {4}MethodSource \[className = '([\w.$]+)', methodName = '(\w+)'/;
const UNCAUGHT = /^\s*Exception in thread ".*?" (.+)/;

const exception: Parser = {
  cues: [") test", "Test)", "Tests)", "Exception in thread", "MethodSource ["],
  read(text, start, log) {
    const [, method, className] = JUNIT_HEADING.exec(text) ?? [];
    if (method && className) {
      const end = reportEnd(log, start + 2, /^\d+\) |^FAILURES!!!|^```/);
      const reproduce = ["java", "org.junit.runner.JUnitCore", className];
      return failedWithException(log, start, end, {
        name: `${className}.${method}`,
        className,
        reproduce,
      });
    }
    const [, owner, name] = METHOD_SOURCE.exec(text) ?? [];
    if (owner && name) {
      const end = log.skip(/^ {4}/, start);
      return failedWithException(log, start, end, { name: `${owner}.${name}`, className: owner });
    }
    const message = UNCAUGHT.exec(text)?.[1];
    if (!message) return null;
    const end = log.skip(/^\s+\S|^Caused by: /, start + 1);
    const frames = ownFrames(log, start, end);
    const finding = failedTest(log, { tests: [], start, end, cause: [start], message, frames });
    // Only the main thread's end is the program's.
    return { ...finding, role: text.includes('"main"') ? "cause" : "hint" };
  },
};

export const java: Toolchain = {
  parsers: [compiler, exception],
  totals: totalsByLine({ cues: ["Tests run: "], failed: /^Tests run: \d+, {2}Failures: (\d+)$/ }),
  echoes: /^(?:There w(?:as|ere) \d+ failures?:|FAILURES!!!|\d+ errors?)$/,
};
