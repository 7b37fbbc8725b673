import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "author",
  GIT_AUTHOR_EMAIL: "author@example.org",
  GIT_COMMITTER_NAME: "author",
  GIT_COMMITTER_EMAIL: "author@example.org",
};

/** A real git repository in a new folder. */
export function createRepository(folder: string) {
  mkdirSync(folder, { recursive: true });
  const run = (args: string[], input?: string) =>
    execFileSync("git", args, { cwd: folder, env: ENV, input, stdio: "pipe" }).toString().trim();
  const git = (...args: string[]) => run(args);
  git("init", "--initial-branch=main");
  return {
    folder,
    git,
    /** A file whose text is null is deleted. Gives the commit's SHA. */
    commit(message: string, files: Record<string, string | null>): string {
      for (const [name, text] of Object.entries(files)) {
        const path = join(folder, name);
        mkdirSync(dirname(path), { recursive: true });
        if (text === null) rmSync(path);
        else writeFileSync(path, text);
      }
      git("add", "--all");
      git("commit", "--message", message);
      return git("rev-parse", "HEAD");
    },
    /** Many empty commits on a new branch, much faster than one by one. */
    fillBranch(branch: string, count: number): void {
      const commit = `commit refs/heads/${branch}\ncommitter a <a@example.org> 0 +0000\ndata 0\n`;
      run(["fast-import"], `${commit}from main\n${commit.repeat(count - 1)}`);
    },
  };
}
