import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** Below the ports that the system itself gives to connections and to `listen(0)`. */
const PORTS = [20_000, 32_000] as const;

/**
 * A TCP port for a server that starts later, or that restarts. No other test gets it for as long as
 * this process lives. Otherwise two tests could share one, and talk to each other's servers.
 */
export async function reservePort(candidate = randomInt(...PORTS)): Promise<number> {
  // The UDP port of the same number is the lock. The system frees it however the process ends.
  const lock = createSocket("udp4").unref();
  try {
    await once(lock.bind(candidate, "127.0.0.1"), "listening");
    const probe = createServer();
    await once(probe.listen(candidate, "127.0.0.1"), "listening");
    await once(probe.close(), "close");
    return candidate;
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    return reservePort();
  }
}
