import { z } from "zod";
import { NotFound, type MasterConnection } from "./connection.js";
import type { BuildLink } from "./masters.js";
import * as resource from "./resources.js";

type Query = Record<string, string | number | (string | number)[]>;

const request = z.object({ buildrequestid: z.number(), buildsetid: z.number() });
const buildset = resource.buildset.extend({ bsid: z.number() });

const answers = {
  builders: z.object({ builders: z.array(resource.builder) }),
  workers: z.object({ workers: z.array(resource.worker) }),
  // Buildbot wraps even a single resource in an array.
  build: z.object({ builds: z.tuple([resource.build]) }),
  builds: z.object({ builds: z.array(resource.build) }),
  steps: z.object({ steps: z.array(resource.step) }),
  logs: z.object({ logs: z.array(resource.log) }),
  lines: z.object({ logchunks: z.array(z.object({ content: z.string() })) }),
  changes: z.object({ changes: z.array(resource.change) }),
  requests: z.object({ buildrequests: z.array(request) }),
  buildsets: z.object({ buildsets: z.array(buildset) }),
};

/** The calls of Buildbot's REST API that are the same from 3.7 to 4.3. */
export class MasterApi {
  constructor(
    private readonly base: string,
    private readonly connection: MasterConnection,
  ) {}

  async ping(): Promise<void> {
    await this.#get("builders", { limit: 1 }, answers.builders);
  }

  /** Properties come with the build: on 3.7, a build's `properties` path answers for another one. */
  async build(link: BuildLink): Promise<resource.BuildResource> {
    const query = { property: resource.PROPERTIES };
    return (await this.#get(pathOf(link), query, answers.build)).builds[0];
  }

  async builds({ builder }: BuildLink, from: number, to: number) {
    const query = { number__ge: from, number__le: to, property: resource.PROPERTIES };
    const { builds } = await this.#get(`builders/${builder}/builds`, query, answers.builds);
    return builds.toSorted((a, b) => a.number - b.number);
  }

  async latestBuilds(builder: number, limit: number) {
    const query = { order: "-number", limit, property: resource.PROPERTIES };
    return (await this.#get(`builders/${builder}/builds`, query, answers.builds)).builds.reverse();
  }

  /** Of all builders, oldest first. `time` is in seconds. */
  async buildsFinishedSince(time: number, limit: number) {
    const order = ["complete_at", "buildid"];
    const query = {
      complete_at__ge: Math.max(time, 1),
      order,
      limit,
      property: resource.PROPERTIES,
    };
    return (await this.#get("builds", query, answers.builds)).builds;
  }

  async lastFinishedBuild() {
    const query = { complete_at__ge: 1, order: "-complete_at", limit: 1, property: "buildername" };
    return (await this.#get("builds", query, answers.builds)).builds[0];
  }

  async builders() {
    return (await this.#get("builders", {}, answers.builders)).builders;
  }

  async worker(name: string) {
    const found = await this.#get(`workers/${encodeURIComponent(name)}`, {}, answers.workers).then(
      ({ workers }) => workers,
      emptyIfNotFound,
    );
    return found[0];
  }

  async steps(link: BuildLink): Promise<resource.StepResource[]> {
    return (await this.#get(`${pathOf(link)}/steps`, {}, answers.steps)).steps;
  }

  async logs(link: BuildLink, step: number): Promise<resource.LogResource[]> {
    return (await this.#get(`${pathOf(link)}/steps/${step}/logs`, {}, answers.logs)).logs;
  }

  /** Unlike `raw`, this marks which lines are Buildbot's headers. */
  async lines({ logid }: resource.LogResource, offset: number, limit: number): Promise<string> {
    const path = `logs/${logid}/contents`;
    const { logchunks } = await this.#get(path, { offset, limit }, answers.lines);
    return logchunks.map(({ content }) => content).join("");
  }

  /** By build request. It takes two calls, however many are asked for. */
  async buildsets(buildrequestid: number[]): Promise<Map<number, resource.Buildset | undefined>> {
    if (buildrequestid.length === 0) return new Map();
    const requests = await this.#get("buildrequests", { buildrequestid }, answers.requests).then(
      ({ buildrequests }) => buildrequests,
      emptyIfNotFound,
    );
    const bsid = [...new Set(requests.map(({ buildsetid }) => buildsetid))];
    // With no filter, the master would list every buildset that it has.
    if (bsid.length === 0) return new Map();
    const { buildsets } = await this.#get("buildsets", { bsid }, answers.buildsets);
    const byId = new Map(buildsets.map((each) => [each.bsid, each]));
    return new Map(requests.map((each) => [each.buildrequestid, byId.get(each.buildsetid)]));
  }

  /** Oldest first. */
  async changes(link: BuildLink): Promise<resource.ChangeResource[]> {
    const changes = await this.#get(`${pathOf(link)}/changes`, {}, answers.changes).then(
      (answer) => answer.changes,
      emptyIfNotFound,
    );
    return changes.toSorted((a, b) => a.changeid - b.changeid);
  }

  #get<T>(path: string, query: Query, schema: z.ZodType<T>): Promise<T> {
    const url = new URL(`api/v2/${path}`, this.base);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat()) url.searchParams.append(name, String(value));
    }
    return this.connection.get(url, schema);
  }
}

function pathOf({ builder, number }: BuildLink): string {
  return `builders/${builder}/builds/${number}`;
}

function emptyIfNotFound(error: unknown): never[] {
  if (error instanceof NotFound) return [];
  throw error;
}
