import { LRUCache } from "lru-cache";
import { pullRequestOf } from "../../history/claims.js";
import type { BuildStatus, BuildStep } from "../../verdict/build.js";
import type { Commit } from "../../verdict/timeline.js";
import { CiError, type CiProvider, type DigestLog } from "../provider.js";
import type { Neighbours, StepsReading } from "../provider.js";
import { MasterConnection, LIMITS, NotFound, type Limits } from "./connection.js";
import { MasterApi } from "./master-api.js";
import { MasterFeed } from "./master-feed.js";
import { baseOf, masterOf, parseBuildLink, type BuildLink } from "./masters.js";
import { readLogs } from "./read-logs.js";
import { toSha, toStatus } from "./resources.js";
import { SourceStamps } from "./source-stamps.js";

const EMAIL_ADDRESS = /\s*<[^<>]*>\s*$/;

export interface BuildbotClientOptions {
  /** The only addresses that are ever called. */
  masters: readonly URL[];
  digest: DigestLog;
  limits?: Partial<Limits>;
}

export class BuildbotClient implements CiProvider {
  readonly #masters: readonly URL[];
  readonly #digest: DigestLog;
  readonly #limits: Limits;
  readonly #connections = new Map<URL, MasterConnection>();
  readonly #answers: LRUCache<string, object, () => Promise<object>>;
  readonly #stamps = new LRUCache<string, SourceStamps>({
    max: 100,
    memoMethod: () => new SourceStamps(),
  });

  constructor({ masters, digest, limits }: BuildbotClientOptions) {
    this.#masters = masters;
    this.#digest = digest;
    this.#limits = { ...LIMITS, ...limits };
    this.#answers = new LRUCache({
      maxSize: this.#limits.cacheBytes,
      sizeCalculation: (value, key) => key.length + JSON.stringify(value).length,
      // A copy, since a slice of a long log would keep the whole of it alive.
      fetchMethod: async (_key, _stale, { context: load }) => structuredClone(await load()),
      ignoreFetchAbort: true,
    });
  }

  knows(url: string): boolean {
    return parseBuildLink(url, this.#masters) !== null;
  }

  async readStatus(url: string): Promise<BuildStatus> {
    const link = this.#linkOf(url);
    const status = await this.#remember(link.url, async () =>
      toStatus(link.base, link.builder, await this.#apiOf(link).build(link)),
    );
    if (status.result === "running") this.#answers.delete(link.url);
    return status;
  }

  async listNeighbours({ url, number }: BuildStatus): Promise<Neighbours> {
    const link = this.#linkOf(url);
    const api = this.#apiOf(link);
    const from = number - this.#limits.buildsBefore;
    const listed = await api.builds(link, from, number + this.#limits.buildsAfter);
    const sourceOf = await this.#stamps.memo(link.base).describe(api, listed);
    const builds = listed.map((build) => {
      const { repository, ...source } = sourceOf(build);
      return { ...toStatus(link.base, link.builder, build), ...source };
    });
    return { builds, hasOlder: from > 1 };
  }

  readSteps(build: BuildStatus): Promise<BuildStep[]> {
    const link = this.#linkOf(build.url);
    return this.#rememberIfFinished(build, "steps", async () =>
      (await this.#apiOf(link).steps(link)).map(({ number, name, results, state_string }) => ({
        number,
        name,
        result: results,
        description: state_string,
      })),
    );
  }

  readLogs(build: BuildStatus, steps: BuildStep[]): Promise<StepsReading> {
    const link = this.#linkOf(build.url);
    const sources = { api: this.#apiOf(link), digest: this.#digest, limits: this.#limits };
    return this.#rememberIfFinished(build, `logs ${steps.map(({ number }) => number).join()}`, () =>
      this.#connectionTo(link.master).reading(() => readLogs(sources, link, steps)),
    );
  }

  readChanges(build: BuildStatus): Promise<Commit[]> {
    const link = this.#linkOf(build.url);
    return this.#rememberIfFinished(build, "changes", async () => {
      const changes = (await this.#apiOf(link).changes(link)).slice(-this.#limits.changes);
      return changes.flatMap(({ revision, comments: message, author, files }) => {
        const sha = toSha(revision);
        if (sha === null) return [];
        return {
          ...{ sha, message, number: pullRequestOf(message), url: null, committedAt: null },
          author: author?.replace(EMAIL_ADDRESS, "") ?? null,
          // A hook may be told of only some files, and a rename is told under one name.
          ...{ files: files.map((path) => ({ path })), filesComplete: false },
        };
      });
    });
  }

  async readWorkerAdmin({ url, worker }: BuildStatus): Promise<string | null> {
    const found = worker === null ? null : await this.#apiOf(this.#linkOf(url)).worker(worker);
    const [line = ""] = found?.workerinfo?.admin?.trim().split("\n") ?? [];
    const name = line.replace(EMAIL_ADDRESS, "").slice(0, 100);
    return name === "" ? null : name;
  }

  /** The URL of the repository that a build's change names. */
  async readRepository(url: string): Promise<string | null> {
    const link = this.#linkOf(url);
    const build = await this.#apiOf(link).build(link);
    const sourceOf = await this.#stamps.memo(link.base).describe(this.#apiOf(link), [build]);
    return sourceOf(build).repository;
  }

  feedOf(master: string): MasterFeed {
    const base = baseOf(new URL(master));
    return new MasterFeed(base.href, this.#apiAt(base), this.#stamps.memo(base.href));
  }

  async ping(url: URL): Promise<void> {
    await this.#apiAt(url)
      .ping()
      .catch((error: unknown) => {
        if (!(error instanceof NotFound)) throw error;
        throw new CiError(`${url.href} has no REST API at api/v2`, { permanent: true });
      });
  }

  /** All who ask while an answer is on its way share it. */
  #remember<T extends object>(key: string, load: () => Promise<T>): Promise<T> {
    return this.#answers.forceFetch(key, { context: load }) as Promise<T>;
  }

  #rememberIfFinished<T extends object>(build: BuildStatus, part: string, load: () => Promise<T>) {
    return build.result === "running" ? load() : this.#remember(`${build.url} ${part}`, load);
  }

  #linkOf(url: string): BuildLink {
    const link = parseBuildLink(url, this.#masters);
    if (link) return link;
    throw new CiError("The link is not to a build on a master in BUILDBOT_URLS", {
      permanent: true,
    });
  }

  #apiAt(url: URL): MasterApi {
    const master = masterOf(url, this.#masters);
    if (!master) throw new CiError(`${url.href} is not in BUILDBOT_URLS`, { permanent: true });
    return this.#apiOf({ master, base: baseOf(url).href });
  }

  #apiOf({ master, base }: Pick<BuildLink, "master" | "base">): MasterApi {
    return new MasterApi(base, this.#connectionTo(master));
  }

  #connectionTo(master: URL): MasterConnection {
    const connection =
      this.#connections.get(master) ?? new MasterConnection(master, this.#masters, this.#limits);
    this.#connections.set(master, connection);
    return connection;
  }
}
