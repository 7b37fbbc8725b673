import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface GitCommit {
  revision: string;
  message: string;
  files: { path: string; patch: string }[];
}

const SOURCE = fileURLToPath(new URL("../../services/buildbot/project", import.meta.url));
/** Enough `PASS` lines to push the first test's output out of a comment's excerpt. */
const FILLER_TESTS = 60;

/** A git repository of a small C library and its lit tests. */
export class SampleProject {
  constructor(readonly folder: string) {
    cpSync(SOURCE, folder, { recursive: true });
    for (let index = 0; index < FILLER_TESTS; index++) {
      this.write(`test/filler-${index}.test`, "RUN: :\n");
    }
    this.#git("init", "--initial-branch=main");
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  replace(path: string, from: string, to: string): void {
    this.write(path, readFileSync(join(this.folder, path), "utf8").replace(from, to));
  }

  commit(message: string): GitCommit {
    this.#git("add", "--all");
    this.#git("commit", "--message", message);
    const paths = this.#git("show", "--format=", "--name-only").split("\n");
    const files = paths.map((path) => {
      const diff = this.#git("show", "--format=", "--", path);
      return { path, patch: diff.slice(diff.indexOf("@@")) };
    });
    return { revision: this.#git("rev-parse", "HEAD"), message, files };
  }

  #git(...args: string[]): string {
    const identity = ["-c", "user.name=author", "-c", "user.email=author@example.invalid"];
    const env = { PATH: process.env.PATH };
    const options = { cwd: this.folder, env, encoding: "utf8" } as const;
    return execFileSync("git", [...identity, ...args], options).trim();
  }
}
