import { createLog, secretsHider } from "../server/log.js";
import { register } from "../server/register.js";
import { serve } from "../server/serve.js";
import { readCredentials } from "../server/settings.js";
import { complain } from "./terminal.js";
import { settingsFor, type DatabaseOptions } from "./with-database.js";

const LONGEST_SHUTDOWN = 9000;

export async function runServer(options: DatabaseOptions & { smee?: boolean }): Promise<void> {
  const settings = settingsFor(options);
  const log = createLog(settings.LOG_LEVEL, secretsHider(settings));
  const starting =
    settings.APP_ID === null
      ? register(settings, options.smee ?? false, log)
      : serve(settings, readCredentials(settings, process.env), log);

  const shutDown = async () => {
    log.info("Stopping");
    // Whatever is still in hand by then is durable, and will run again.
    setTimeout(() => process.exit(1), LONGEST_SHUTDOWN);
    await starting.then((stop) => stop()).catch(complain);
    process.exit();
  };
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void shutDown());
  await starting.catch((error: unknown) => {
    complain(error);
    process.exit();
  });
}
