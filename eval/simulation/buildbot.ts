import type { Builder } from "../world/builders.js";
import { printLogs } from "../world/print-logs.js";
import { itemAt, Random } from "../world/random.js";
import * as worlds from "../world/world.js";
import type { Build, Commit, Step, World } from "../world/world.js";
import { pageOf, select, toRow, toRows, type Fields, type Row } from "./buildbot-query.js";
import { findRoute, NOT_FOUND, type Answer, type Routes } from "./http.js";
import { Master } from "./master.js";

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
/** A commit's change and source stamp have this id. A build's request and buildset have its own. */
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
  buildsetid: ({ id }) => id,
  builderid: ({ worker }) => worker.builder.id,
};
const BUILDSET: Fields<Build> = {
  bsid: ({ id }) => id,
  parent_buildid: () => null,
  reason: ({ isForced }) =>
    isForced
      ? "A build was forced by 'triage'"
      : "The SingleBranchScheduler scheduler named 'main' triggered this build",
  sourcestamps: ({ commit }) => [stampOf(commit)],
};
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
const FORCE_SCHEDULER = {
  name: "force",
  all_fields: ["reason", "branch", "revision"].map((name) => ({ name, type: "text" })),
};

/** Buildbot's REST API, answering from the world as it stands at `Date.now()`. */
export function buildbotOf(world: World): (url: URL, init: RequestInit) => Answer {
  const master = new Master(world);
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
      const [build] = started(withIds(master.buildsOf(Number(builder)), [number]));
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
    builds: (query) =>
      listBuilds(master.finishedSince(Number(query.get("complete_at__ge")) * 1000), query),
    "builders/*/builds": (query, id) => {
      const from = Number(query.get("number__ge") ?? 0);
      const until = Number(query.get("number__le") ?? Infinity);
      return listBuilds(
        started(master.buildsOf(Number(id)).slice(Math.max(from - 1, 0), until)),
        query,
      );
    },
    "builders/*/forceschedulers": () => ({ forceschedulers: [FORCE_SCHEDULER] }),
    "workers/*": () => ({ workers: [{ workerinfo: { admin: "admin@example.org" } }] }),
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
      buildsets: toRows(started(withIds(world.builds, query.getAll("bsid"))), BUILDSET),
    }),
    "buildsets/*": (_, id = "") => ({
      buildsets: toRows(started(withIds(world.builds, [id])), BUILDSET),
    }),
    changes: (query) => ({ changes: toRows(landed(world.commits), CHANGE, query) }),
    "sourcestamps/*/changes": (_, id = "") => ({
      changes: toRows(landed(withIds(world.commits, [id])), CHANGE),
    }),
  };

  return ({ pathname, searchParams }, { body: sent }) => {
    if (world.outages.some(({ from, until }) => from <= Date.now() && Date.now() < until))
      return { status: 502, body: {} };
    if (pathname === "/api/v2/forceschedulers/force") {
      const { params } = JSON.parse(sent as string) as {
        params: { builderid: number; revision: string };
      };
      const { id } = master.force(params.builderid, params.revision);
      return { status: 200, body: { result: [id, { [params.builderid]: id }] } };
    }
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

function propertiesOf({ worker, commit, isForced }: Build, names: string[]): Row {
  const { builder } = worker;
  const otherRepository = () => new Random(Math.floor(commit.index / 200)).hex(40);
  const all = {
    buildername: builder.name,
    workername: worker.name,
    scheduler: isForced ? "force" : "main",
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
