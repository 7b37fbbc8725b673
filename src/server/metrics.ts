import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { QueueStats } from "../queue/queue.js";
import type { Services } from "../app/services.js";
import { BLAMES } from "../verdict/evidence.js";

const OUTCOMES = ["accepted", "ignored", "rejected", "failed"] as const;
type DeliveryOutcome = (typeof OUTCOMES)[number];

/** Null stands for a value that is not known, as while the database is down. */
export interface Gauges {
  stats: QueueStats | null;
  lowestQuota: number | null;
  /** Of each watched master, in milliseconds. */
  lags: (number | null)[];
}

let ofProcess: Registry | undefined;

/** Its timers cannot be stopped, so the Apps that one process starts share them. */
function measureProcess(): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  return register;
}

/** No label names a repository, as `/metrics` is open. */
export function createMetrics() {
  const registry = Registry.merge([(ofProcess ??= measureProcess())]);
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `buildbot_triage_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  const deliveries = new Counter(
    named("deliveries_total", "Webhooks, by what became of them", "outcome"),
  );
  const reports = new Counter(
    named("reports_total", "Live reports, by whether a cause was found", "cause"),
  );
  const verdicts = new Counter(named("verdicts_total", "Verdicts posted, or changed to", "blame"));
  const timeToComment = new Histogram({
    ...named("time_to_comment_seconds", "From a report's webhook to the first comment"),
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800],
  });
  const jobs = new Gauge(named("jobs", "Jobs in the queue", "state"));
  const queueAge = new Gauge(
    named("queue_age_seconds", "How long the oldest ready job has been due"),
  );
  const quota = new Gauge(
    named("github_quota_remaining", "Of the installation with the least left; NaN before any call"),
  );
  const lag = new Gauge(
    named("watch_lag_seconds", "How far it is behind its slowest watched master; NaN with none"),
  );

  // Prometheus sees no increase in a series that begins at 1.
  for (const outcome of OUTCOMES) deliveries.inc({ outcome }, 0);
  for (const cause of ["found", "none"]) reports.inc({ cause }, 0);
  for (const blame of BLAMES) verdicts.inc({ blame }, 0);

  const observe: Services["observe"] = {
    report: (hasCause) => reports.inc({ cause: hasCause ? "found" : "none" }),
    comment(blame, waited) {
      verdicts.inc({ blame });
      if (waited !== null) timeToComment.observe(waited / 1000);
    },
  };
  return {
    observe,
    contentType: registry.contentType,
    delivery: (outcome: DeliveryOutcome) => deliveries.inc({ outcome }),
    render({ stats, lowestQuota, lags }: Gauges): Promise<string> {
      jobs.set({ state: "ready" }, stats?.ready ?? NaN);
      jobs.set({ state: "running" }, stats?.running ?? NaN);
      jobs.set({ state: "delayed" }, stats?.delayed ?? NaN);
      jobs.set({ state: "set_aside" }, stats?.setAside ?? NaN);
      queueAge.set((stats?.oldestAge ?? NaN) / 1000);
      quota.set(lowestQuota ?? NaN);
      lag.set(lags.length > 0 ? Math.max(...lags.map((each) => each ?? NaN)) / 1000 : NaN);
      return registry.metrics();
    },
  };
}
