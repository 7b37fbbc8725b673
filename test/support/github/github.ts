import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Api, type RecordedRequest } from "./api.js";
import { appIdentity, type Registration } from "./app-identity.js";
import type { Fault } from "./faults.js";
import { Injection, type FaultScope } from "./injection.js";
import type { Quota } from "./quotas.js";
import { Repo, type RepoOptions } from "./repo.js";
import { API_ROOT, type Operation } from "./routes/match-route.js";
import { State } from "./state.js";
import { waitFor } from "./wait-for.js";
import { installationWebhook } from "./webhook-payloads.js";
import type { Delivery, Webhooks } from "./webhooks.js";

export interface GitHubOptions {
  /** False keeps no requests or deliveries, for a benchmark. */
  record?: boolean;
  hourlyQuota?: number;
}

/**
 * GitHub on loopback: the REST calls that the App makes, and the webhooks that it gets.
 *
 *     const github = await startGitHub();
 *     const app = await startApp({ github });
 *     const pull = github.addRepo("llvm/llvm-project").addPull({ files: ["llvm/lib/IR/Type.cpp"] });
 *     await pull.comment("llvm-ci", report);
 *     await app.idle();
 *     pull.appComments;
 */
export class GitHub {
  readonly waitFor = waitFor;
  readonly #state: State;
  readonly #api: Api;
  readonly #server = createServer((request, response) => {
    this.#api.handle(request, response).catch((error: unknown) => {
      response.writeHead(500).end(`The stand-in failed: ${String(error)}`);
    });
  });
  #host = "";

  constructor({ record = true, hourlyQuota = 5000 }: GitHubOptions) {
    this.#state = new State(record);
    this.#state.quotas.hourlyLimit = hourlyQuota;
    this.#api = new Api(this.#state);
  }

  async listen(): Promise<this> {
    // An idle connection that closes just as a client reuses it would be a fault nobody injected.
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.#host = `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    await this.#state.logHost.listen();
    return this;
  }

  async close(): Promise<void> {
    this.#state.logHost.close();
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  get apiUrl(): string {
    return `http://${this.#host}${API_ROOT}`;
  }

  /** What points the App or the CLI here. */
  get env() {
    return {
      APP_ID: String(appIdentity.id),
      PRIVATE_KEY: appIdentity.privateKey,
      WEBHOOK_SECRET: appIdentity.webhookSecret,
      GHE_HOST: this.#host,
      GHE_PROTOCOL: "http",
    };
  }

  get registration(): Registration {
    return this.#state.registration;
  }

  get webhooks(): Webhooks {
    return this.#state.webhooks;
  }

  get requests(): RecordedRequest[] {
    return this.#api.requests;
  }

  /** What the host of the jobs' logs was asked for. */
  get logRequests() {
    return this.#state.logHost.requests;
  }

  requestsTo(operation: Operation): RecordedRequest[] {
    return this.requests.filter((request) => request.operation === operation);
  }

  /** Repositories of one owner share an installation. */
  addRepo(fullName: string, options: RepoOptions = {}): Repo {
    const [owner = "", name = ""] = fullName.split("/");
    return new Repo(this.#state, owner, name, options);
  }

  userToken(login: string): string {
    const token = `ghp_${randomBytes(18).toString("hex")}`;
    this.#state.tokens.set(token, { login });
    return token;
  }

  /** On all of the owner's repositories. */
  install(owner: string): Promise<number> {
    const installation = this.#state.ensureInstallation(owner);
    const repos = this.#state.reposOf(owner);
    for (const repo of repos) repo.installation = installation;
    return this.webhooks.deliver(installationWebhook("created", this.#state, installation, repos));
  }

  uninstall(owner: string): Promise<number> {
    const installation = this.#state.installations.get(owner);
    if (!installation) throw new Error(`The App is not installed for ${owner}`);
    this.#state.installations.delete(owner);
    const repos = this.#state.reposOf(owner).filter((repo) => repo.installation);
    for (const repo of repos) repo.installation = null;
    return this.webhooks.deliver(installationWebhook("deleted", this.#state, installation, repos));
  }

  silently(act: () => unknown): void {
    this.webhooks.silently(act);
  }

  /** By default, the last delivery that the App itself did not cause. */
  redeliver(delivery = this.webhooks.deliveries.findLast(isFromOutside)): Promise<number> {
    if (!delivery) throw new Error("Nothing has been delivered");
    return this.webhooks.redeliver(delivery);
  }

  /** `account` is the owner of an installation, or a user's login. */
  setQuota(account: string, quota: Partial<Quota>): void {
    Object.assign(this.#state.quotas.of(account), quota);
  }

  inject(fault: Fault, scope: FaultScope = {}): Injection {
    const injection = new Injection(fault, scope);
    this.#api.injections.push(injection);
    return injection;
  }
}

function isFromOutside({ payload }: Delivery): boolean {
  return (payload.sender as { login: string } | undefined)?.login !== appIdentity.login;
}

export function startGitHub(options: GitHubOptions = {}): Promise<GitHub> {
  return new GitHub(options).listen();
}
