import { startGitHub, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { startApp } from "../support/start-app.js";

export const CREATE = "issues/create-comment";
export const EDIT = "issues/update-comment";
export const SOURCE = "llvm/lib/IR/Type.cpp";

/** A report that each pull request from `newPull` is to blame for. */
export function report(builder = "builder-1", name = "Width") {
  const url = `https://buildbot.example.org/#/builders/${builder.replace(/\D/g, "") || 1}/builds/1`;
  const log = `${SOURCE}:3:7: error: use of undeclared identifier '${name}'`;
  return llvmComment(log, { builder, url });
}

/** The real server and the GitHub that it talks to. */
export class Deployment {
  replicas = [];
  #owners = 0;

  /** `ownProcess` goes to `startApp`, and `allowErrors` to each App. */
  constructor(private readonly options = {}) {}

  get app() {
    return this.replicas[0];
  }

  async startGitHub() {
    this.github ??= await startGitHub();
  }

  async addReplica(env = {}) {
    await this.startGitHub();
    const { ownProcess, allowErrors = false } = this.options;
    const app = await startApp({
      github: this.github,
      env: { RECHECK_SECONDS: "4", ...env },
      ownProcess,
    });
    app.allowErrors = allowErrors;
    this.replicas.push(app);
    return app;
  }

  async close() {
    // Together, so that no App waits for a request that GitHub was told to leave hanging.
    await Promise.all([...this.replicas.splice(0).map((app) => app.close()), this.github?.close()]);
    this.github = undefined;
  }

  /** Unless given a repository, in an installation of its own, so that tests share no limit. */
  newPull(repo = this.github.addRepo(`owner-${++this.#owners}/compiler`)) {
    return repo.addPull({ files: [SOURCE] });
  }

  async reportedPull(repo?) {
    const pull = this.newPull(repo);
    expect(await pull.comment("llvm-ci", report())).toBe(202);
    return pull;
  }

  async answeredPull(repo?) {
    const pull = await this.reportedPull(repo);
    await answered(pull);
    await this.app.idle();
    return pull;
  }

  /** No job is left, not even for later. */
  async drained(app = this.app) {
    const { webhooks } = this.github;
    const isDrained = async () => {
      const { inFlight, sent } = webhooks;
      const values = await metricsOf(app);
      const counts = ["ready", "running", "delayed"].map((it) => values[`jobs{state="${it}"}`]);
      return inFlight === 0 && webhooks.sent === sent && counts.every((count) => count === 0);
    };
    await waitFor(isDrained, { timeoutMs: 100_000, what: "the queue to drain" });
    await app.idle();
  }

  /** Its log lines that name this thread. */
  logOf({ repo, number }) {
    return linesOf(this.app).filter(({ thread }) => thread === `${repo.fullName}#${number}`);
  }

  requestsAbout({ repo }, operation?) {
    const all = operation ? this.github.requestsTo(operation) : this.github.requests;
    return all.filter(({ path }) => path.startsWith(`/repos/${repo.fullName}/`));
  }
}

/** One server for all of a file's tests. */
export function useSharedApp(env = {}, options = {}) {
  const deployment = new Deployment(options);
  beforeAll(() => deployment.addReplica(env));
  afterAll(() => deployment.close());
  return deployment;
}

/** Each test adds its own servers. */
export function useDeployment(options = {}) {
  const deployment = new Deployment(options);
  afterEach(() => deployment.close());
  return deployment;
}

export function answered(pull, text = "Width", timeoutMs = 45_000) {
  const what = `a comment with "${text}" on ${pull.url}`;
  const find = () => pull.appComments.find(({ body }) => body.includes(text));
  return waitFor(find, { timeoutMs, what });
}

export function linesOf({ output }) {
  const wholeLines = output.split("\n").slice(0, -1);
  return wholeLines.map((line) => JSON.parse(line));
}

/** By series, without the App's prefix. */
export async function metricsOf(app) {
  const series = (await app.metrics()).matchAll(/^buildbot_triage_(\S+) (\S+)$/gm);
  return Object.fromEntries([...series].map(([, name, value]) => [name, Number(value)]));
}

export async function statusOf(app, path) {
  return (await fetch(app.url + path)).status;
}
