import { LRUCache } from "lru-cache";
import type { BuildSummary } from "../../verdict/build.js";
import type { MasterApi } from "./master-api.js";
import { toSha, type BuildResource, type Buildset } from "./resources.js";

/** The default reasons of force and try schedulers. */
const ASKED_FOR = /^(?:A build was forced|'try' job)/i;
const REVIEW_BRANCH = /^(?:refs\/)?(?:pull|merge-requests|changes)\/\d/;

export interface BuildSource extends Required<
  Pick<BuildSummary, "revision" | "branch" | "isTrial">
> {
  /** The URL that its change names. Null for a forced build that names none. */
  repository: string | null;
}

/** Finds out what one master's builds were asked to build, and remembers it. */
export class SourceStamps {
  /** By build request. */
  readonly #buildsets = new LRUCache<number, Buildset>({ max: 20_000 });
  /** These start builds of one unpatched commit, which a build's own properties describe in full. */
  readonly #plainSchedulers = new Set<string>();

  /** It takes at most two requests, however many builds there are. */
  async describe(
    api: MasterApi,
    builds: BuildResource[],
  ): Promise<(build: BuildResource) => BuildSource> {
    const unknown = builds.filter((build) => !this.#buildsetOf(build));
    const found = await api.buildsets(unknown.map(({ buildrequestid }) => buildrequestid));
    for (const build of unknown) {
      const buildset = found.get(build.buildrequestid);
      if (!buildset) continue;
      this.#buildsets.set(build.buildrequestid, buildset);
      const { scheduler } = build.properties;
      if (scheduler !== null && isPlain(build, buildset)) this.#plainSchedulers.add(scheduler);
    }
    return (build) => sourceOf(build, this.#buildsetOf(build) ?? { sourcestamps: [] });
  }

  #buildsetOf({ buildrequestid, properties }: BuildResource): Buildset | undefined {
    const { scheduler, revision, branch, repository } = properties;
    const isDescribed = this.#plainSchedulers.has(scheduler ?? "") && revision && repository;
    const described = { sourcestamps: [{ revision, branch, repository, patch: null }] };
    return this.#buildsets.get(buildrequestid) ?? (isDescribed ? described : undefined);
  }
}

/** A triggered build has its parent's source, and a forced one whatever was typed in. */
function isPlain(build: BuildResource, buildset: Buildset): boolean {
  const { revision, branch, repository, isTrial } = sourceOf(build, buildset);
  const { properties } = build;
  return (
    !isTrial &&
    buildset.parent_buildid === null &&
    /scheduler named/.test(buildset.reason ?? "") &&
    !/Triggerable|Try/.test(buildset.reason ?? "") &&
    revision !== null &&
    repository === properties.repository &&
    branch === branchName(properties.branch)
  );
}

function sourceOf(build: BuildResource, { sourcestamps, reason }: Buildset): BuildSource {
  const { properties } = build;
  const [stamp] = sourcestamps;
  const isPatched = sourcestamps.some(({ patch }) => patch !== null);
  const branch = branchName(stamp ? stamp.branch : properties.branch);
  const named = new Set([toSha(stamp?.revision), toSha(properties.revision)]);
  named.delete(null);
  const isOneCommit = sourcestamps.length <= 1 && !isPatched && named.size === 1;
  return {
    revision: isOneCommit ? ([...named][0] ?? null) : null,
    branch,
    repository: sourcestamps.find((each) => each.repository)?.repository ?? properties.repository,
    isTrial:
      isPatched ||
      properties.reason?.[1] === "Force Build Form" ||
      ASKED_FOR.test(reason ?? "") ||
      REVIEW_BRANCH.test(branch ?? "") ||
      properties.event === "pull_request" ||
      properties.pullrequesturl !== null,
  };
}

function branchName(branch: string | null | undefined): string | null {
  return branch ? branch.replace(/^refs\/heads\//, "") : null;
}
