import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** The other host, to which GitHub redirects for a job's log. Each link works once. */
export class LogHost {
  readonly requests: { job: number; authorization: string | undefined }[] = [];
  readonly #links = new Map<string, { job: number; log: string }>();
  #linkCount = 0;
  readonly #server = createServer(({ url = "", headers }, response) => {
    const link = this.#links.get(url);
    if (!link) return void response.writeHead(403).end("The link has expired");
    this.#links.delete(url);
    this.requests.push({ job: link.job, authorization: headers.authorization });
    response.writeHead(200, { "content-type": "text/plain", connection: "close" }).end(link.log);
  });

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  linkTo(job: number, log: string): string {
    const path = `/job-logs.txt?sig=${++this.#linkCount}`;
    this.#links.set(path, { job, log });
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${path}`;
  }
}
