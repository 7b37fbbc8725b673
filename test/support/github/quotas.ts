export interface Quota {
  limit: number;
  remaining: number;
  /** In epoch milliseconds. */
  resetAt: number;
}

const HOUR = 3_600_000;
export const ANONYMOUS = "anonymous";

/** Hourly request quotas, by the owner of an installation or the login of a user. */
export class Quotas {
  hourlyLimit = 5000;
  readonly #quotas = new Map<string, Quota>();

  of(account: string): Quota {
    const current = this.#quotas.get(account);
    if (current && current.resetAt > Date.now()) return current;
    const limit = account === ANONYMOUS ? 60 : this.hourlyLimit;
    const fresh = { limit, remaining: limit, resetAt: Date.now() + HOUR };
    this.#quotas.set(account, fresh);
    return fresh;
  }
}

export function quotaHeaders({ limit, remaining, resetAt }: Quota): Record<string, string> {
  return {
    "x-ratelimit-limit": String(limit),
    "x-ratelimit-remaining": String(remaining),
    "x-ratelimit-used": String(limit - remaining),
    "x-ratelimit-reset": String(Math.ceil(resetAt / 1000)),
    "x-ratelimit-resource": "core",
  };
}
