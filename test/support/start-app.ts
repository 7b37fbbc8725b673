import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitFor, type GitHub } from "./github/index.js";
import { runCliHere, serveHere } from "./in-process.js";
import { spawnCli, spawnServer } from "./own-process.js";
import { reservePort } from "./reserve-port.js";

export type Env = Record<string, string | undefined>;

/** A running server, in the test's process or in its own. */
export interface Server {
  pid?: number;
  /** Resolves to the exit code. */
  stop(signal: "SIGTERM" | "SIGKILL"): Promise<number | null>;
}

export interface CliInput {
  input: string | Buffer;
  env: Env;
  cwd: string;
}

export interface CliOutput {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Placement {
  /** A process costs about a second, so ask for one only to signal it, limit it or measure it. */
  ownProcess?: boolean;
  /** Another built checkout, for that process to run. */
  checkout?: string;
}

const BUSY_GAUGE = /^buildbot_triage_jobs\{[^}]*state="(?:ready|running)"[^}]*\} (\S+)$/gm;
/** A line at the level of error or above, a warning with an error in it, or a crash's plain text. */
const ERROR_LINE = /^\{"level":[56]0,|^\{.*"err":\{|^[^{]/;

/** The built `buildbot-triage serve`, listening on loopback. */
export class App {
  readonly url: string;
  /** Its log, across restarts. */
  output = "";
  /** Set this in a test that causes errors on purpose, or `idle` fails on them. */
  allowErrors = false;
  #server: Server | undefined;
  #checkedLength = 0;

  constructor(
    private readonly github: GitHub,
    /** Its working directory, which `close` removes. */
    readonly folder: string,
    /** Hand this to `runCli` to work on the same database. */
    readonly env: Env,
    readonly placement: Placement,
  ) {
    this.url = `http://127.0.0.1:${env.PORT}`;
  }

  get pid(): number | undefined {
    this.#requireOwnProcess();
    return this.#server?.pid;
  }

  get webhookUrl(): string {
    return `${this.url}/api/github/webhooks`;
  }

  /** Starts it on the same port and database, after stopping it if it runs. */
  async restart(env: Env = {}): Promise<void> {
    const isRestart = this.#server !== undefined;
    await this.stop();
    Object.assign(this.env, env);
    const write = (text: string) => void (this.output += text);
    this.#server = await (this.placement.ownProcess
      ? spawnServer(this, write)
      : serveHere(this.env, write));
    // `fetch` may still hold connections to the former server.
    if (isRestart) await waitFor(() => this.metrics().catch(() => null));
  }

  /** Resolves to its exit code. */
  async stop(): Promise<number | null> {
    return this.#server?.stop("SIGTERM") ?? null;
  }

  async kill(): Promise<void> {
    this.#requireOwnProcess();
    await this.#server?.stop("SIGKILL");
  }

  async close(): Promise<void> {
    const { webhooks } = this.github;
    webhooks.targets = webhooks.targets.filter((target) => target !== this.webhookUrl);
    await this.#server?.stop("SIGKILL");
    await rm(this.folder, { recursive: true, force: true });
  }

  async metrics(): Promise<string> {
    return (await fetch(`${this.url}/metrics`)).text();
  }

  /**
   * Waits until no job is ready or running and no webhook is on its way. Jobs for later may remain.
   * It fails if the App has logged an error, as a job that threw would otherwise pass for silence.
   */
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
    const errors = this.takeErrors();
    if (errors.length > 0 && !this.allowErrors) {
      throw new Error(`The App logged an error:\n${errors.join("\n")}`);
    }
  }

  /** Gives the error lines that were logged since the last call. `idle` does not fail on those. */
  takeErrors(): string[] {
    const end = this.output.lastIndexOf("\n") + 1;
    const lines = this.output.slice(this.#checkedLength, end).split("\n");
    this.#checkedLength = end;
    return lines.filter((line) => ERROR_LINE.test(line));
  }

  #requireOwnProcess(): void {
    if (!this.placement.ownProcess)
      throw new Error("Start the App with { ownProcess: true } for this");
  }
}

/** Each call adds a webhook target, so two Apps with one `DATABASE_URL` are replicas. */
export async function startApp({
  github,
  env,
  // Registration writes `.env` to the working directory.
  ownProcess = env !== undefined && "APP_ID" in env && !env.APP_ID,
  checkout,
}: { github: GitHub; env?: Env } & Placement): Promise<App> {
  const folder = await mkdtemp(join(tmpdir(), "buildbot-triage-"));
  const defaults = {
    ...github.env,
    HOST: "127.0.0.1",
    PORT: String(await reservePort()),
    DATABASE_URL: join(folder, "triage.db"),
    GITHUB_WRITES_PER_MINUTE: "0",
  };
  const app = new App(github, folder, { ...defaults, ...env }, { ownProcess, checkout });
  // The target is added first, because the App asks at once for the deliveries that it missed.
  github.webhooks.targets.push(app.webhookUrl);
  try {
    await app.restart();
  } catch (error) {
    await app.close();
    throw error;
  }
  return app;
}

/**
 * Runs the built command line with no inherited environment. Without `cwd` it runs in an empty
 * folder, away from any `.env`. `serve` ends its process, so it always gets one of its own.
 */
export async function runCli(
  args: string[],
  {
    input = "",
    env = {},
    cwd,
    ownProcess = args.includes("serve"),
    checkout,
  }: Partial<CliInput> & Placement = {},
): Promise<CliOutput> {
  const folder = await mkdtemp(join(tmpdir(), "buildbot-triage-"));
  try {
    const given = { input, env, cwd: cwd ?? folder };
    return await (ownProcess ? spawnCli(args, given, checkout) : runCliHere(args, given));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
