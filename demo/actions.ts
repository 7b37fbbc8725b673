import { readFileSync } from "node:fs";
import type { GitHub, Thread } from "../test/support/github/index.js";
import type { App } from "../test/support/start-app.js";

const PATCH = `@@ -40,2 +40,3 @@
 std::string MangledName::Demangle() const {
+  llvm::nonMicrosoftDemangle(m_name, result, true, true);
   return result;`;

/**
 * GitHub Actions checks a pull request from a fork. One job fails as it does on main, and another
 * fails because of the change.
 */
export async function playActions(app: App, github: GitHub): Promise<Thread> {
  const repo = github.addRepo("example/llvm-project", { config: "actions: true" });
  const tests = { name: "test (riscv)", output: outputOf("assertion.log") };
  const build = { name: "build (shared)", failedStep: "Build" };

  github.silently(() => repo.startRun().finish([tests, build]));
  const pull = repo.addPull({
    number: 201,
    title: "[lldb] Demangle Rust and D names (not merged yet, checked by GitHub Actions)",
    fork: "contributor",
    merged: false,
    files: [{ path: "lldb/source/Utility/MangledName.cpp", patch: PATCH }],
  });
  const failing = { ...build, output: outputOf("undefined-symbol.log") };
  await repo.startRun({ pull }).finish([tests, failing]);
  await app.idle();
  return pull;
}

/** An example log without the first lines, which are Buildbot's. */
function outputOf(name: string): string {
  const log = readFileSync(new URL(`examples/${name}`, import.meta.url), "utf8");
  return log.split("\n").slice(2).join("\n");
}
