import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { pullRequestOf } from "../history/claims.js";
import { filesOfDiff, type Diff } from "../verdict/change.js";
import type { GitCommit, GitHistory } from "./history.js";

export const MOST_COMMITS = 1000;
/** Past this many bytes of one commit's patch, its other files count by their paths. */
const LARGEST_PATCH = 4 * 1024 * 1024;
/** Likewise for the commits of one range. */
const LARGEST_RANGE = 128 * 1024 * 1024;
const LARGEST_LISTING = 64 * 1024 * 1024;
const MOST_FILES = 10_000;

const COMMIT_FORMAT = "--format=%x00%H%x00%P%x00%ct%x00%aN%x00%B%x00";
const COMMIT = /\0([\da-f]+)\0([\da-f]*)[\da-f ]*\0(\d*)\0([^\0]*)\0([^\0]*)\0/g;
const GITHUB_REMOTE = /[/@]github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** The commits of `GOOD..BAD`, oldest first and with their files. */
export interface LocalRange {
  commits: GitCommit[];
  /** False when the commits do not lead back to GOOD, so that the two differ in more than these. */
  isWhole: boolean;
  /** The commits of which some patches were too long to read, or are not in the clone. */
  lackingPatches: string[];
}

/**
 * A repository's git history, from a checkout or a bare clone. It runs only git's plumbing, which
 * a user's settings for colours, prefixes and diff tools do not affect.
 */
export class LocalHistory implements GitHistory {
  private constructor(
    private readonly folder: string,
    private readonly gitDir: string,
    /** `owner/name`, if it was given or the `origin` remote is on GitHub. Commits link there. */
    readonly repository: string | null,
  ) {}

