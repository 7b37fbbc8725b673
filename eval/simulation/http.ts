export interface Answer {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export const NOT_FOUND: Answer = { status: 404, body: { message: "Not Found" } };

export const ok = (body: unknown, status = 200): Answer => ({ status, body });
export const iso = (time: number) => new Date(time).toISOString().replace(/\.\d+Z$/, "Z");

/** By path, in which each `*` stands for one segment and becomes an argument. */
export type Routes<Request, Result> = Record<
  string,
  (request: Request, ...segments: (string | undefined)[]) => Result
>;

/** An unknown path throws, because a quiet 404 would pass for a missing fact. */
export function findRoute<Request, Result>(
  routes: Routes<Request, Result>,
  path: string,
  request: Request,
): Result {
  const segments = path.split("/");
  for (const [pattern, answer] of Object.entries(routes)) {
    const parts = pattern.split("/");
    if (parts.length !== segments.length) continue;
    if (parts.every((part, index) => part === "*" || part === segments[index]))
      return answer(request, ...segments.filter((_, index) => parts[index] === "*"));
  }
  throw new Error(`The simulation has no answer for ${path}`);
}

export function toResponse(url: URL, { status, body, headers }: Answer): Response {
  const response = Response.json(body, { status, headers });
  return Object.defineProperty(response, "url", { value: url.href });
}
