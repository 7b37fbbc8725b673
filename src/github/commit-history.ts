import { z } from "zod";
import type { GitCommit, GitHistory } from "../git/history.js";
import { pullRequestOf } from "../history/claims.js";
import type { Client } from "./connection.js";
import { isRequestError, Refused } from "./errors.js";
import { MOST_LISTED_FILES, readListedFiles } from "./listed-files.js";
import { storableText } from "./schemas.js";

const COMMITS_PER_PAGE = 100;
const MOST_COMMITS = 500;
const FILES_PER_PAGE = 300;
const MOST_PATCH_TEXT = 500_000;

const commitSchema = z
  .object({
    sha: z.string(),
    html_url: z.string(),
    parents: z.array(z.object({ sha: z.string() })),
    /** Null or empty when no account has the author's address. */
    author: z.object({ login: z.string().optional() }).nullish(),
    commit: z.object({
      message: storableText,
      author: z.object({ name: storableText.optional() }).nullish(),
      committer: z.object({ date: z.string().optional() }).nullish(),
    }),
  })
  .transform(({ sha, html_url, parents, author, commit }): GitCommit => ({
    sha,
    parent: parents[0]?.sha ?? null,
    committedAt: Date.parse(commit.committer?.date ?? "") || null,
    message: commit.message,
    author: author?.login ?? commit.author?.name ?? null,
    number: pullRequestOf(commit.message),
    url: html_url,
    files: [],
    filesComplete: false,
  }));

/** A repository's git history, as GitHub's REST API tells it. */
export class GitHubHistory implements GitHistory {
  readonly #repo: { owner: string; repo: string };

  constructor(
    private readonly client: Client,
    repository: string,
  ) {
    const [owner = "", repo = ""] = repository.split("/");
    this.#repo = { owner, repo };
  }

  async listCommits(base: string, head: string): Promise<GitCommit[] | null> {
    const range = { ...this.#repo, basehead: `${base}...${head}`, per_page: COMMITS_PER_PAGE };
    const commits: GitCommit[] = [];
    for (let page = 1; ; page++) {
      const response = await this.client
        .request("GET /repos/{owner}/{repo}/compare/{basehead}", { ...range, page })
        .catch(nullIfUnavailable);
      if (!response) return null;
      const { status, total_commits: total, base_commit, commits: listed } = response.data;
      if (status === "behind" || status === "diverged" || total > MOST_COMMITS) return null;
      commits.push(...z.array(commitSchema).parse(listed));
      if (commits.length >= total || listed.length === 0) {
        return followFirstParents(commitSchema.parse(base_commit), head, commits);
      }
    }
  }

  async readCommit(revision: string): Promise<GitCommit | null> {
    const readPage = (page: number) =>
      this.client
        .request("GET /repos/{owner}/{repo}/commits/{ref}", { ...this.#repo, ref: revision, page })
        .catch(nullIfUnavailable);
    const first = await readPage(1);
    if (!first) return null;
    const commit = commitSchema.parse(first.data);

    const listed = [...(first.data.files ?? [])];
    let isWhole = first.data.files !== undefined;
    for (let page = 2; isWhole && listed.length === (page - 1) * FILES_PER_PAGE; page++) {
      const next = listed.length < MOST_LISTED_FILES ? await readPage(page) : null;
      isWhole = next !== null;
      listed.push(...(next?.data.files ?? []));
    }
    const diff = { files: readListedFiles(listed, MOST_PATCH_TEXT), filesComplete: isWhole };
    return { ...commit, ...diff, number: await this.#findPullRequest(commit) };
  }

  /** A title is only a guess: a rebased commit names no pull request, and a cherry-pick the wrong one. */
  async #findPullRequest({ sha, number }: GitCommit): Promise<number | null> {
    const response = await this.client
      .request("GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls", {
        ...this.#repo,
        commit_sha: sha,
      })
      .catch(nullIfUnavailable);
    if (!response) return number;
    const merged = response.data.filter((pull) => pull.merged_at).map((pull) => pull.number);
    return merged.find((each) => each === number) ?? merged[0] ?? null;
  }
}

/** A comparison also lists the commits of merged branches, which were never the branch's head. */
function followFirstParents(base: GitCommit, head: string, commits: GitCommit[]) {
  const bySha = new Map([base, ...commits].map((commit) => [commit.sha, commit]));
  const line: GitCommit[] = [];
  let commit = [...bySha.values()].find(({ sha }) => sha.startsWith(head));
  for (; commit; commit = bySha.get(commit.parent ?? "")) line.push(commit);
  return line.at(-1) === base ? line.reverse() : null;
}

/** GitHub answers 422 for an unknown commit or a diff that is too large, and 409 when it has none. */
function nullIfUnavailable(error: unknown): null {
  if (error instanceof Refused && error.reason !== "revoked") return null;
  if (isRequestError(error) && (error.status === 422 || error.status === 409)) return null;
  throw error;
}
