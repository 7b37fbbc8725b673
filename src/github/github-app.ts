import { LRUCache } from "lru-cache";
import { pino } from "pino";
import { Probot, type ProbotOctokit } from "probot";
import { z } from "zod";
import { Connection, QUIET_LOG, withTimeoutAndVersion } from "./connection.js";
import { isRequestError } from "./errors.js";
import type { Comment } from "./schemas.js";

export interface Credentials {
  appId: number;
  privateKey: string;
  secret: string;
  baseUrl: string;
}

const appAuthentication = z.object({ appId: z.coerce.number() });

export function createProbot(credentials: Credentials): Probot {
  // Probot logs whole payloads and requests. The callers here log what went wrong, and no more.
  return new Probot({ ...credentials, log: pino({ level: "silent" }) });
}

/** The App's identity, with one connection, and so one rate limit, for each installation. */
export class GitHubApp {
  private id: number | undefined;
  private profile: { slug?: string; html_url: string } | null = null;
  private readonly connections = new LRUCache<number, Connection>({
    max: 2000,
    memoMethod: (installation) => this.open(installation),
  });

  private constructor(
    private readonly probotClient: ProbotOctokit,
    private readonly writesPerMinute: number,
  ) {}

  /** Takes the key and GitHub's address from a Probot. It calls nobody. */
  static async signIn(probot: Probot, writesPerMinute = 0): Promise<GitHubApp> {
    return new GitHubApp(await probot.auth(), writesPerMinute);
  }

  /** Without an installation, it connects as the App itself. */
  connect(installation = 0): Connection {
    return this.connections.memo(installation);
  }

  /** A marker alone proves nothing, as anybody can type one. */
  async wrote({ appId, isBot, author }: Comment): Promise<boolean> {
    if (appId !== null) {
      this.id ??= appAuthentication.parse(await this.probotClient.auth({ type: "app" })).appId;
      return appId === this.id;
    }
    if (!isBot) return false;
    return author === `${(await this.readProfile())?.slug ?? ""}[bot]`;
  }

  /** The page on GitHub at which an owner installs the App. */
  async installUrl(): Promise<string | null> {
    const profile = await this.readProfile();
    return profile && `${profile.html_url}/installations/new`;
  }

  lowestQuota(): number | null {
    const quotas = [...this.connections.values()].flatMap(({ quota }) =>
      quota && quota.resetAt > Date.now() ? quota.remaining : [],
    );
    return quotas.length > 0 ? Math.min(...quotas) : null;
  }

  private async readProfile() {
    return (this.profile ??= (await this.connect().client.request("GET /app")).data);
  }

  private open(installationId: number): Connection {
    if (installationId === 0) return new Connection(this.createClient());
    // Without `request`, Probot would renew a token on github.com, whatever the base URL.
    const client = this.createClient({ installationId, request: this.createClient().request });
    // A rejected token was revoked, and asking for a new one tells whether the installation was.
    const recheck = async (error: unknown) =>
      isRequestError(error) && error.status === 401
        ? await client.auth({ type: "installation", installationId, refresh: true }).then(
            () => error,
            (refusal: unknown) => refusal,
          )
        : error;
    return new Connection(client, this.writesPerMinute, recheck);
  }

  /**
   * Probot's own clients repeat a POST that got a 502, which can post a comment four times. These
   * have the same credentials, but neither retry nor sleep through a rate limit.
   */
  private createClient(auth: object = {}): ProbotOctokit {
    const Octokit = this.probotClient.constructor as typeof ProbotOctokit;
    const { request } = this.probotClient.request.endpoint.DEFAULTS;
    return new Octokit({
      auth,
      retry: { enabled: false },
      throttle: { enabled: false },
      log: QUIET_LOG,
      request: {
        ...request,
        fetch: withTimeoutAndVersion(request?.fetch as typeof fetch | undefined),
      },
    });
  }
}
