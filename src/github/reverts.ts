import { z } from "zod";
import { claimsIn, isAbout } from "../history/claims.js";
import type { Client } from "./connection.js";
import { nullIfNotFound, RateLimited, Refused } from "./errors.js";
import { threadSchema, type ThreadDetails } from "./schemas.js";

const PAGE_SIZE = 100;
const MOST_PAGES = 10;
const MOST_FILES_CHECKED = 20;

const REVERT = `mutation ($input: RevertPullRequestInput!) {
  revertPullRequest(input: $input) { revertPullRequest { number url } }
}`;

const openPull = z.object({ number: z.number(), url: z.string() });
const answer = z.object({ revertPullRequest: z.object({ revertPullRequest: openPull }) });
const rejection = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).min(1),
});

export type OpenPull = z.infer<typeof openPull>;

export type DraftResult =
  ({ type: "drafted" } & OpenPull) | { type: "rejected"; problem: string } | { type: "unknown" };

export interface MergedPull {
  number: number;
  mergeCommit: string | null;
  mergedAt: number;
}

const NO_PERMISSION = "The App lacks the permission to write the repository's contents.";

/** The calls that reverting a pull request takes. */
export class Reverts {
  private readonly repo: { owner: string; repo: string };

  constructor(
    private readonly client: Client,
    private readonly name: string,
  ) {
    const [owner = "", repo = ""] = name.split("/");
    this.repo = { owner, repo };
  }

  /** The oldest open pull request that says it reverts this one. */
  async findOpen({ number, mergeCommit, mergedAt }: MergedPull): Promise<OpenPull | null> {
    const found = (await this.listOpen(mergedAt)).findLast(({ thread, body }) =>
      claimsIn(`${thread.title}\n${body}`, this.name, thread.number).some(
        (claim) => claim.kind === "reverted" && isAbout(claim, number, mergeCommit),
      ),
    );
    return found ? { number: found.thread.number, url: found.thread.url } : null;
  }

  /** The open pull requests, newest first, in whole pages that reach back to `since`. */
  async listOpen(since: number): Promise<ThreadDetails[]> {
    const all: ThreadDetails[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const { data } = await this.client.request("GET /repos/{owner}/{repo}/pulls", {
        ...this.repo,
        ...({ state: "open", sort: "created", direction: "desc" } as const),
        per_page: PAGE_SIZE,
        page,
      });
      const pulls = z.array(threadSchema).parse(data);
      all.push(...pulls);
      if (pulls.length < PAGE_SIZE || pulls.some(({ at }) => at < since)) break;
    }
    return all;
  }

  /** The commits that touched any of these files after the merge, other than those in `own`. */
  async countLaterCommits(paths: string[], mergedAt: number, own: string[]): Promise<number> {
    const later = new Set<string>();
    for (const path of paths.slice(0, MOST_FILES_CHECKED)) {
      const since = new Date(mergedAt).toISOString();
      const response = await this.client
        .request("GET /repos/{owner}/{repo}/commits", { ...this.repo, path, since })
        .catch(nullIfNotFound);
      // The list is newest first, and times are too coarse to say where the merge stands in it.
      const shas = response?.data.map(({ sha }) => sha) ?? [];
      const end = shas.findIndex((sha) => own.includes(sha));
      for (const sha of end < 0 ? shas : shas.slice(0, end)) later.add(sha);
    }
    return later.size;
  }

  async nodeIdOf(pull_number: number): Promise<string> {
    const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
    return (await this.client.request(route, { ...this.repo, pull_number })).data.node_id;
  }

  /** A second call would open a second pull request, so this makes one and never throws. */
  async draft(pullRequestId: string, text: { title: string; body: string }): Promise<DraftResult> {
    try {
      const input = { pullRequestId, ...text, draft: true };
      const { revertPullRequest } = answer.parse(await this.client.graphql(REVERT, { input }));
      return { type: "drafted", ...revertPullRequest.revertPullRequest };
    } catch (error) {
      if (error instanceof Refused) return { type: "rejected", problem: NO_PERMISSION };
      if (error instanceof RateLimited) return { type: "rejected", problem: `${error.message}.` };
      const [first] = rejection.safeParse(error).data?.errors ?? [];
      // GitHub reports its own timeouts as errors too, and the draft may exist by then.
      if (!first || /went wrong|time(?:d )?out/i.test(first.message)) return { type: "unknown" };
      if (first.type === "FORBIDDEN") return { type: "rejected", problem: NO_PERMISSION };
      const said = first.message.replaceAll("`", "'");
      const problem = `GitHub could not revert it, as happens on a conflict, and said \`${said}\`.`;
      return { type: "rejected", problem };
    }
  }
}
