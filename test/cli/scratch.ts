import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCli } from "../support/start-app.js";

/** An empty folder for each test, in which the command line runs. */
export function useScratch() {
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "buildbot-triage-"));
  });
  afterEach(() => rmSync(folder, { recursive: true }));
  return {
    pathOf: (name) => join(folder, name),
    write: (name, content) => writeFileSync(join(folder, name), content),
    run: (line, options) => runCli(line.split(" "), { cwd: folder, ...options }),
  };
}

export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const toLines = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join("");
