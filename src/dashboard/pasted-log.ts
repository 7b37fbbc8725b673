import type { IncomingMessage } from "node:http";
import getRawBody from "raw-body";
import { shortenQuery } from "./queries/search.js";
import { Problem, type Reply } from "./reply.js";

const MOST_MEGABYTES = 2;

/**
 * A log is too long for an address, so it is posted: as the field `q` of a form, or as the body
 * itself. The answer leads to an ordinary search, which can be paged and shared.
 */
export async function searchForPastedLog(request: IncomingMessage, url: URL): Promise<Reply> {
  const limit = MOST_MEGABYTES * 2 ** 20;
  const body = await getRawBody(request, { limit, encoding: "utf8" }).catch(() => {
    const message = `The log was cut short, or is over ${MOST_MEGABYTES} MB. Paste the part around the failure.`;
    throw new Problem(413, message, { connection: "close" });
  });
  const log = (body.startsWith("q=") ? new URLSearchParams(body).get("q") : null) ?? body;
  const parameters = new URLSearchParams(url.searchParams);
  parameters.set("q", shortenQuery(log.replaceAll("\0", "").trim()));
  return { status: 303, headers: { location: `${url.pathname}?${String(parameters)}` }, body: "" };
}
