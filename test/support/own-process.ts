import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { waitFor } from "./github/index.js";
import type { App, CliInput, CliOutput, Server } from "./start-app.js";

export const THIS_CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const LOOPBACK_ONLY = new URL("loopback-only.js", import.meta.url).href;

function launch(checkout = THIS_CHECKOUT): string[] {
  return ["--import", LOOPBACK_ONLY, join(checkout, "dist/cli/main.js")];
}

/** Starts `serve` in a new process, and resolves once it answers. */
export async function spawnServer(app: App, write: (text: string) => void): Promise<Server> {
  const child = spawn(process.execPath, [...launch(app.placement.checkout), "serve"], {
    cwd: app.folder,
    env: app.env,
  });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", write);
  let hasExited = false;
  const exit = once(child, "close").then(() => {
    hasExited = true;
    return child.exitCode;
  });
  const isUp = async () => {
    if (hasExited) throw new Error(`The App exited as it started:\n${app.output}`);
    const response = await fetch(`${app.url}/healthz`).catch(() => null);
    return response?.ok;
  };
  await waitFor(isUp, { timeoutMs: 40_000, what: "the App to start" }).catch((error: unknown) => {
    child.kill("SIGKILL");
    throw error;
  });
  return {
    pid: child.pid,
    stop(signal) {
      child.kill(signal);
      return exit;
    },
  };
}

export async function spawnCli(
  args: string[],
  { input, env, cwd }: CliInput,
  checkout?: string,
): Promise<CliOutput> {
  const child = spawn(process.execPath, [...launch(checkout), ...args], { cwd, env });
  // A command may refuse its input without reading it all.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code: child.exitCode, stdout, stderr };
}
