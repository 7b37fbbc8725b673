import { createDashboard } from "../dashboard/dashboard.js";
import { lagOf } from "../store/watches.js";
import { pathOf, sendText, within, type RequestHandler } from "./http.js";
import type { Runtime } from "./runtime.js";

const OWN_PATHS =
  /^\/(?:healthz|readyz|metrics|repos|search|assets|api\/v1|sign-in|sign-out|robots\.txt|)(?:\/|$)/;

/** A program that mounts the App keeps every other path for itself. */
export function isOwnPath(path: string): boolean {
  return OWN_PATHS.test(path);
}

/** Everything but the webhook. */
export function createRoutes(runtime: Runtime): RequestHandler {
  const { services, settings, queue, metrics, readiness } = runtime;
  const { db, catalogue, github } = services;
  const dashboard = createDashboard({
    db,
    catalogue,
    token: settings.DASHBOARD_TOKEN,
    // The page is of use without the link, so it does not wait long for GitHub.
    installUrl: () => within(2000, github.installUrl()).catch(() => null),
  });

  return async (request, response) => {
    switch (pathOf(request)) {
      case "/healthz":
        return sendText(response, 200, "ok");
      case "/readyz":
        if (await readiness.isReady()) return sendText(response, 200, "ok");
        return sendText(response, 503, "The database is down, or cannot be written to");
      case "/metrics": {
        const orNull = <T>(query: Promise<T>) => within(3000, query).catch(() => null);
        const [stats, ...lags] = await Promise.all([
          orNull(queue.stats()),
          ...settings.watched.map((master) => orNull(lagOf(db, master))),
        ]);
        const text = await metrics.render({ stats, lags, lowestQuota: github.lowestQuota() });
        return sendText(response, 200, text.trimEnd(), { "content-type": metrics.contentType });
      }
      default:
        return dashboard(request, response);
    }
  };
}
