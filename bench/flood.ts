import { once } from "node:events";
import { Agent, request, type IncomingMessage } from "node:http";
import type { SignedWebhook } from "../test/support/github/sign-webhook.js";
import { timed } from "./measure.js";

export const CONNECTIONS = 16;

export interface Flood {
  perSecond: number;
  times: number[];
}

/** Sends each webhook once, as fast as the server answers, and insists on that status. */
export async function flood(
  url: string,
  webhooks: Iterable<SignedWebhook>,
  status: number,
): Promise<Flood> {
  const agent = new Agent({ keepAlive: true });
  const post = async ({ headers, body }: SignedWebhook) => {
    const sent = request(url, { method: "POST", agent, headers }).end(body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    await once(response.resume(), "end");
    if (response.statusCode !== status) throw new Error(`${url} answered ${response.statusCode}`);
  };
  const times: number[] = [];
  const unsent = webhooks[Symbol.iterator]();
  const connection = async () => {
    for (let next = unsent.next(); !next.done; next = unsent.next()) {
      const webhook = next.value;
      times.push(await timed(() => post(webhook)));
    }
  };
  const time = await timed(() => Promise.all(Array.from({ length: CONNECTIONS }, connection)));
  agent.destroy();
  return { perSecond: (1000 * times.length) / time, times };
}
