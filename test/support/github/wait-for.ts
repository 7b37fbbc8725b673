import { setTimeout as sleep } from "node:timers/promises";

type Falsy = false | 0 | "" | null | undefined;

/** Resolves to the first truthy value of `probe`. */
export async function waitFor<T>(
  probe: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 20_000, what = probe.toString() } = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  // A probe may cost as much as what it waits for, so a long wait probes less often.
  for (let pause = 10; ; pause = Math.min(pause * 1.3, 100)) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms in vain for ${what}`);
    await sleep(pause);
  }
}
