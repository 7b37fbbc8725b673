import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { redeliverFailed } from "../github/redeliver.js";
import { DAY, HOUR } from "../history/incident.js";
import { prune } from "../store/prune.js";
import { rereadOutdatedBuilds } from "../app/intake/follow-build.js";
import { correctStaleClearings, reindexSome } from "../app/sync/reindex.js";
import { startWatching } from "../app/watch/poll-master.js";
import type { Services } from "../app/services.js";
import { refreshAllVisibility } from "../app/visibility.js";
import type { Readiness } from "./readiness.js";
import type { Settings } from "./settings.js";

const GITHUB_KEEPS_DELIVERIES = 3 * DAY;
/** GitHub lists a delivery some time after making it. */
const OVERLAP = HOUR / 4;
const MOST_ASKS = 5;

/** Starts what a server does unasked. Each is safe to run on every replica. */
export function startChores(
  services: Services,
  settings: Settings,
  readiness: Readiness,
  signal: AbortSignal,
): void {
  const { db, log } = services;
  const repeat = async (name: string, interval: number, chore: () => Promise<void>) => {
    for (let failures = 0; !signal.aborted;) {
      failures = await chore().then(
        () => 0,
        (err: unknown) => {
          if (!signal.aborted) log.warn({ err }, `Cannot ${name} just now`);
          return failures + 1;
        },
      );
      const pause = failures > 0 ? Math.min(2000 * 2 ** failures, interval) : interval;
      await sleep(pause, null, { signal }).catch(() => null);
    }
  };
  const exhaust = async (step: () => Promise<boolean>) => {
    while (!signal.aborted && (await step())) await nextTurn();
  };

  void repeat(
    "ask for failed deliveries",
    settings.REDELIVERY_SECONDS * 1000,
    redelivery(services, readiness),
  );
  void repeat("check which repositories are public", HOUR, () =>
    refreshAllVisibility(services, signal),
  );
  void repeat("re-index", HOUR, async () => {
    await exhaust(() => reindexSome(services));
    await correctStaleClearings(services);
  });
  void repeat("watch the masters", HOUR, () => startWatching(services));
  void repeat("read builds again", DAY, () => rereadOutdatedBuilds(services));
  if (settings.RETENTION_DAYS > 0) {
    void repeat("prune", HOUR, () =>
      exhaust(() => prune(db, Date.now() - settings.RETENTION_DAYS * DAY)),
    );
  }
}

function redelivery({ github, log }: Services, readiness: Readiness): () => Promise<void> {
  const asks = new LRUCache<string, number>({ max: 10_000 });
  const mayAsk = (guid: string) => {
    asks.set(guid, (asks.get(guid) ?? 0) + 1);
    return (asks.get(guid) ?? 0) <= MOST_ASKS;
  };
  let since = Date.now() - GITHUB_KEEPS_DELIVERIES;
  return async () => {
    if (!(await readiness.isReady())) throw new Error("The database is not ready");
    const started = Date.now();
    const count = await redeliverFailed(github.connect(), since, mayAsk);
    if (count > 0) log.info({ count }, "Asked GitHub to deliver failed webhooks again");
    since = started - OVERLAP;
  };
}
