import { pino, type Logger } from "pino";
import { maskSecrets } from "../log/mask-secrets.js";
import type { Settings } from "./settings.js";

export type Hide = (text: string) => string;

/** Masks tokens and keys by their shape, and the operator's secrets, which have none, by value. */
export function secretsHider(settings: Settings): Hide {
  const { WEBHOOK_SECRET, DASHBOARD_TOKEN, BUILDBOT_PASSWORD, DATABASE_URL } = settings;
  const secrets = [
    WEBHOOK_SECRET,
    DASHBOARD_TOKEN,
    BUILDBOT_PASSWORD,
    URL.parse(DATABASE_URL)?.password,
  ].filter((secret): secret is string => (secret?.length ?? 0) >= 6);
  return (text) =>
    secrets.reduce((hidden, secret) => hidden.replaceAll(secret, "[secret]"), maskSecrets(text));
}

export function createLog(level: string, hide: Hide): Logger {
  // A log on a full disk must not end the server.
  process.stderr.on("error", () => undefined);
  return pino({ level, base: null, serializers: serializersFor(hide) }, process.stderr);
}

/** Makes Probot's log as safe to write to as the App's own. */
export function withoutSecrets(log: Logger, settings: Settings): Logger {
  return log.child({}, { serializers: serializersFor(secretsHider(settings)) });
}

function serializersFor(hide: Hide) {
  // An error's other fields hold requests, payloads and query parameters, so they are left out.
  const err = (thrown: unknown) => {
    const { name, message = String(thrown), stack = "" } = Object(thrown) as Partial<Error>;
    return { type: name, message: hide(message), stack: hide(stack) };
  };
  return { err, msg: hide };
}
