import { z } from "zod";
import { CONFIG_PATH } from "../config/config.js";
import type { Connection } from "./connection.js";
import { nullIfNotFound } from "./errors.js";
import { RemoteActions } from "./remote-actions.js";
import { RemoteThread } from "./remote-thread.js";
import {
  commentSchema,
  repositorySchema,
  storableText,
  threadSchema,
  type PushedCommit,
} from "./schemas.js";

export const PAGE_SIZE = 100;

/** A place in a list that is walked by time, as deep page numbers are refused. */
export interface Cursor {
  at: number;
  page: number;
}

const contentSchema = z.object({ content: z.string(), size: z.number().default(0) });

/** One repository on GitHub, as a token or an installation sees it. */
export class RemoteRepository {
  private readonly repo: { owner: string; repo: string };

  constructor(
    readonly connection: Connection,
    readonly name: string,
  ) {
    const [owner = "", repo = ""] = name.split("/");
    this.repo = { owner, repo };
  }

  thread(number: number): RemoteThread {
    return new RemoteThread(this.connection.client, this.repo, number);
  }

  actions(): RemoteActions {
    return new RemoteActions(this.connection.client, this.name);
  }

  async identity() {
    const { data } = await this.connection.client.request("GET /repos/{owner}/{repo}", this.repo);
    return repositorySchema.parse(data);
  }

  /** Ask as the App itself. Null if it is not installed here. */
  async installation(): Promise<number | null> {
    const response = await this.connection.client
      .request("GET /repos/{owner}/{repo}/installation", this.repo)
      .catch(nullIfNotFound);
    return response?.data.id ?? null;
  }

  async commentOnCommit(commit_sha: string, body: string): Promise<void> {
    const route = "POST /repos/{owner}/{repo}/commits/{commit_sha}/comments";
    await this.connection.client.request(route, { ...this.repo, commit_sha, body });
  }

  /** From the default branch. GitHub gives no text for a file over a megabyte, only its size. */
  async configFile(): Promise<{ text: string; size: number } | null> {
    const response = await this.connection.client
      .request("GET /repos/{owner}/{repo}/contents/{path}", { ...this.repo, path: CONFIG_PATH })
      .catch(nullIfNotFound);
    const file = contentSchema.safeParse(response?.data).data;
    if (!file) return null;
    return {
      text: storableText.parse(Buffer.from(file.content, "base64").toString()),
      size: file.size,
    };
  }

  async roleOf(username: string): Promise<{ role: string; permission: string }> {
    const response = await this.connection.client
      .request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", {
        ...this.repo,
        username,
      })
      .catch(nullIfNotFound);
    return {
      role: response?.data.role_name ?? "none",
      permission: response?.data.permission ?? "none",
    };
  }

  /** Issues and pull requests, in the order in which they last changed. */
  async threadsFrom(cursor: Cursor) {
    const { data } = await this.connection.client.request("GET /repos/{owner}/{repo}/issues", {
      ...this.changedSince(cursor),
      state: "all",
    });
    return z.array(threadSchema).parse(data);
  }

  async commentsFrom(cursor: Cursor) {
    const route = "GET /repos/{owner}/{repo}/issues/comments";
    const { data } = await this.connection.client.request(route, this.changedSince(cursor));
    return data.map((comment) => ({
      ...commentSchema.parse(comment),
      number: Number(comment.issue_url.split("/").at(-1)),
      isOnPull: !comment.html_url.includes("/issues/"),
    }));
  }

  /** Newest first, back to `since`. */
  async commitsFrom({ at, page }: Cursor, since: number): Promise<PushedCommit[]> {
    const range = { since: isoTime(since), until: isoTime(at), per_page: PAGE_SIZE, page };
    const response = await this.connection.client
      .request("GET /repos/{owner}/{repo}/commits", { ...this.repo, ...range })
      // An empty repository answers 409.
      .catch((error: unknown) =>
        (error as { status?: number }).status === 409 ? null : nullIfNotFound(error),
      );
    return (response?.data ?? []).map(({ sha, html_url, commit }) => ({
      sha,
      message: storableText.parse(commit.message),
      url: html_url,
      at: Date.parse(commit.committer?.date ?? isoTime(at)),
    }));
  }

  private changedSince({ at, page }: Cursor) {
    const order = { sort: "updated", direction: "asc" } as const;
    return { ...this.repo, ...order, since: isoTime(at), per_page: PAGE_SIZE, page };
  }
}

function isoTime(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}
