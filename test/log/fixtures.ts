import { readdirSync, readFileSync } from "node:fs";

const ROOT = new URL("../fixtures/logs/", import.meta.url);
const read = (path: string) => readFileSync(new URL(path, ROOT), "utf8");

export const FIXTURES = readdirSync(ROOT, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => ({
    name,
    log: read(`${name}/log.txt`),
    expected: JSON.parse(read(`${name}/expected.json`)) as unknown[],
  }));

/** The fields of a failure that `expected.yml` lists. Those that are empty are left out. */
export function outline(failure) {
  const { kind, cause, message, location, tests, testFiles, symbols, reproduce, workerFault } =
    failure;
  const fields = {
    kind,
    line: cause?.line,
    message,
    location: location && `${location.file}:${location.line}`,
    tests,
    files: [...new Set(testFiles?.map(({ file }) => file))],
    symbols,
    reproduce,
    workerFault,
  };
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value && value.length !== 0),
  );
}
