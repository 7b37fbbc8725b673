import { pino, type Logger } from "pino";
import { maskSecrets } from "../log/mask-secrets.js";

/** `secrets` are values with no telling shape, which masking alone would miss. */
export function createLog(level: string, secrets: (string | null)[]): Logger {
  const known = secrets.filter((secret): secret is string => (secret?.length ?? 0) >= 6);
  const hide = (text: string) =>
    known.reduce((hidden, secret) => hidden.replaceAll(secret, "[secret]"), maskSecrets(text));
  // An error's other fields hold requests, payloads and query parameters.
  const err = (thrown: unknown) => {
    const { name, message = String(thrown), stack = "" } = Object(thrown) as Partial<Error>;
    return { type: name, message: hide(message), stack: hide(stack) };
  };
  // A log on a full disk must not end the server.
  process.stderr.on("error", () => undefined);
  return pino({ level, base: null, serializers: { err, msg: hide } }, process.stderr);
}
