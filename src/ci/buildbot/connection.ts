import pLimit, { type LimitFunction } from "p-limit";
import type { z } from "zod";
import { CiError } from "../provider.js";
import { masterOf } from "./masters.js";

export const LIMITS = {
  /** For each master. */
  requestsAtOnce: 4,
  /** For each master. This bounds the memory that logs take. */
  buildsReadAtOnce: 2,
  requestMs: 15_000,
  answerBytes: 8_000_000,
  redirects: 3,

  /** Reading one build's logs stops after this long, or at `buildBytes`. */
  buildMs: 30_000,
  buildBytes: 50_000_000,
  logBytes: 25_000_000,
  testLogBytes: 500_000,
  testLogsPerStep: 20,
  stepsPerBuild: 10,
  linesPerRequest: 20_000,

  /** How many of a builder's builds are listed around a failed one. */
  buildsBefore: 30,
  buildsAfter: 60,
  /** Of one build. A builder that never passed is given the master's whole history. */
  changes: 200,

  cacheBytes: 4_000_000,
};

export type Limits = typeof LIMITS;

export class NotFound extends CiError {}

export class AnswerTooLarge extends CiError {}

const HEADERS = { accept: "application/json", "user-agent": "buildbot-triage (GitHub App)" };
const REDIRECTS = [301, 302, 303, 307, 308];
const DEFAULT_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 86_400_000;

/** Every request to one master goes through here. */
export class MasterConnection {
  /** Held while a build's logs are in memory. */
  readonly reading: LimitFunction;
  readonly #requesting: LimitFunction;
  #pausedUntil = 0;

  constructor(
    private readonly master: URL,
    private readonly allowed: readonly URL[],
    private readonly limits: Limits,
  ) {
    this.reading = pLimit(limits.buildsReadAtOnce);
    this.#requesting = pLimit(limits.requestsAtOnce);
  }

  async get<T>(url: URL, schema: z.ZodType<T>): Promise<T> {
    const body = await this.#requesting(() => this.#download(url));
    const answer = schema.safeParse(parseJson(body));
    if (answer.success) return answer.data;
    throw new CiError(`${this.master.href} did not answer as Buildbot's REST API does`);
  }

  async #download(url: URL): Promise<string> {
    if (Date.now() < this.#pausedUntil) throw this.#paused();
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), this.limits.requestMs);
    try {
      const response = await this.#follow(url, abort.signal);
      if (!response.ok) throw this.#refusal(response);
      return await this.#read(response);
    } catch (error) {
      if (error instanceof CiError) throw error;
      const problem = abort.signal.aborted
        ? `did not answer within ${this.limits.requestMs / 1000} s`
        : `could not be reached (${reasonOf(error)})`;
      throw new CiError(`${this.master.href} ${problem}`);
    } finally {
      clearTimeout(timer);
      // Frees the connections of bodies that were left unread.
      abort.abort();
    }
  }

  async #follow(first: URL, signal: AbortSignal): Promise<Response> {
    let url: URL | null = first;
    for (let hops = 0; hops <= this.limits.redirects; hops++) {
      const response: Response = await fetch(url, { headers: HEADERS, redirect: "manual", signal });
      const location = REDIRECTS.includes(response.status) && response.headers.get("location");
      if (!location) return response;
      url = URL.parse(location, url.href);
      if (!url || !masterOf(url, this.allowed)) {
        const message = `${this.master.href} redirects to an address that is not in BUILDBOT_URLS`;
        throw new CiError(message, { permanent: true });
      }
    }
    throw new CiError(`${this.master.href} redirects too many times`);
  }

  async #read({ body }: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > this.limits.answerBytes) {
        throw new AnswerTooLarge(`${this.master.href} sent over ${this.limits.answerBytes} bytes`);
      }
    }
    return Buffer.concat(chunks).toString();
  }

  #refusal({ status, headers }: Response): CiError {
    const pause = pauseOf(headers.get("retry-after")) ?? (status === 429 ? DEFAULT_PAUSE_MS : null);
    if (pause !== null) {
      const until = Date.now() + Math.min(pause, LONGEST_PAUSE_MS);
      this.#pausedUntil = Math.max(this.#pausedUntil, until);
      return this.#paused();
    }
    // A proxy's own 404 page says nothing about the build.
    if (status === 404 && !headers.get("content-type")?.includes("html")) {
      const message = `${this.master.href} has no such build or log; it may have been pruned`;
      return new NotFound(message, { permanent: true });
    }
    return new CiError(`${this.master.href} answered with status ${status}`);
  }

  #paused(): CiError {
    const retryAt = this.#pausedUntil;
    const message = `${this.master.href} asked for no requests until ${new Date(retryAt).toISOString()}`;
    return new CiError(message, { retryAt });
  }
}

/** `Retry-After` holds either seconds or a date. */
function pauseOf(retryAfter: string | null): number | null {
  if (!retryAfter) return null;
  const seconds = Number(retryAfter);
  const pause = Number.isNaN(seconds) ? Date.parse(retryAfter) - Date.now() : seconds * 1000;
  return Number.isNaN(pause) ? null : Math.max(pause, 0);
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as { message: string; cause?: Partial<NodeJS.ErrnoException> };
  return cause?.code ?? cause?.message ?? message;
}
