import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Controls } from "./controls.js";
import { History, type Build } from "./history.js";
import { answer } from "./rest-api.js";

export { WORKER_SECRET, type Build } from "./history.js";

export type Fault = "hang" | { status: number; headers?: Record<string, string>; body?: string };

const API_ROOT = "/buildbot/api/v2/";

/**
 * A Buildbot master's REST API on loopback. Give its `url` to `BUILDBOT_URLS`.
 *
 *     master.commit({ revision: pull.mergeCommit });
 *     const red = master.build({ log: "FAIL: …" });
 *     await pull.comment("llvm-ci", failureComment(red, "FAIL: …"));
 *     master.commit({ message: "Revert …" });
 *     master.build();
 */
export class Master extends History {
  /** Paths are below `api/v2/`. */
  readonly requests: { path: string; headers: IncomingHttpHeaders }[] = [];
  /** While set, it takes the place of every answer. */
  fault: Fault | null = null;
  /** The paths to which `fault` applies. */
  faultyPaths = /^/;
  readonly controls = new Controls(this);
  delayMs = 0;
  mostAtOnce = 0;
  #atOnce = 0;
  readonly #server = createServer((request, response) => {
    const url = new URL(request.url ?? "/", this.url);
    const path = url.pathname.replace(API_ROOT, "");
    this.requests.push({ path, headers: request.headers });
    if (request.method === "POST") void this.#answerCall(path, request, response);
    else void this.#answer(path, url.searchParams, response);
  });

  async listen(): Promise<this> {
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/buildbot/`;
    return this;
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #answerCall(path: string, request: IncomingMessage, response: ServerResponse) {
    this.controls.call(path, (await json(request)) as Parameters<Controls["call"]>[1]);
    const { status } = this.controls;
    if (status === "hang") return;
    response.writeHead(status).end(status === 200 ? '{"result":[1,{}]}' : "");
  }

  async #answer(path: string, query: URLSearchParams, response: ServerResponse): Promise<void> {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#atOnce);
    if (this.delayMs) await sleep(this.delayMs);
    this.#atOnce--;
    const fault = this.faultyPaths.test(path) ? this.fault : null;
    if (fault === "hang") return;
    if (fault) {
      response.writeHead(fault.status, { "content-type": "text/html", ...fault.headers });
      return void response.end(fault.body ?? "<html><body>Please wait.</body></html>");
    }
    const body = this.controls.describe(path) ?? answer(this, path, query);
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(body ?? { error: "not found" }));
  }
}

export function startMaster(): Promise<Master> {
  return new Master().listen();
}

/** What a reporter would post about a failed build, in LLVM's layout. */
export function failureComment(build: Build, excerpt: string, projects?: string): string {
  const step = build.steps.findIndex(({ result }) => result === "failure");
  const name = build.steps[step]?.name ?? "?";
  const building = projects ? `while building \`${projects}\` ` : "";
  return [
    `LLVM Buildbot has detected a new failure on builder \`${build.builder}\` running on \`${build.worker}\` ${building}at step ${step} "${name}".`,
    `Full details are available at: ${build.url}`,
    `\`\`\`\nStep ${step} (${name}) failure: ${name} (failure)\n${excerpt}\n\`\`\``,
  ].join("\n\n");
}
