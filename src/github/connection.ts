import { Octokit } from "@octokit/rest";
import pThrottle from "p-throttle";
import { classify, RateLimited } from "./errors.js";

/** The version that both github.com and GitHub Enterprise Server speak. */
const API_VERSION = "2022-11-28";
const REQUEST_TIMEOUT = 15_000;
const WITH_BODY = [200, 201];

export type Client = Pick<Octokit, "request" | "graphql" | "paginate" | "hook">;

export interface Quota {
  limit: number;
  remaining: number;
  resetAt: number;
}

const ignore = () => undefined;
export const QUIET_LOG = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Wrapping `fetch` also reaches the calls that Octokit makes by itself to get a token. */
export function withTimeoutAndVersion(send?: typeof fetch): typeof fetch {
  return (url, options) =>
    (send ?? fetch)(url, {
      ...options,
      headers: {
        ...(options?.headers as Record<string, string>),
        "x-github-api-version": API_VERSION,
      },
      signal: AbortSignal.timeout(REQUEST_TIMEOUT),
    });
}

/** The command line's way to GitHub. Public repositories can be read without a token. */
export function tokenConnection(baseUrl: string, token: string | null): Connection {
  return new Connection(
    new Octokit({
      baseUrl,
      auth: token ?? undefined,
      userAgent: "buildbot-triage",
      request: { fetch: withTimeoutAndVersion() },
      log: QUIET_LOG,
    }),
  );
}

/**
 * One token's way to GitHub. It never retries or sleeps through a rate limit: a repeated POST is a
 * second comment, and the queue can wait without holding a worker.
 */
export class Connection {
  quota: Quota | null = null;
  private pausedUntil = 0;

  /** `writesPerMinute` 0 means no spacing. `recheck` may name a better reason for a failure. */
  constructor(
    readonly client: Client,
    writesPerMinute = 0,
    recheck: (error: unknown) => Promise<unknown> = (error) => Promise.resolve(error),
  ) {
    const limit = Math.ceil(writesPerMinute / 6);
    const turn = () => Promise.resolve();
    const writersTurn =
      limit > 0 ? pThrottle({ limit, interval: (limit * 60_000) / writesPerMinute })(turn) : turn;

    client.hook.wrap("request", async (request, options) => {
      if (Date.now() < this.pausedUntil) throw new RateLimited(this.pausedUntil);
      if (options.method !== "GET") await writersTurn();
      try {
        const response = await request(options);
        this.noteQuota(response.headers);
        // Octokit passes a body that broke off as text, which would read as "no comments yet".
        if (WITH_BODY.includes(response.status) && typeof response.data !== "object")
          throw new Error("GitHub's answer was cut short, or is not JSON");
        return response;
      } catch (error) {
        const meaning = classify(await recheck(error));
        if (meaning instanceof RateLimited) this.pausedUntil = meaning.until;
        throw meaning;
      }
    });
  }

  /** For work that can wait, so that live replies always find some quota left. */
  spareShare(share: number): void {
    const { limit = 0, remaining = 0, resetAt = 0 } = this.quota ?? {};
    if (remaining < limit * share && Date.now() < resetAt) throw new RateLimited(resetAt + 1000);
  }

  private noteQuota(headers: Record<string, string | number | undefined>): void {
    if (headers["x-ratelimit-remaining"] === undefined) return;
    this.quota = {
      limit: Number(headers["x-ratelimit-limit"]),
      remaining: Number(headers["x-ratelimit-remaining"]),
      resetAt: Number(headers["x-ratelimit-reset"]) * 1000,
    };
  }
}