  /** Rejects, with a message for the user, if the folder is no checkout. */
  static async open(folder: string, repository?: string): Promise<LocalHistory> {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`${folder} is not a git checkout: there is no such folder`);
    const found = await git(folder, ["rev-parse", "--absolute-git-dir"]);
    if (!found.isDone) throw new Error(`${folder} is not a git checkout: ${found.complaint}`);
    const origin = await git(folder, ["config", "remote.origin.url"]);
    const name = repository ?? GITHUB_REMOTE.exec(origin.output.trim())?.[1] ?? null;
    return new LocalHistory(folder, found.output.replace(/\n$/, ""), name);
  }

  async listCommits(base: string, head: string): Promise<GitCommit[] | null> {
    const [first, last] = await Promise.all([this.#resolve(base), this.#resolve(head)]);
    if (first === null || last === null) return null;
    const commits = await this.#list(MOST_COMMITS, last, `^${first}`);
    if (commits.length > 0 ? commits[0]?.parent !== first : first !== last) return null;
    return [...(await this.#list(1, first)), ...commits];
  }

  async readCommit(revision: string): Promise<GitCommit | null> {
    const sha = await this.#resolve(revision);
    const [commit] = sha === null ? [] : await this.#list(1, sha);
    return commit ? { ...commit, ...(await this.#readDiff(commit, LARGEST_PATCH)).diff } : null;
  }

  /** Rejects, with a message for the user, if a revision is unknown or the range is empty or long. */
  async readRange(good: string, bad: string): Promise<LocalRange> {
    const [first, last] = [await this.#require(good), await this.#require(bad)];
    const listed = await this.#list(MOST_COMMITS + 1, last, `^${first}`);
    if (listed.length === 0)
      throw new Error(`${good}..${bad} holds no commits. Give the good revision first`);
    if (listed.length > MOST_COMMITS)
      throw new Error(
        `${good}..${bad} is over the limit of ${MOST_COMMITS} commits. Give a later good revision`,
      );
    const room = Math.min(LARGEST_PATCH, Math.floor(LARGEST_RANGE / listed.length));
    const lackingPatches: string[] = [];
    const commits = await pLimit(4).map(listed, async (commit) => {
      const { diff, lacksPatches } = await this.#readDiff(commit, room);
      if (lacksPatches) lackingPatches.push(commit.sha);
      return { ...commit, ...diff };
    });
    // GOOD may be on a branch that was merged, and is then an ancestor but no first parent.
    const isAncestor = await this.#git(["merge-base", "--is-ancestor", first, last]);
    return { commits, isWhole: isAncestor.isDone, lackingPatches };
  }

  async #resolve(revision: string): Promise<string | null> {
    // Git takes no NUL in an argument, and reads `^main` as "not main".
    if (/^\^|\0/.test(revision)) return null;
    const verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
    const { isDone, output } = await this.#git([...verify, `${revision}^{commit}`]);
    return isDone ? output.trim() : null;
  }

  async #require(revision: string): Promise<string> {
    const sha = await this.#resolve(revision);
    if (sha !== null) return sha;
    const isShallow = await this.isShallow();
    const advice = isShallow ? ". The clone is shallow: try `git fetch --unshallow`" : "";
    throw new Error(`${this.folder} has no commit named ${revision}${advice}`);
  }

  async isShallow(): Promise<boolean> {
    return (await this.#git(["rev-parse", "--is-shallow-repository"])).output.trim() === "true";
  }

  /** The newest commits along first parents, oldest first and without their files. */
  async #list(most: number, ...revisions: string[]): Promise<GitCommit[]> {
    const options = ["--first-parent", `--max-count=${most}`, "--encoding=UTF-8", COMMIT_FORMAT];
    const { isDone, output, complaint } = await this.#git(["rev-list", ...options, ...revisions]);
    if (!isDone) throw new Error(`Cannot read the history of ${this.folder}: ${complaint}`);
    return [...output.matchAll(COMMIT)]
      .map(([, sha = "", parent = "", time, author = "", message = ""]) => ({
        sha,
        parent: parent || null,
        committedAt: Number(time) * 1000 || null,
        message: message.trimEnd(),
        author: author || null,
        number: pullRequestOf(message),
        url: this.repository && `https://github.com/${this.repository}/commit/${sha}`,
        files: [],
        filesComplete: false,
      }))
      .reverse();
  }

  async #readDiff(
    { sha, parent }: GitCommit,
    room: number,
  ): Promise<{ diff: Diff; lacksPatches?: true }> {
    // The oldest commit of a shallow clone seems to add every file.
    if (parent === null && (await this.isShallow()))
      return { diff: { files: [], filesComplete: false } };
    // `.gitmodules` may tell git to hide a submodule's changes.
    const options = ["-r", "--no-commit-id", "--ignore-submodules=none"];
    const compare = ["diff-tree", ...options, parent ?? "--root", sha];
    const patch = await this.#git([...compare, "--patch", "--find-renames"], room);
    const patched = filesOfDiff(patch.output);
    if (patch.isDone) return { diff: { files: patched, filesComplete: true } };

    // The patch is too long, or the clone lacks a file's contents. The last one read is cut short.
    const whole = new Map(patched.slice(0, -1).map((file) => [file.path, file]));
    const names = await this.#git([...compare, "--name-only", "-z"]);
    const paths = names.output.split("\0").slice(0, -1);
    const files = paths.slice(0, MOST_FILES).map((path) => whole.get(path) ?? { path });
    const filesComplete = names.isDone && paths.length <= MOST_FILES;
    return { diff: { files, filesComplete }, lacksPatches: true };
  }

  #git(args: string[], mostBytes?: number): Promise<GitOutput> {
    // In a subfolder of the checkout, git would show only the changes to that folder.
    return git(this.gitDir, ["--git-dir=.", ...args], mostBytes);
  }
}

interface GitOutput {
  /** False if git failed, or printed more than it was allowed to. */
  isDone: boolean;
  output: string;
  complaint: string;
}

async function git(cwd: string, args: string[], maxBuffer = LARGEST_LISTING): Promise<GitOutput> {
  // Inside a hook, these name another repository than the one that was asked for.
  const { GIT_DIR, GIT_WORK_TREE, ...env } = process.env;
  try {
    const { stdout } = await promisify(execFile)("git", args, { cwd, env, maxBuffer });
    return { isDone: true, output: stdout, complaint: "" };
  } catch (error) {
    const { code, stdout = "", stderr = "" } = error as Record<string, string | undefined>;
    if (code === "ENOENT") throw new Error("git is not installed", { cause: error });
    const complaint = stderr.replace(/^fatal: /, "").split("\n", 1)[0] ?? "";
    return { isDone: false, output: stdout, complaint };
  }
}
