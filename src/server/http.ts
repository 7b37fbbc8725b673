import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import type { Settings } from "./settings.js";

export const WEBHOOK_PATH = "/api/github/webhooks";
/** Longer than a proxy keeps a connection, or it could send a webhook down one as it closes. */
const KEEP_ALIVE = 150_000;
/** A search's address may hold a pasted log. */
const LONGEST_HEAD = 128 * 1024;

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Listener {
  url: string;
  /** Takes no more connections, and gives the requests in hand `grace` milliseconds. */
  close: (grace: number) => Promise<void>;
}

export async function listen(
  { HOST, PORT }: Settings,
  log: Logger,
  handle: RequestHandler,
): Promise<Listener> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE, maxHeaderSize: LONGEST_HEAD },
    (request, response) => {
      handle(request, response).catch((error: unknown) => sendFailure(response, error, log));
    },
  );
  await once(server.listen(PORT, HOST), "listening");
  const host = HOST.includes(":") ? `[${HOST}]` : HOST;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close(grace) {
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await within(grace, once(server.close(), "close")).catch(() => server.closeAllConnections());
      clearInterval(sweep);
    },
  };
}

export function sendText(
  response: ServerResponse,
  status: number,
  text: string,
  headers = {},
): void {
  response
    .writeHead(status, { "content-type": "text/plain; charset=utf-8", ...headers })
    .end(`${text}\n`);
}

export function sendFailure(response: ServerResponse, err: unknown, log: Logger): void {
  log.error({ err }, "A request failed");
  if (response.headersSent) response.destroy();
  else sendText(response, 500, "Something went wrong. The server's log says what.");
}

export function pathOf({ url = "/" }: IncomingMessage): string {
  return url.split("?", 1)[0] ?? url;
}

/** For work on a database that may hang, where the caller will not wait for ever. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`No answer within ${milliseconds / 1000} s`)),
      milliseconds,
    );
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
