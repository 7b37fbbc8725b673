import { z } from "zod";
import type { ChangedFile } from "../verdict/change.js";
import type { Client } from "./connection.js";
import { isRequestError, nullIfNotFound } from "./errors.js";
import { MOST_LISTED_FILES, readListedFiles } from "./listed-files.js";
import { commentSchema, threadSchema, type Comment, type ThreadDetails } from "./schemas.js";

const MOST_PATCH_TEXT = 2_000_000;

/** One pull request or issue on GitHub. */
export class RemoteThread {
  private readonly issue;
  private readonly pull;

  constructor(
    private readonly client: Client,
    private readonly repo: { owner: string; repo: string },
    number: number,
  ) {
    this.issue = { ...repo, issue_number: number };
    this.pull = { ...repo, pull_number: number };
  }

  async details(): Promise<ThreadDetails> {
    const route = "GET /repos/{owner}/{repo}/issues/{issue_number}";
    return threadSchema.parse((await this.client.request(route, this.issue)).data);
  }

  /** Null for an issue. */
  async pullDetails(): Promise<ThreadDetails | null> {
    const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
    const response = await this.client.request(route, this.pull).catch(nullIfNotFound);
    if (!response) return null;
    const details = threadSchema.parse(response.data);
    const mergeCommit =
      details.mergeCommit ?? (details.mergedAt === null ? null : await this.findMergeCommit());
    return { ...details, mergeCommit, thread: { ...details.thread, type: "pull" } };
  }

  /** Newer versions of the API leave out `merge_commit_sha`, but keep it in the `merged` event. */
  private async findMergeCommit(): Promise<string | null> {
    const route = "GET /repos/{owner}/{repo}/issues/{issue_number}/events";
    const events = await this.client
      .paginate(route, { ...this.issue, per_page: 100 })
      .catch(nullIfNotFound);
    return events?.find(({ event }) => event === "merged")?.commit_id ?? null;
  }

  /** Incomplete when GitHub cuts the list short. A file whose patch is withheld is still listed. */
  async files(expected: number | null): Promise<{ files: ChangedFile[]; filesComplete: boolean }> {
    const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/files";
    const listed = await this.client
      .paginate(route, { ...this.pull, per_page: 100 })
      // 422 is how GitHub gives up on a diff that is too large.
      .catch((error: unknown) =>
        isRequestError(error) && error.status === 422 ? null : nullIfNotFound(error),
      );
    if (!listed) return { files: [], filesComplete: false };

    const filesComplete =
      listed.length > 0 && listed.length < MOST_LISTED_FILES && listed.length >= (expected ?? 0);
    return { files: readListedFiles(listed, MOST_PATCH_TEXT), filesComplete };
  }

  async comments(): Promise<Comment[]> {
    const route = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments";
    return z
      .array(commentSchema)
      .parse(await this.client.paginate(route, { ...this.issue, per_page: 100 }));
  }

  async addComment(body: string): Promise<Comment> {
    const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
    return commentSchema.parse((await this.client.request(route, { ...this.issue, body })).data);
  }

  /** False if the comment is gone. */
  async editComment(comment_id: number, body: string): Promise<boolean> {
    const route = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";
    return (
      (await this.client
        .request(route, { ...this.repo, comment_id, body })
        .catch(nullIfNotFound)) !== null
    );
  }

  async deleteComment(comment_id: number): Promise<void> {
    const route = "DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}";
    await this.client.request(route, { ...this.repo, comment_id }).catch(nullIfNotFound);
  }

  async react(comment_id: number, content: "+1" | "confused"): Promise<void> {
    const route = "POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions";
    await this.client.request(route, { ...this.repo, comment_id, content }).catch(nullIfNotFound);
  }

  async addLabel(name: string): Promise<void> {
    const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/labels";
    await this.client.request(route, { ...this.issue, labels: [name] });
  }

  async removeLabel(name: string): Promise<void> {
    const route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}";
    await this.client.request(route, { ...this.issue, name }).catch(nullIfNotFound);
  }
}
