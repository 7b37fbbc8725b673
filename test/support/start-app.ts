import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { waitFor, type GitHub } from "./github/index.js";

type Env = Record<string, string | undefined>;

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const LAUNCH = ["--import", new URL("loopback-only.js", import.meta.url).href, MAIN];
const BUSY_GAUGE = /^buildbot_triage_jobs\{[^}]*state="(?:ready|running)"[^}]*\} (\S+)$/gm;

/** The real `buildbot-triage serve`, in a process of its own. */
export class App {
  readonly url: string;
  /** Its stdout and stderr, across restarts. */
  output = "";
  #process: ChildProcess | undefined;
  #exit: Promise<number | null> = Promise.resolve(null);

  constructor(
    private readonly github: GitHub,
    /** Its working directory, which `close` removes. */
    readonly folder: string,
    /** Hand this to `runCli` to work on the same database. */
    readonly env: Env,
  ) {
    this.url = `http://127.0.0.1:${env.PORT}`;
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  get webhookUrl(): string {
    return `${this.url}/api/github/webhooks`;
  }

  /** On the same port and database, stopping it first if it runs. */
  async restart(env: Env = {}): Promise<void> {
    await this.stop();
    Object.assign(this.env, env);
    const child = spawn(process.execPath, [...LAUNCH, "serve"], {
      cwd: this.folder,
      env: this.env,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk: string) => (this.output += chunk));
    }
    let hasExited = false;
    this.#process = child;
    this.#exit = once(child, "close").then(() => {
      hasExited = true;
      return child.exitCode;
    });
    const isUp = async () => {
      if (hasExited) throw new Error(`The App exited as it started:\n${this.output}`);
      const response = await fetch(`${this.url}/healthz`).catch(() => null);
      return response?.ok;
    };
    await waitFor(isUp, { timeoutMs: 40_000, what: "the App to start" });
  }

  /** Resolves to its exit code. */
  stop(): Promise<number | null> {
    this.#process?.kill("SIGTERM");
    return this.#exit;
  }

  async kill(): Promise<void> {
    this.#process?.kill("SIGKILL");
    await this.#exit;
  }

  async close(): Promise<void> {
    const { webhooks } = this.github;
    webhooks.targets = webhooks.targets.filter((target) => target !== this.webhookUrl);
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }

  async metrics(): Promise<string> {
    return (await fetch(`${this.url}/metrics`)).text();
  }

  /** No job is ready or running, and no webhook is on its way. Jobs for later may remain. */
  async idle(timeoutMs = 30_000): Promise<void> {
    const { webhooks } = this.github;
    const isIdle = async () => {
      const { inFlight, sent } = webhooks;
      const gauges = [...(await this.metrics()).matchAll(BUSY_GAUGE)];
      if (gauges.length < 2) throw new Error("/metrics lacks the gauges of ready and running jobs");
      // A webhook sent while the gauges were read may have added a job that they do not show.
      const wasQuiet = inFlight === 0 && webhooks.sent === sent;
      return wasQuiet && gauges.every(([, count]) => Number(count) === 0);
    };
    await waitFor(isIdle, { timeoutMs, what: "the App to be idle" });
  }
}

/** Each call adds a webhook target, so two with one `DATABASE_URL` are replicas. */
export async function startApp({ github, env }: { github: GitHub; env?: Env }): Promise<App> {
  const folder = await mkdtemp(join(tmpdir(), "buildbot-triage-"));
  const app = new App(github, folder, {
    ...github.env,
    HOST: "127.0.0.1",
    PORT: String(await freePort()),
    DATABASE_URL: join(folder, "triage.db"),
    GITHUB_WRITES_PER_MINUTE: "0",
    ...env,
  });
  // Before it starts, since it asks at once for the deliveries that it missed.
  github.webhooks.targets.push(app.webhookUrl);
  try {
    await app.restart();
  } catch (error) {
    await app.close();
    throw error;
  }
  return app;
}

/** Inherits no environment. Without `cwd` it runs in an empty folder, away from any `.env`. */
export async function runCli(
  args: string[],
  { input = "", env = {}, cwd }: { input?: string | Buffer; env?: Env; cwd?: string } = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const folder = await mkdtemp(join(tmpdir(), "buildbot-triage-"));
  const child = spawn(process.execPath, [...LAUNCH, ...args], { cwd: cwd ?? folder, env });
  // A command may refuse its input without reading it all.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  await rm(folder, { recursive: true, force: true });
  return { code: child.exitCode, stdout, stderr };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
