import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { waitFor, type GitHub } from "../github/index.js";
import { freePort } from "../start-app.js";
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
const MANUAL = new URL("../../../docs/buildbot.md", import.meta.url);
const REPORTER_IN_MANUAL = /^````python\n(.*?)^````$/ms;

function requirePrograms(): void {
  const missing = Object.entries(PROGRAMS_OF_PACKAGE)
    .filter(([, programs]) => !programs.every((program) => existsSync(program)))
    .map(([name]) => name);
  if (missing.length === 0) return;
  throw new Error(`This suite needs Debian's packages: apt-get install ${missing.join(" ")}`);
}

/** Debian's master and worker on loopback, which report to the stand-in as the manual shows. */
export class RealBuildbot {
  readonly project: SampleProject;
  /** What `warm-up.test` reads. */
  readonly device: string;
  url = "";
  #builds = 0;
  readonly #processes: { child: ChildProcess; closed: Promise<unknown> }[] = [];

  private constructor(private readonly folder: string) {
    this.project = new SampleProject(join(folder, "project"));
    this.device = join(folder, "device");
  }

  static async create(): Promise<RealBuildbot> {
    requirePrograms();
    return new RealBuildbot(await mkdtemp(join(tmpdir(), "buildbot-")));
  }

  async start(github: GitHub): Promise<void> {
    const [master, worker] = [join(this.folder, "master"), join(this.folder, "worker")];
    const [webPort, workerPort] = [await freePort(), await freePort()];
    this.url = `http://127.0.0.1:${webPort}/`;
    const env = { PATH: `${LLVM}/bin:/usr/bin:/bin`, HOME: this.folder };
    const masterEnv = {
      ...env,
      PYTHONPATH: join(SETUP, "plugins"),
      PYTHONDONTWRITEBYTECODE: "1",
      PROJECT: this.project.folder,
      LIT,
      WEB_PORT: String(webPort),
      WORKER_PORT: String(workerPort),
      GITHUB_API: github.apiUrl,
      GITHUB_TOKEN: github.userToken(REPORTER),
    };
    const reporter = REPORTER_IN_MANUAL.exec(await readFile(MANUAL, "utf8"))?.[1];
    if (!reporter) throw new Error("docs/buildbot.md does not show the reporter");
    await mkdir(master);
    await writeFile(join(master, "triage_reporter.py"), reporter);
    await copyFile(join(SETUP, "master.cfg"), join(master, "master.cfg"));

    const run = promisify(execFile);
    const login = [`127.0.0.1:${workerPort}`, "worker-1", "password"];
    await Promise.all([
      run("buildbot", ["create-master", master], { env: masterEnv }),
      run("buildbot-worker", ["create-worker", worker, ...login], { env }),
    ]);
    this.#spawn("buildbot", master, masterEnv);
    await this.#until(() => this.#log().includes("BuildMaster is running"), "the master");
    this.#spawn("buildbot-worker", worker, { ...env, DEVICE: this.device, KEY: WORKER_SECRET });
  }

  /** Announces a commit, and resolves to the link of its finished build. */
  async build({ revision, message, files }: GitCommit, project = REPOSITORY): Promise<string> {
    const body = new URLSearchParams({
      revision,
      project,
      comments: message,
      files: JSON.stringify(files.map(({ path }) => path)),
      author: "author",
      branch: "main",
      repository: `https://github.example.invalid/${REPOSITORY}`,
    });
    await fetch(`${this.url}change_hook/base`, { method: "POST", body });
    return this.#nextBuild();
  }

  /** Presses a build's Rebuild button. */
  async rebuild(link: string): Promise<string> {
    await fetch(link.replace("#", "api/v2"), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "rebuild", params: {} }),
    });
    return this.#nextBuild();
  }

  async close(): Promise<void> {
    for (const { child } of this.#processes) child.kill("SIGKILL");
    await Promise.all(this.#processes.map(({ closed }) => closed));
    await rm(this.folder, { recursive: true, force: true });
  }

  async #nextBuild(): Promise<string> {
    const path = `builders/1/builds/${++this.#builds}`;
    await this.#until(async () => {
      const response = await fetch(`${this.url}api/v2/${path}`);
      return ((await response.json()) as { builds?: { complete: boolean }[] }).builds?.[0]
        ?.complete;
    }, path);
    return `${this.url}#/${path}`;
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
    await waitFor(probe, { timeoutMs: 40_000, what }).catch((error: unknown) => {
      throw new Error(`${String(error)}. The master's log ends:\n${this.#log().slice(-4000)}`);
    });
  }
}
