import { z } from "zod";
import type { FinishedBuild } from "../../verdict/build.js";
import { showsState } from "../provider.js";
import type { MasterApi } from "./master-api.js";
import { builderPage, toStatus, type BuildResource } from "./resources.js";
import type { SourceStamps } from "./source-stamps.js";

const PAGE_SIZE = 100;
/** A master may store a build's end a little after the time that it gives it. */
const OVERLAP_SECONDS = 5;
/** Of each builder, on a first start. The longer list is for one whose latest builds were trials. */
const RECENT_BUILDS = [10, 100];
/** The very newest may turn out to be a rebuild of an old revision. */
const ENOUGH_RESULTS = 2;

export const cursorSchema = z.object({
  /** When the newest build finished, in the master's whole seconds. */
  at: z.number(),
  /** The id and the end of each build that the next poll will list again. */
  seen: z.array(z.tuple([z.number(), z.number()])),
});

export type FeedCursor = z.output<typeof cursorSchema>;

export interface FedBuild extends FinishedBuild {
  /** The URL that its change names. */
  repository: string | null;
}

export interface FeedPage {
  builds: FedBuild[];
  cursor: FeedCursor;
  hasMore: boolean;
}

/** The builds of one master, in the order in which they finish. */
export class MasterFeed {
  constructor(
    private readonly base: string,
    private readonly api: MasterApi,
    private readonly stamps: SourceStamps,
  ) {}

  /** Each builder's latest builds, and a cursor after which every build is news. */
  async begin(): Promise<FeedPage> {
    const newest = await this.api.lastFinishedBuild();
    let page = await this.#listAfter({ at: newest?.complete_at ?? 0, seen: [] });
    while (page.hasMore) page = await this.#listAfter(page.cursor);
    return { ...page, builds: await this.before(page.cursor) };
  }

  /** Each builder's latest builds of those that a cursor has passed. */
  async before(cursor: FeedCursor): Promise<FedBuild[]> {
    const builds: FedBuild[] = [];
    for (const { builderid, tags } of await this.#activeBuilders()) {
      let own: FedBuild[] = [];
      for (const limit of RECENT_BUILDS) {
        const recent = await this.api.latestBuilds(builderid, limit);
        const old = recent.filter((build) => build.complete && !isNews(build, cursor));
        own = await this.#describe(old, false, () => isSilent(tags));
        if (recent.length < limit || own.filter(showsState).length >= ENOUGH_RESULTS) break;
      }
      builds.push(...own);
    }
    return builds;
  }

  /** Those of these builders' pages that are this master's, and no longer in its configuration. */
  async retiredAmong(builderUrls: string[]): Promise<string[]> {
    const own = builderUrls.filter((url) => url.startsWith(`${this.base}#`));
    if (own.length === 0) return [];
    const active = (await this.#activeBuilders()).map((it) => builderPage(this.base, it.builderid));
    // A master that is starting up has no builders yet.
    return active.length === 0 ? [] : own.filter((url) => !active.includes(url));
  }

  /** With nothing new, this is one request. */
  async next(cursor: FeedCursor): Promise<FeedPage> {
    const { fresh, ...page } = await this.#listAfter(cursor);
    // Tags matter only to a failure.
    const hasFailure = fresh.some(({ results }) => ["failure", "exception"].includes(results));
    const builders = hasFailure ? await this.api.builders() : [];
    const tagsOf = (id: number) => builders.find(({ builderid }) => builderid === id)?.tags ?? [];
    return { ...page, builds: await this.#describe(fresh, true, (id) => isSilent(tagsOf(id))) };
  }

  /** A master goes on listing a builder that was removed, with no master to run it. */
  async #activeBuilders() {
    return (await this.api.builders()).filter(({ masterids }) => masterids?.length !== 0);
  }

  /** Ids are given out at a build's start, so only the time of its end can serve as a cursor. */
  async #listAfter(cursor: FeedCursor) {
    // The page is longer by the builds that it repeats, so that it always gets further.
    const limit = PAGE_SIZE + cursor.seen.length;
    const listed = await this.api.buildsFinishedSince(cursor.at - OVERLAP_SECONDS, limit);
    const fresh = listed.filter((build) => build.complete && isNews(build, cursor));
    const ends = fresh.map((build): [number, number] => [build.buildid, build.complete_at ?? 0]);
    const at = Math.max(cursor.at, ...ends.map(([, end]) => end));
    const seen = [...cursor.seen, ...ends].filter(([, end]) => end >= at - OVERLAP_SECONDS);
    return { fresh, cursor: { at, seen }, hasMore: listed.length >= limit && fresh.length > 0 };
  }

  async #describe(
    builds: BuildResource[],
    isLive: boolean,
    isSilentBuilder: (id: number) => boolean,
  ): Promise<FedBuild[]> {
    const sourceOf = await this.stamps.describe(this.api, builds);
    return builds.map((build) => ({
      ...toStatus(this.base, build.builderid, build),
      ...sourceOf(build),
      isLive,
      isSilent: isSilentBuilder(build.builderid),
    }));
  }
}

function isNews({ buildid, complete_at }: BuildResource, { at, seen }: FeedCursor): boolean {
  return (complete_at ?? 0) >= at - OVERLAP_SECONDS && !seen.some(([id]) => id === buildid);
}

function isSilent(tags: string[]): boolean {
  return tags.some((tag) => tag.toLowerCase() === "silent");
}
