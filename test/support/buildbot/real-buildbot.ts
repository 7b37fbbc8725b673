import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { waitFor, type GitHub } from "../github/index.js";
import type { Repo } from "../github/repo.js";
import type { Thread } from "../github/thread.js";
import { reservePort } from "../reserve-port.js";
import { WORKER_SECRET } from "./history.js";
import { SampleProject, type GitCommit } from "./sample-project.js";

export const REPOSITORY = "acme/demo";
export const REPORTER = "demo-ci";

const LLVM = "/usr/lib/llvm-19";
const LIT = `${LLVM}/build/utils/lit/lit.py`;
const PROGRAMS_OF_PACKAGE = {
  git: ["/usr/bin/git"],
  buildbot: ["/usr/bin/buildbot"],
  "buildbot-worker": ["/usr/bin/buildbot-worker"],
  "clang-19": [`${LLVM}/bin/clang`],
  "lld-19": [`${LLVM}/bin/ld.lld`],
  "llvm-19-tools": [`${LLVM}/bin/FileCheck`, LIT],
};
const SETUP = fileURLToPath(new URL("../../services/buildbot/", import.meta.url));
const REPORTER_FILE = new URL("../../../docs/triage_reporter.py", import.meta.url);
const WORKERS = ["worker-1", "worker-2", "worker-3"];

function requirePrograms(): void {
  const missing = Object.entries(PROGRAMS_OF_PACKAGE)
    .filter(([, programs]) => !programs.every((program) => existsSync(program)))
    .map(([name]) => name);
  if (missing.length === 0) return;
  throw new Error(`This suite needs Debian's packages: apt-get install ${missing.join(" ")}`);
}

interface RestBuild {
  builderid: number;
  number: number;
  complete: boolean;
}

/** The link of each builder's latest build. */
type Links = Record<"linux-lit" | "linux-compile", string>;

/**
 * Debian's master and three workers on loopback. `linux-lit` compiles and runs the tests.
 * `linux-compile` only compiles, on two workers, and checks out a second repository too. The force
 * scheduler is named `force`. Commits are made in a real repository and mirrored to the stand-in.
 */
export class RealBuildbot {
  readonly project: SampleProject;
  /** What `warm-up.test` reads. */
  readonly device: string;
  url = "";
  #cookie = "";
  readonly #tools: SampleProject;
  readonly #processes: { child: ChildProcess; closed: Promise<unknown> }[] = [];

  private constructor(
    private readonly folder: string,
    private readonly repo: Repo,
  ) {
    this.project = new SampleProject(join(folder, "project"));
    this.#tools = new SampleProject(join(folder, "tools"));
    this.#tools.commit("Add the tools");
    this.device = join(folder, "device");
    this.setDevice("ready");
  }

  static async create(repo: Repo): Promise<RealBuildbot> {
    requirePrograms();
    return new RealBuildbot(await mkdtemp(join(tmpdir(), "buildbot-")), repo);
  }

