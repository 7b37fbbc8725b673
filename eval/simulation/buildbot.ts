import type { Builder } from "../world/builders.js";
import { printLogs } from "../world/print-logs.js";
import { itemAt, Random } from "../world/random.js";
import * as worlds from "../world/world.js";
import type { Build, Commit, Step, World } from "../world/world.js";
import { findRoute, NOT_FOUND, type Answer, type Routes } from "./http.js";

type Row = Record<string, unknown>;
type Fields<T> = Record<string, (item: T) => unknown>;

const RESULTS = { success: 0, failure: 2, retry: 5 };
/** A step's id is made from its build's, and a log's from its step's. */
const IDS_PER_PARENT = 32;
const SOURCE = {
  repository: `${worlds.GITHUB_URL}/${worlds.REPOSITORY}`,
  branch: "main",
  codebase: "",
};

const seconds = (time: number) => Math.floor(time / 1000);
const isComplete = ({ finishedAt }: Build) => finishedAt <= Date.now();
/** A commit's change, source stamp and buildset all have this id. */
const idOf = ({ index }: Commit) => index + 1;

const BUILD: Fields<Build> = {
  number: ({ number }) => number,
  buildid: ({ id }) => id,
  buildrequestid: ({ id }) => id,
  builderid: ({ worker }) => worker.builder.id,
  workerid: ({ worker }) => worker.id,
  complete: isComplete,
  started_at: ({ startedAt }) => seconds(startedAt),
  complete_at: (build) => (isComplete(build) ? seconds(build.finishedAt) : null),
  results: (build) => (isComplete(build) ? RESULTS[build.result] : null),
};
const REQUEST: Fields<Build> = {
  buildrequestid: ({ id }) => id,
  buildsetid: ({ commit }) => idOf(commit),
  builderid: ({ worker }) => worker.builder.id,
};
const BUILDSET: Fields<Commit> = { bsid: idOf, sourcestamps: (commit) => [stampOf(commit)] };
const CHANGE: Fields<Commit> = {
  changeid: idOf,
  revision: ({ sha }) => sha,
  author: ({ author }) => author,
  comments: worlds.messageOf,
  files: ({ edits }) => edits.map(({ path }) => path),
  project: ({ directories }) => directories.join(","),
  when_timestamp: ({ at }) => seconds(at),
  repository: () => SOURCE.repository,
  branch: () => SOURCE.branch,
  codebase: () => SOURCE.codebase,
};
const BUILDER: Fields<Builder> = {
  builderid: ({ id }) => id,
  name: ({ name }) => name,
  tags: ({ tests }) => tests,
};

/** Buildbot's REST API, answering from the world as it stands at `Date.now()`. */
export function buildbotOf(world: World): (url: URL) => Answer {
  const byBuilder = world.builders.map((): Build[] => []);
  for (const build of world.builds) byBuilder[build.worker.builder.id - 1]?.push(build);
  const started = (builds: (Build | undefined)[]) =>
    builds.filter((build): build is Build => build !== undefined && build.startedAt <= Date.now());
  const landed = (commits: (Commit | undefined)[]) =>
    commits.filter((commit): commit is Commit => commit !== undefined && commit.at <= Date.now());
  const withIds = <T>(items: T[], ids: string[]) => ids.map((id) => items[Number(id) - 1]);

  const listBuilds = (builds: Build[], query: URLSearchParams) => ({
    builds: select(builds, BUILD, query).map((build) => ({
      ...toRow(build, BUILD),
      properties: propertiesOf(build, query.getAll("property")),
    })),
  });
  const aboutBuild =
    (answer: (build: Build, query: URLSearchParams, step: number) => Row) =>
    (query: URLSearchParams, builder = "", number = "", step = "") => {
      const [build] = started(withIds(byBuilder[Number(builder) - 1] ?? [], [number]));
      return build && answer(build, query, Number(step));
    };
  const logsOf = (build: Build, number: number) =>
    printLogs(world, build, itemAt(build.steps, number)).map(({ name, lines }, index) => ({
      logid: (build.id * IDS_PER_PARENT + number) * IDS_PER_PARENT + index,
      name,
      slug: name.replace(/\W/g, "_"),
      type: name === "stdio" ? "s" : "t",
      lines: name === "stdio" ? withStreams(lines) : lines,
    }));

  const routes: Routes<URLSearchParams, Row | undefined> = {
    builders: (query) => ({ builders: toRows(world.builders, BUILDER, query) }),
    builds: (query) => listBuilds(started(world.builds), query),
    "builders/*/builds": (query, id) => listBuilds(started(byBuilder[Number(id) - 1] ?? []), query),
    "builders/*/builds/*": aboutBuild((build, query) => listBuilds([build], query)),
    "builders/*/builds/*/properties": aboutBuild((build) => ({
      properties: [propertiesOf(build, ["*"])],
    })),
    "builders/*/builds/*/changes": aboutBuild(({ changes }, query) => ({
      changes: toRows(changes, CHANGE, query).reverse(),
    })),
    "builders/*/builds/*/steps": aboutBuild((build) => ({
      steps: isComplete(build) ? build.steps.map(stepRow) : [],
    })),
    "builders/*/builds/*/steps/*/logs": aboutBuild((build, _, step) => ({
      logs: logsOf(build, step).map(({ lines, ...log }) => ({ ...log, num_lines: lines.length })),
    })),
    "logs/*/contents": (query, id) => {
      const step = Math.floor(Number(id) / IDS_PER_PARENT);
      const build = itemAt(world.builds, Math.floor(step / IDS_PER_PARENT) - 1);
      const { lines } = itemAt(logsOf(build, step % IDS_PER_PARENT), Number(id) % IDS_PER_PARENT);
      const content = pageOf(lines, query).map((line) => `${line}\n`);
      return { logchunks: [{ content: content.join("") }] };
    },
    buildrequests: (query) => ({
      buildrequests: toRows(
        started(withIds(world.builds, query.getAll("buildrequestid"))),
        REQUEST,
      ),
    }),
    "buildrequests/*": (_, id = "") => ({
      buildrequests: toRows(started(withIds(world.builds, [id])), REQUEST),
    }),
    buildsets: (query) => ({
      buildsets: toRows(landed(withIds(world.commits, query.getAll("bsid"))), BUILDSET),
    }),
    "buildsets/*": (_, id = "") => ({
      buildsets: toRows(landed(withIds(world.commits, [id])), BUILDSET),
    }),
    changes: (query) => ({ changes: toRows(landed(world.commits), CHANGE, query) }),
    "sourcestamps/*/changes": (_, id = "") => ({
      changes: toRows(landed(withIds(world.commits, [id])), CHANGE),
    }),
  };

  return ({ pathname, searchParams }) => {
    if (world.outages.some(({ from, until }) => from <= Date.now() && Date.now() < until))
      return { status: 502, body: {} };
    const body = findRoute(routes, pathname.replace("/api/v2/", ""), searchParams);
    return body ? { status: 200, body } : NOT_FOUND;
  };
}

