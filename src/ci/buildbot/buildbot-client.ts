import type { Build } from "../../verdict/build.js";
import { parseBuildLink, type BuildLink } from "./build-link.js";
import { BuildbotError, NotFound } from "./buildbot-error.js";
import { Connection } from "./connection.js";
import { LIMITS, type Limits } from "./limits.js";
import { MasterApi } from "./master-api.js";
import { baseOf, masterOf } from "./masters.js";
import { Memo } from "./memo.js";
import { readLogs, type Digest, type FailedLogs } from "./read-logs.js";
import { readNeighbours } from "./read-neighbours.js";
import { hasFailed, type BuildResource } from "./resources.js";

export interface BuildReading extends Pick<Build, "revision" | "logs" | "logsComplete"> {
  /** The step is the first that failed. */
  header: {
    builder: string | null;
    worker: string | null;
    step: number | null;
    stepName: string | null;
  };
  /** False while it runs: more steps may fail, so it is worth reading again. */
  complete: boolean;
  failed: boolean;
}

export interface BuildbotClientOptions {
  /** The only addresses that are ever called. */
  masters: readonly URL[];
  digest: Digest;
  limits?: Partial<Limits>;
}

/** Whatever goes wrong with a master is thrown as a `BuildbotError`. */
export class BuildbotClient {
  readonly #masters: readonly URL[];
  readonly #digest: Digest;
  readonly #limits: Limits;
  readonly #memo: Memo;
  readonly #connections = new Map<URL, Connection>();

  constructor({ masters, digest, limits }: BuildbotClientOptions) {
    this.#masters = masters;
    this.#digest = digest;
    this.#limits = { ...LIMITS, ...limits };
    this.#memo = new Memo(this.#limits.cacheBytes);
  }

  knows(url: string): boolean {
    return parseBuildLink(url, this.#masters) !== null;
  }

  async readBuild(url: string): Promise<BuildReading> {
    const link = this.#linkOf(url);
    const api = this.#apiOf(link);
    const build = await api.build(link);
    const { builder, worker, revision } = build.properties;
    const step = (await api.steps(link, build)).find(hasFailed);
    const { logs, logsComplete } = await this.#logsOf(link, build);
    return {
      header: { builder, worker, step: step?.number ?? null, stepName: step?.name ?? null },
      complete: build.complete,
      failed: build.complete ? hasFailed(build) : step !== undefined,
      revision,
      logs,
      logsComplete: logsComplete && build.complete,
    };
  }

  async readNeighbours(url: string): Promise<Pick<Build, "before" | "after">> {
    const link = this.#linkOf(url);
    const fingerprintsOf = async (other: BuildLink, build: BuildResource) => {
      const { fingerprints, logsComplete } = await this.#logsOf(other, build);
      // A list that lacks a failure would say that the failure was gone.
      return logsComplete ? fingerprints : null;
    };
    return readNeighbours({ api: this.#apiOf(link), limits: this.#limits, fingerprintsOf }, link);
  }

  async ping(url: URL): Promise<void> {
    const master = masterOf(url, this.#masters);
    if (!master)
      throw new BuildbotError(`${url.href} is not in BUILDBOT_URLS`, { permanent: true });
    await this.#apiOf({ master, base: baseOf(url).href })
      .ping()
      .catch((error: unknown) => {
        if (!(error instanceof NotFound)) throw error;
        throw new BuildbotError(`${url.href} has no REST API at api/v2`, { permanent: true });
      });
  }

  #logsOf(link: BuildLink, build: BuildResource): Promise<FailedLogs> {
    const api = this.#apiOf(link);
    const read = async () => {
      const steps = await api.steps(link, build);
      return readLogs({ api, digest: this.#digest, limits: this.#limits }, link, steps);
    };
    return this.#memo.get(
      `logs ${link.url} ${build.results}`,
      () => this.#connectionTo(link.master).reading(read),
      () => build.complete,
    );
  }

  #linkOf(url: string): BuildLink {
    const link = parseBuildLink(url, this.#masters);
    if (link) return link;
    throw new BuildbotError("The link is not to a build on a master in BUILDBOT_URLS", {
      permanent: true,
    });
  }

  #apiOf({ master, base }: Pick<BuildLink, "master" | "base">): MasterApi {
    return new MasterApi(base, this.#connectionTo(master), this.#memo);
  }

  #connectionTo(master: URL): Connection {
    const connection =
      this.#connections.get(master) ?? new Connection(master, this.#masters, this.#limits);
    this.#connections.set(master, connection);
    return connection;
  }
}
