import { createDashboard } from "../dashboard/dashboard.js";
import type { Queue } from "../queue/queue.js";
import type { Job, Services } from "../app/services.js";
import { pathOf, sendText, WEBHOOK_PATH, within, type Handler } from "./http.js";
import type { Metrics } from "./metrics.js";
import type { Readiness } from "./readiness.js";
import { receiveWebhook } from "./receive-webhook.js";
import type { RightOfWay } from "./right-of-way.js";
import type { Settings } from "./settings.js";

interface Parts {
  queue: Queue<Job>;
  metrics: Metrics;
  readiness: Readiness;
  rightOfWay: RightOfWay;
}

export function router(
  services: Services,
  settings: Settings,
  { queue, metrics, readiness, rightOfWay }: Parts,
): Handler {
  const { db, catalogue, github } = services;
  const webhook = receiveWebhook(services, metrics, readiness);
  const dashboard = createDashboard({ db, catalogue, token: settings.DASHBOARD_TOKEN });

  return async (request, response) => {
    switch (pathOf(request)) {
      case WEBHOOK_PATH:
        if (request.method !== "POST")
          return sendText(response, 405, "GitHub POSTs its webhooks here", { allow: "POST" });
        await webhook(request, response);
        return rightOfWay.noteWebhook();
      case "/healthz":
        return sendText(response, 200, "ok");
      case "/readyz":
        if (await readiness.isReady()) return sendText(response, 200, "ok");
        return sendText(response, 503, "The database is down, or cannot be written to");
      case "/metrics": {
        const stats = await within(3000, queue.stats()).catch(() => null);
        const text = await metrics.render(stats, await github.lowestQuota());
        return sendText(response, 200, text.trimEnd(), { "content-type": metrics.contentType });
      }
      default:
        return dashboard(request, response);
    }
  };
}
