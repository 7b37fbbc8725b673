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
