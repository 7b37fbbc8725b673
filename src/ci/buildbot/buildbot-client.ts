import { LRUCache } from "lru-cache";
import { pullRequestOf } from "../../history/claims.js";
import type { BuildStatus, BuildStep } from "../../verdict/build.js";
import type { Commit } from "../../verdict/timeline.js";
import { CiError, type CiProvider, type DigestLog } from "../provider.js";
import type { Neighbours, StepsReading } from "../provider.js";
import { Connection, LIMITS, NotFound, type Limits } from "./connection.js";
import { MasterApi } from "./master-api.js";
import { baseOf, linkToBuild, masterOf, parseBuildLink, type BuildLink } from "./masters.js";
import { readLogs } from "./read-logs.js";
import { revisionOf, toSha, type BuildResource, type SourceStamp } from "./resources.js";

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
  readonly #connections = new Map<URL, Connection>();
  readonly #answers: LRUCache<string, object, () => Promise<object>>;
  /** By master and build request. */
  readonly #stamps = new LRUCache<string, SourceStamp[]>({ max: 20_000 });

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
      toStatus(link, await this.#apiOf(link).build(link)),
    );
    if (status.result === "running") this.#answers.delete(link.url);
    return status;
  }

  async listNeighbours({ url, number }: BuildStatus): Promise<Neighbours> {
    const link = this.#linkOf(url);
    const api = this.#apiOf(link);
    const from = number - this.#limits.buildsBefore;
    const listed = await api.builds(link, from, number + this.#limits.buildsAfter);

    const keyOf = (request: number) => `${link.base} ${request}`;
    const unknown = listed
      .map((it) => it.buildrequestid)
      .filter((id) => !this.#stamps.get(keyOf(id)));
    for (const [id, stamps] of await api.sourceStamps(unknown)) this.#stamps.set(keyOf(id), stamps);
    const builds = listed.map((build) => {
      const stamps = this.#stamps.get(keyOf(build.buildrequestid)) ?? [];
      const branch = stamps[0]?.branch?.replace(/^refs\/heads\//, "") ?? "";
      const source = { revision: revisionOf(build, stamps), branch: branch === "" ? null : branch };
      return { ...toStatus(link, build), ...source };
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

  async ping(url: URL): Promise<void> {
    const master = masterOf(url, this.#masters);
    if (!master) throw new CiError(`${url.href} is not in BUILDBOT_URLS`, { permanent: true });
    await this.#apiOf({ master, base: baseOf(url).href })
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

  #apiOf({ master, base }: Pick<BuildLink, "master" | "base">): MasterApi {
    return new MasterApi(base, this.#connectionTo(master));
  }

  #connectionTo(master: URL): Connection {
    const connection =
      this.#connections.get(master) ?? new Connection(master, this.#masters, this.#limits);
    this.#connections.set(master, connection);
    return connection;
  }
}

function toStatus(builder: BuildLink, build: BuildResource): BuildStatus {
  const { number, complete, complete_at, results, properties } = build;
  return {
    url: linkToBuild(builder, number).url,
    builderUrl: `${builder.base}#/builders/${builder.builder}`,
    builder: properties.buildername,
    worker: properties.workername,
    number,
    result: complete ? results : "running",
    finishedAt: complete && complete_at ? complete_at * 1000 : null,
  };
}
