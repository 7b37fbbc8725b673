import { maskSecrets } from "../log/mask-secrets.js";
import { examine } from "../server/doctor.js";
import { harmless, print } from "./terminal.js";
import { settingsFor, type DatabaseOptions } from "./with-database.js";

export async function doctor(options: DatabaseOptions): Promise<void> {
  for (const { subject, isWell, text } of await examine(settingsFor(options), process.env)) {
    await print(
      `${isWell ? "ok  " : "FAIL"}  ${subject.padEnd(13)}  ${harmless(maskSecrets(text))}`,
    );
    if (!isWell) process.exitCode = 1;
  }
}
