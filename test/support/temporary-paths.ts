import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "@jest/globals";

/** Gives a function that names a new path each time, all removed after the file's tests. */
export function useTemporaryPaths(): (name: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "buildbot-triage-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name) => join(mkdtempSync(join(folder, "case-")), name);
}
