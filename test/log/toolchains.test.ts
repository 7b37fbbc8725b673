import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { condenseLog } from "../../src/log/condense-log.js";
import { findFailures } from "../../src/log/find-failures.js";
import { outline } from "./fixtures.js";

const ROOT = new URL("../fixtures/toolchains/", import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const LOGS = readdirSync(ROOT, { recursive: true })
  .filter((path) => path.endsWith(".txt"))
  .map((path) => {
    const [tool, name] = path.split(/[/\\.]/);
    return { path, log: read(path), expected: parse(read(`${tool}/expected.yml`))[name] };
  });
const PASSING = "[1/2] Building CXX object lib/Path.cpp.o\n".repeat(1500);

describe.each(LOGS)("$path", ({ path, log, expected }) => {
  test("gives the expected failures, and leaves nothing unread", () => {
    const { failures, hasUnread } = findFailures(log);
    // Colour may change the layout, and so the numbers of the lines.
    const ignored = path.includes(".colour.") ? { line: expect.any(Number) } : {};
    expect(failures.map(outline)).toEqual(
      expected.map((failure) => (failure.line ? { ...failure, ...ignored } : failure)),
    );
    expect(hasUnread).toBe(false);
  });

  test("reads the same with timestamps and CRLF", () => {
    const stamped = log.replace(/^/gm, "2025-01-02T03:04:05.6789012Z ").replaceAll("\n", "\r\n");
    expect(findFailures(stamped).failures.map(outline)).toEqual(
      findFailures(log).failures.map(outline),
    );
  });

  test("keeps its failures when a long log is condensed", () => {
    const long = `${PASSING}${PASSING}${log}`;
    const unplaced = (text) =>
      findFailures(text).failures.map((failure) => ({ ...outline(failure), line: 0 }));
    expect(unplaced(condenseLog(long))).toEqual(unplaced(long));
  });
});
