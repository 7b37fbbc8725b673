import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { errorAnswer, found, Refusal, type Answer } from "./answer.js";
import { authenticate, type Caller } from "./authenticate.js";
import type { Injection } from "./injection.js";
import { quotaHeaders } from "./quotas.js";
import { GRAPHQL_PATH } from "./routes/graphql-route.js";
import { API_ROOT, matchRoute, type Operation } from "./routes/match-route.js";
import type { Call } from "./routes/route.js";
import type { State } from "./state.js";

export interface RecordedRequest {
  /** In epoch milliseconds. */
  at: number;
  method: string;
  /** Below `/api/v3`. */
  path: string;
  query: Record<string, string>;
  body: Record<string, unknown> | undefined;
  /** Null when the stand-in has no such route. */
  operation: Operation | null;
  caller?: Caller["kind"];
  /** Absent while the request hangs, and when its connection was dropped. */
  answer?: { status: number; body: unknown; injected: boolean };
}

const QUOTED_BIGINT = /"bigint:(\d+)"/g;

/** Answers REST requests: faults first, then credentials, the quota and the route. */
export class Api {
  readonly requests: RecordedRequest[] = [];
  readonly injections: Injection[] = [];

  constructor(private readonly state: State) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", headers } = request;
    const url = new URL(request.url ?? "/", `http://${headers.host}`);
    const isApi = url.pathname.startsWith(API_ROOT);
    const path = isApi ? url.pathname.slice(API_ROOT.length) : url.pathname;
    const route = isApi || path === GRAPHQL_PATH ? matchRoute(method, path) : null;
    const { operation = null, params = {} } = route ?? {};
    const sent = await text(request);
    const body = sent ? (JSON.parse(sent) as Call["body"]) : undefined;
    const query = Object.fromEntries(url.searchParams);
    const record: RecordedRequest = { at: Date.now(), method, path, query, body, operation };
    if (this.state.record) this.requests.push(record);

    const serve = () =>
      refusalAsAnswer(() => {
        const caller = authenticate(this.state, headers.authorization);
        record.caller = caller.kind;
        const call = { state: this.state, caller, url, params, body: body ?? {} };
        return this.#withinQuota(caller, () => found(route).answer(call));
      });

    const repo = this.state.repos.get(`${params.owner}/${params.repo}`.toLowerCase());
    const injection = this.injections.find((candidate) => candidate.covers(operation, repo));
    if (injection) injection.hits++;
    const { does, afterEffect, effectAfter } = injection?.fault ?? {};
    const served = afterEffect ? serve() : undefined;
    if (effectAfter !== undefined)
      setTimeout(() => this.state.webhooks.silently(serve), effectAfter);
    if (does === "drop") return void response.destroy();
    if (does === "hang") await injection?.lifted;

    const injected = typeof does === "object";
    const answer = injected ? does : (served ?? serve());
    const isHtml = typeof answer.body === "string";
    const content = isHtml ? String(answer.body) : toJson(answer.body);
    if (this.state.record) {
      const received: unknown = content && !isHtml ? JSON.parse(content) : content;
      record.answer = { status: answer.status, body: received, injected };
    }
    const type = `${isHtml ? "text/html" : "application/json"}; charset=utf-8`;
    response.writeHead(answer.status, { "content-type": type, ...answer.headers });
    if (does === "cut")
      response.write(content?.slice(0, content.length / 2), () => response.destroy());
    else response.end(content);
  }

  #withinQuota({ account }: Caller, answerCall: () => Answer): Answer {
    const quota = this.state.quotas.of(account);
    if (quota.remaining <= 0) {
      return errorAnswer(403, `API rate limit exceeded for ${account}.`, quotaHeaders(quota));
    }
    quota.remaining--;
    const answer = refusalAsAnswer(answerCall);
    return { ...answer, headers: { ...quotaHeaders(quota), ...answer.headers } };
  }
}

function refusalAsAnswer(answerCall: () => Answer): Answer {
  try {
    return answerCall();
  } catch (error) {
    if (error instanceof Refusal) return error.answer;
    throw error;
  }
}

function toJson(body: unknown): string | undefined {
  if (body === undefined) return undefined;
  return JSON.stringify(body, (_key, value: unknown) =>
    typeof value === "bigint" ? `bigint:${value}` : value,
  ).replace(QUOTED_BIGINT, "$1");
}
