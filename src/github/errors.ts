/** Nothing is wrong, but GitHub wants no calls until `until`. */
export class RateLimited extends Error {
  constructor(readonly until: number) {
    super(`GitHub's rate limit holds until ${new Date(until).toISOString()}`);
  }
}

/** GitHub said no, and would say so again. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly reason: "not-found" | "forbidden" | "revoked",
    readonly status: number | null = null,
  ) {
    super(message);
  }
}

export function nullIfNotFound(error: unknown): null {
  if (error instanceof Refused && error.reason === "not-found") return null;
  throw error;
}

interface RequestError extends Error {
  status: number;
  request: { method: string; url: string };
  response?: { headers: Record<string, string | undefined> };
}

const SECONDARY_LIMIT_PAUSE = 60_000;

export function isRequestError(error: unknown): error is RequestError {
  return typeof error === "object" && error !== null && "status" in error && "request" in error;
}

/** GitHub answered 5xx or not at all. Octokit reports a lost connection as 500. */
export function isServerError(error: unknown): error is RequestError {
  return isRequestError(error) && error.status >= 500;
}

/** Says what an answer means for the work in hand. Any other error is worth a retry. */
export function classify(error: unknown): unknown {
  if (!isRequestError(error)) return error;
  const { status, request } = error;
  const until = status === 403 || status === 429 ? rateLimitEnd(error) : null;
  if (until !== null) return new RateLimited(until);

  const { pathname } = new URL(request.url);
  const said = `${status} to ${request.method} ${pathname}: ${error.message.split(" - http")[0]?.slice(0, 200) ?? ""}`;
  if (pathname.endsWith("/access_tokens") && (status === 403 || status === 404)) {
    return new Refused(`The installation is revoked or suspended (${said})`, "revoked");
  }
  if (status === 404 || status === 410)
    return new Refused(`Not found, or deleted (${said})`, "not-found", status);
  if (status === 403 || status === 451 || (status === 422 && /locked/i.test(error.message))) {
    const why = /not accessible/i.test(error.message)
      ? "A permission is missing"
      : "GitHub refuses";
    return new Refused(`${why} (${said})`, "forbidden");
  }
  return Object.assign(error, {
    message: error.response ? `GitHub answered ${said}` : `GitHub did not answer: ${error.message}`,
  });
}

function rateLimitEnd({ status, message, response }: RequestError): number | null {
  const headers = response?.headers ?? {};
  const now = Date.now();
  if (Number(headers["retry-after"]) >= 0)
    return now + Math.max(1, Number(headers["retry-after"])) * 1000;
  if (headers["x-ratelimit-remaining"] === "0" && Number(headers["x-ratelimit-reset"]) > 0) {
    return Math.max(now, Number(headers["x-ratelimit-reset"]) * 1000) + 1000;
  }
  return status === 429 || /rate limit|abuse/i.test(message) ? now + SECONDARY_LIMIT_PAUSE : null;
}