  /**
   * With `reportTo`, the master runs the reporter that the manual offers. With `password`, only the
   * user `triage` may start builds.
   */
  async start({ reportTo, password }: { reportTo?: GitHub; password?: string }): Promise<void> {
    const master = join(this.folder, "master");
    const [webPort, workerPort] = [await reservePort(), await reservePort()];
    this.url = `http://127.0.0.1:${webPort}/`;
    const env = { PATH: `${LLVM}/bin:/usr/bin:/bin`, HOME: this.folder };
    const masterEnv = {
      ...env,
      PYTHONPATH: join(SETUP, "plugins"),
      PYTHONDONTWRITEBYTECODE: "1",
      PROJECT: this.project.folder,
      TOOLS: this.#tools.folder,
      LIT,
      WEB_PORT: String(webPort),
      WORKER_PORT: String(workerPort),
      ...(password && { PASSWORD: password }),
      ...(reportTo && { GITHUB_API: reportTo.apiUrl, GITHUB_TOKEN: reportTo.userToken(REPORTER) }),
    };
    await mkdir(master);
    await copyFile(REPORTER_FILE, join(master, "triage_reporter.py"));
    await copyFile(join(SETUP, "master.cfg"), join(master, "master.cfg"));

    const run = promisify(execFile);
    const createWorker = async (name: string) => {
      const [folder, login] = [
        join(this.folder, name),
        [`127.0.0.1:${workerPort}`, name, "secret"],
      ];
      await run("buildbot-worker", ["create-worker", folder, ...login], { env });
      await writeFile(
        join(folder, "info", "admin"),
        `Keeper of ${name} <keeper@example.invalid>\n`,
      );
    };
    await Promise.all([
      run("buildbot", ["create-master", master], { env: masterEnv }),
      ...WORKERS.map(createWorker),
    ]);
    this.#spawn("buildbot", master, masterEnv);
    await this.#until(() => this.#log().includes("BuildMaster is running"), "the master");
    const workerEnv = { ...env, DEVICE: this.device, KEY: WORKER_SECRET };
    for (const name of WORKERS) this.#spawn("buildbot-worker", join(this.folder, name), workerEnv);
    await this.#until(async () => {
      const workers = await this.#list<{ connected_to: object[] }>("workers");
      return workers.every(({ connected_to }) => connected_to.length > 0);
    }, "the workers");
    if (password) await this.#signIn(password);
  }

  setDevice(state: "ready" | "asleep"): void {
    writeFileSync(this.device, `accelerator ${state}\n`);
  }

  /** Merges what was edited as a pull request. The master hears of it from `build`. */
  async merge(title: string, body = ""): Promise<GitCommit & { pull: Thread }> {
    const number = this.repo.threads.size + 1;
    const commit = this.project.commit(`${title} (#${number})\n\n${body}`.trim());
    const { files, revision: mergeCommit } = commit;
    const pull = this.repo.addPull({ number, title, body, files, mergeCommit, merged: false });
    await pull.merge();
    return { ...commit, pull };
  }

  /** Pushes what was edited, with no pull request. */
  async push(message: string): Promise<GitCommit> {
    const commit = this.project.commit(message);
    await this.repo.push([{ sha: commit.revision, message, files: commit.files }]);
    return commit;
  }

  /** Announces commits, and waits for their builds. Several become one batch, as on a busy master. */
  async build(...commits: (GitCommit & { project?: string })[]): Promise<Links> {
    const isBatch = commits.length > 1;
    for (const name of isBatch ? WORKERS : []) await this.#call(`workers/${name}`, "pause");
    for (const { revision, message, files, project = REPOSITORY } of commits) {
      const requests = (await this.#list("buildrequests")).length;
      const body = new URLSearchParams({
        ...{ revision, project, comments: message, author: "author", branch: "main" },
        files: JSON.stringify(files.map(({ path }) => path)),
        repository: `https://github.example.invalid/${REPOSITORY}`,
      });
      await fetch(`${this.url}change_hook/base`, { method: "POST", body });
      // Each builder's new request takes the place of the one that was waiting.
      const isRequested = async () => {
        const all = await this.#list<{ complete: boolean }>("buildrequests");
        return all.length >= requests + 2 && all.filter(({ complete }) => !complete).length <= 2;
      };
      await this.#until(isRequested, "the build requests");
    }
    for (const name of isBatch ? WORKERS : []) await this.#call(`workers/${name}`, "unpause");
    return this.idle();
  }

  /** Presses a build's Rebuild button. */
  async rebuild(link: string): Promise<Links> {
    await this.#call(link.slice(link.indexOf("#/") + 2), "rebuild");
    return this.idle();
  }

  /** Forces a build of a revision, on the builder of the build that is linked. */
  async force(link: string, revision: string): Promise<Links> {
    const builderid = /builders\/(\d+)/.exec(link)?.[1];
    await this.#call("forceschedulers/force", "force", { builderid, revision, branch: "main" });
    return this.idle();
  }

  /** Waits until every request is built. */
  async idle(): Promise<Links> {
    const isDone = async (name: string) =>
      (await this.#list<{ complete: boolean }>(name)).every(({ complete }) => complete);
    await this.#until(
      async () => (await isDone("buildrequests")) && isDone("builds"),
      "the builds",
    );
    const builds = await this.#list<RestBuild>("builds");
    const builders = await this.#list<{ builderid: number; name: string }>("builders");
    const links = builders.map(({ builderid, name }) => {
      const numbers = builds.filter((it) => it.builderid === builderid).map((it) => it.number);
      return [name, `${this.url}#/builders/${builderid}/builds/${Math.max(...numbers)}`];
    });
    return Object.fromEntries(links) as Links;
  }

  async close(): Promise<void> {
    for (const { child } of this.#processes) child.kill("SIGKILL");
    await Promise.all(this.#processes.map(({ closed }) => closed));
    await rm(this.folder, { recursive: true, force: true });
  }

  async #list<T>(name: string): Promise<T[]> {
    const response = await fetch(`${this.url}api/v2/${name}`);
    return ((await response.json()) as Record<string, T[]>)[name] ?? [];
  }

  async #signIn(password: string): Promise<void> {
    const headers = { authorization: `Basic ${btoa(`triage:${password}`)}` };
    const response = await fetch(`${this.url}auth/login`, { headers, redirect: "manual" });
    this.#cookie = response.headers.getSetCookie().at(-1)?.split(";")[0] ?? "";
  }

  async #call(path: string, method: string, params = {}): Promise<void> {
    const response = await fetch(`${this.url}api/v2/${path}`, {
      method: "POST",
      headers: { "content-type": "application/json", cookie: this.#cookie },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    if (!response.ok) throw new Error(`${method} on ${path}: ${await response.text()}`);
  }

  #spawn(program: string, folder: string, env: NodeJS.ProcessEnv): void {
    const child = spawn(program, ["start", "--nodaemon", folder], { env, stdio: "ignore" });
    this.#processes.push({ child, closed: once(child, "close") });
  }

  #log(): string {
    const file = join(this.folder, "master", "twistd.log");
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  async #until(probe: () => unknown, what: string): Promise<void> {
    await waitFor(probe, { timeoutMs: 90_000, what }).catch((error: unknown) => {
      throw new Error(`${String(error)}. The master's log ends:\n${this.#log().slice(-4000)}`);
    });
  }
}
