import { maskSecrets } from "../log/mask-secrets.js";
import type { Settings } from "./settings.js";

export type Hide = (text: string) => string;

/** Masks tokens and keys by their shape, and the operator's secrets, which have none, by value. */
export function secretsHider({ WEBHOOK_SECRET, DASHBOARD_TOKEN, DATABASE_URL }: Settings): Hide {
  const secrets = [WEBHOOK_SECRET, DASHBOARD_TOKEN, URL.parse(DATABASE_URL)?.password].filter(
    (secret): secret is string => (secret?.length ?? 0) >= 6,
  );
  return (text) =>
    secrets.reduce((hidden, secret) => hidden.replaceAll(secret, "[secret]"), maskSecrets(text));
}