function stampOf(commit: Commit): Row {
  return { ...SOURCE, ssid: idOf(commit), revision: commit.sha, patch: null };
}

function stepRow({ name, result }: Step, number: number): Row {
  const state_string = result === "success" ? name : `${name} (${result})`;
  return { number, name, results: RESULTS[result], state_string, complete: true };
}

function propertiesOf({ worker, commit }: Build, names: string[]): Row {
  const { builder } = worker;
  const otherRepository = () => new Random(Math.floor(commit.index / 200)).hex(40);
  const all = {
    buildername: builder.name,
    workername: worker.name,
    revision: commit.sha,
    got_revision: builder.hasSecondCheckout ? otherRepository() : commit.sha,
    ...SOURCE,
  };
  const wanted = Object.entries(all).filter(([name]) => names.includes(name) || names[0] === "*");
  return Object.fromEntries(wanted.map(([name, value]) => [name, [value, "Build"]]));
}

/** Each line of `stdio` starts with its stream, where `h` is Buildbot's own. */
function withStreams(lines: string[]): string[] {
  return [
    "h environment:",
    "h  HOME=/home/buildbot",
    ...lines.map((line) => (line.startsWith("command timed out") ? "h" : "o") + line),
    "hprogram finished with exit code 1",
  ];
}

function toRow<T>(item: T, fields: Fields<T>): Row {
  return Object.fromEntries(Object.entries(fields).map(([name, read]) => [name, read(item)]));
}

function toRows<T>(items: T[], fields: Fields<T>, query = new URLSearchParams()): Row[] {
  return select(items, fields, query).map((item) => toRow(item, fields));
}

const COMPARISONS: Record<string, (value: number, bound: number) => boolean> = {
  gt: (value, bound) => value > bound,
  ge: (value, bound) => value >= bound,
  lt: (value, bound) => value < bound,
  le: (value, bound) => value <= bound,
};

/** Buildbot's filters, order, offset and limit. */
function select<T>(items: T[], fields: Fields<T>, query: URLSearchParams): T[] {
  let found = items;
  for (const key of new Set(query.keys())) {
    const [name = "", operator = ""] = key.split("__");
    const [read, compare, wanted] = [fields[name], COMPARISONS[operator], query.getAll(key)];
    const bound = Number(wanted[0]);
    if (!read) continue;
    found = found.filter((item) => {
      const value = read(item);
      if (!compare) return wanted.includes(String(value)) !== (operator === "ne");
      return value !== null && compare(Number(value), bound);
    });
  }
  for (const key of query.getAll("order").reverse()) {
    const [read, sign] = [fields[key.replace("-", "")], key.startsWith("-") ? -1 : 1];
    found = found.toSorted((a, b) => sign * (Number(read?.(a)) - Number(read?.(b))));
  }
  return pageOf(found, query);
}

function pageOf<T>(items: T[], query: URLSearchParams): T[] {
  const offset = Number(query.get("offset"));
  return items.slice(offset, offset + Number(query.get("limit") ?? Infinity));
}
