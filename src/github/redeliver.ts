import type { Connection } from "./connection.js";

const MOST_PAGES = 300;
const TOO_LARGE = 413;

/**
 * GitHub never retries a webhook, so this asks again for each one since `since` that no attempt
 * got through. `mayAsk` is given the event's id. Gives how many were asked for.
 */
export async function redeliverFailed(
  { client }: Connection,
  since: number,
  mayAsk: (guid: string) => boolean,
) {
  const settled = new Set<string>();
  const failed = new Map<string, number>();
  let pages = 0;
  for await (const { data } of client.paginate.iterator("GET /app/hook/deliveries", {
    per_page: 100,
  })) {
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= since);
    for (const { guid, id, status_code: status } of recent) {
      if ((status >= 200 && status < 300) || status === TOO_LARGE) settled.add(guid);
      else failed.set(guid, id);
    }
    if (recent.length < data.length || ++pages >= MOST_PAGES) break;
  }

  const missed = [...failed].filter(([guid]) => !settled.has(guid) && mayAsk(guid)).reverse();
  const errors: unknown[] = [];
  for (const [, delivery_id] of missed) {
    await client
      .request("POST /app/hook/deliveries/{delivery_id}/attempts", { delivery_id })
      .catch((error: unknown) => errors.push(error));
  }
  if (errors.length > 0) throw errors[0];
  return missed.length;
}
