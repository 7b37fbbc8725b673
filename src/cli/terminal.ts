import { once } from "node:events";
import { maskSecrets } from "../log/mask-secrets.js";

const CONTROL = /(?![\n\t])\p{Cc}/gu;

/** Waits for a slow reader, so that a long export is never held in memory. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** One line on stderr, and the exit code that says the work was not done. */
export function complain(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  tell(`buildbot-triage: ${maskSecrets(message).replace(/\s*\n\s*/g, " ")}`);
  process.exitCode = 1;
}

/** Text from outside must not steer the terminal. */
export function harmless(text: string): string {
  return text.replace(CONTROL, "");
}
