import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { Connection, fetchWithTimeout, type Client } from "./connection.js";
import { isRequestError } from "./errors.js";
import type { Comment } from "./schemas.js";

export interface Credentials {
  appId: number;
  privateKey: string;
  secret: string;
  baseUrl: string;
}

interface ClientOptions {
  baseUrl: string;
  auth: { request: Client["request"] };
}

/** Only the function form switches these plugins off. */
const PlainOctokit = ProbotOctokit.defaults(({ auth, ...options }: ClientOptions) => ({
  ...options,
  // Probot would renew a token on github.com, whatever the base URL.
  auth: { ...auth, request: auth.request.defaults({ baseUrl: options.baseUrl }) },
  throttle: { enabled: false },
  retry: { enabled: false },
}));

/** The App's identity, with one connection, and so one rate limit, for each installation. */
export class GitHubApp {
  readonly probot: Probot;
  readonly id: number;
  private login: string | undefined;
  private readonly connections = new LRUCache<number, Promise<Connection>>({ max: 2000 });

  constructor(
    credentials: Credentials,
    log: Logger,
    private readonly writesPerMinute = 0,
  ) {
    this.id = credentials.appId;
    this.probot = new Probot({
      ...credentials,
      // Probot logs whole payloads and requests. The callers here log what went wrong, and no more.
      log: log.child({}, { level: "silent" }),
      Octokit: PlainOctokit,
      request: { fetch: fetchWithTimeout },
    });
  }

  /** Without an installation, as the App itself. */
  connect(installation = 0): Promise<Connection> {
    const connection = this.connections.get(installation) ?? this.open(installation);
    this.connections.set(installation, connection);
    return connection;
  }

  /** A marker alone proves nothing, as anybody can type one. */
  async wrote({ appId, isBot, author }: Comment): Promise<boolean> {
    if (appId !== null || !isBot) return appId === this.id;
    this.login ??= `${(await (await this.connect()).client.request("GET /app")).data?.slug ?? ""}[bot]`;
    return author === this.login;
  }

  async lowestQuota(): Promise<number | null> {
    const quotas = (await Promise.all(this.connections.values())).flatMap(({ quota }) =>
      quota && quota.resetAt > Date.now() ? quota.remaining : [],
    );
    return quotas.length > 0 ? Math.min(...quotas) : null;
  }

  private async open(installationId: number): Promise<Connection> {
    const octokit = await this.probot.auth(installationId);
    // A rejected token was revoked, and asking for a new one tells whether the installation was.
    const recheck = async (error: unknown) =>
      installationId !== 0 && isRequestError(error) && error.status === 401
        ? await octokit.auth({ type: "installation", installationId, refresh: true }).then(
            () => error,
            (refusal: unknown) => refusal,
          )
        : error;
    return new Connection(octokit, installationId === 0 ? 0 : this.writesPerMinute, recheck);
  }
}
