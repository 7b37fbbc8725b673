import { pino, type Logger } from "pino";
import type { Hide } from "./hide-secrets.js";

export function createLog(level: string, hide: Hide): Logger {
  // An error's other fields hold requests, payloads and query parameters.
  const err = (thrown: unknown) => {
    const { name, message = String(thrown), stack = "" } = Object(thrown) as Partial<Error>;
    return { type: name, message: hide(message), stack: hide(stack) };
  };
  // A log on a full disk must not end the server.
  process.stderr.on("error", () => undefined);
  return pino({ level, base: null, serializers: { err, msg: hide } }, process.stderr);
}
