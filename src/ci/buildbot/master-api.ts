import { z } from "zod";
import type { BuildLink } from "./build-link.js";
import type { Connection } from "./connection.js";
import type { Memo } from "./memo.js";
import * as resource from "./resources.js";
import type { BuildResource, Change, Log, SourceStamp, Step } from "./resources.js";

type Query = Record<string, string | number | (string | number)[]>;

/** Buildbot wraps even a single resource in an array. */
const one = <T extends z.ZodType>(item: T) => z.tuple([item]);

const answers = {
  builders: z.object({ builders: z.array(z.object({})) }),
  build: z.object({ builds: one(resource.build) }),
  builds: z.object({ builds: z.array(resource.build) }),
  properties: z.object({ properties: one(resource.properties) }),
  steps: z.object({ steps: z.array(resource.step) }),
  logs: z.object({ logs: z.array(resource.log) }),
  lines: z.object({ logchunks: z.array(z.object({ content: z.string() })) }),
  changes: z.object({ changes: z.array(resource.change) }),
  request: z.object({ buildrequests: one(z.object({ buildsetid: z.number() })) }),
  buildset: z.object({ buildsets: one(z.object({ sourcestamps: z.array(resource.sourceStamp) })) }),
};

/** A `final` answer is kept. A `live` one is shared only while it is on its way. */
type Life = "final" | "live";

/** The calls of Buildbot's REST API that are the same from 3.7 to 4.3. */
export class MasterApi {
  constructor(
    private readonly base: string,
    private readonly connection: Connection,
    private readonly memo: Memo,
  ) {}

  async ping(): Promise<void> {
    await this.#get("builders", { limit: 1 }, answers.builders, "live");
  }

  build(link: BuildLink): Promise<BuildResource> {
    const path = pathOf(link);
    const load = async () => {
      const [build] = (await this.#get(path, {}, answers.build, "live")).builds;
      const { properties } = await this.#get(`${path}/properties`, {}, answers.properties, "live");
      return { ...build, properties: properties[0] };
    };
    return this.memo.get(`build ${link.url}`, load, ({ complete }) => complete);
  }

  async builds({ builder }: BuildLink, filter: Query): Promise<BuildResource[]> {
    const query = { ...filter, property: ["got_revision", "revision"] };
    return (await this.#get(`builders/${builder}/builds`, query, answers.builds, "live")).builds;
  }

  async steps(link: BuildLink, build: BuildResource): Promise<Step[]> {
    const path = `${pathOf(link)}/steps`;
    return (await this.#get(path, {}, answers.steps, build.complete ? "final" : "live")).steps;
  }

  async logs(link: BuildLink, step: Step): Promise<Log[]> {
    const path = `${pathOf(link)}/steps/${step.number}/logs`;
    return (await this.#get(path, {}, answers.logs, "live")).logs;
  }

  /** Unlike `raw`, this marks which lines are Buildbot's headers. */
  async lines({ logid }: Log, offset: number, limit: number): Promise<string> {
    const path = `logs/${logid}/contents`;
    const { logchunks } = await this.#get(path, { offset, limit }, answers.lines, "live");
    return logchunks.map(({ content }) => content).join("");
  }

  async sourceStamps({ buildrequestid }: BuildResource): Promise<SourceStamp[]> {
    const request = await this.#get(
      `buildrequests/${buildrequestid}`,
      {},
      answers.request,
      "final",
    );
    const path = `buildsets/${request.buildrequests[0].buildsetid}`;
    return (await this.#get(path, {}, answers.buildset, "final")).buildsets[0].sourcestamps;
  }

  async changesOf({ ssid }: SourceStamp): Promise<Change[]> {
    return (await this.#get(`sourcestamps/${ssid}/changes`, {}, answers.changes, "final")).changes;
  }

  /** Of all branches: a filter on anything but `changeid` makes 3.7 load every change to apply it. */
  async changesBetween(after: Change, upTo: Change, limit: number): Promise<Change[]> {
    const last = Math.min(upTo.changeid, after.changeid + limit);
    const range = { changeid__gt: after.changeid, changeid__le: last };
    const { changes } = await this.#get("changes", range, answers.changes, "final");
    // Asked for an order, 3.7 answers in the opposite one.
    return changes.toSorted((a, b) => a.changeid - b.changeid);
  }

  #get<T extends object>(path: string, query: Query, schema: z.ZodType<T>, life: Life): Promise<T> {
    const url = new URL(`api/v2/${path}`, this.base);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat()) url.searchParams.append(name, String(value));
    }
    const load = () => this.connection.get(url, schema);
    return this.memo.get(`${life} ${url.href}`, load, () => life === "final");
  }
}

function pathOf({ builder, number }: BuildLink): string {
  return `builders/${builder}/builds/${number}`;
}
