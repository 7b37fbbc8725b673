import { RESULTS, type Build, type Change, type History } from "./history.js";

type Row = Record<string, unknown>;

const BUILD_PATH = /^builders\/(\d+)\/builds\/(\d+)(.*)$/;
const ANY_ID = /\d+/;

/** The answer to a GET below `api/v2/`, or undefined for a 404. */
export function answer(history: History, path: string, query: URLSearchParams): Row | undefined {
  const { builds, changes } = history;
  const [, builderId, number, rest] = BUILD_PATH.exec(path) ?? [];
  if (rest !== undefined) {
    const build = builds.find((b) => `${b.builderId}/${b.number}` === `${builderId}/${number}`);
    return build && answerAboutBuild(history, build, rest);
  }
  if (path.startsWith("workers/")) {
    const name = decodeURIComponent(path.slice("workers/".length));
    return { workers: [{ name, workerinfo: { admin: history.admins[name] ?? null } }] };
  }

  // A build's request, buildset and source stamp have ids of their own, each a step from the last.
  const id = Number(ANY_ID.exec(path));
  const buildAt = (offset: number) => builds.find((build) => build.id === id - offset);
  switch (path.replace(ANY_ID, "N")) {
    case "builders":
      return {
        builders: history.builders.map((name, index) => ({
          ...{ builderid: 30 + index, name, masterids: history.retired.has(name) ? [] : [1] },
          tags: history.tags[name] ?? [],
        })),
      };
    case "builds": {
      const rows = builds.map((build) => buildJson(history, build));
      const byEnd = rows.sort((a, b) => (a.complete_at ?? 0) - (b.complete_at ?? 0));
      return { builds: select(byEnd, query) };
    }
    case "builders/N/builds": {
      const own = builds.filter((build) => build.builderId === id);
      const rows = own.map((build) => buildJson(history, build));
      return { builds: select(rows, query) };
    }
    case "changes":
      return { changes: select(changes.map(changeJson), query).reverse() };
    case "buildrequests/N":
      return buildAt(100_000) && { buildrequests: [{ buildsetid: id + 100_000 }] };
    case "buildsets/N": {
      const build = buildAt(200_000);
      return build && { buildsets: [buildsetJson(history, build)] };
    }
    case "buildrequests":
      return { buildrequests: withIds(builds, query, "buildrequestid", 100_000).map(requestJson) };
    case "buildsets": {
      const found = withIds(builds, query, "bsid", 200_000);
      return { buildsets: found.map((build) => buildsetJson(history, build)) };
    }
    case "sourcestamps/N/changes": {
      const revision = buildAt(300_000)?.revision;
      return { changes: changes.filter((each) => each.revision === revision).map(changeJson) };
    }
    case "logs/N/contents": {
      const logs = builds.flatMap(({ steps }) => steps).flatMap((step) => step.logs);
      const lines = logs.find((log) => log.id === id)?.lines;
      const offset = Number(query.get("offset"));
      const page = lines?.slice(offset, offset + Number(query.get("limit") ?? Infinity));
      return page && { logchunks: [{ content: page.map((line) => `${line}\n`).join("") }] };
    }
    default:
      return undefined;
  }
}

function answerAboutBuild(history: History, build: Build, path: string): Row | undefined {
  switch (path.replace(ANY_ID, "N")) {
    case "":
      return { builds: [buildJson(history, build)] };
    case "/changes": {
      const { builds, changes } = history;
      const green = builds.findLast(
        (each) =>
          each.builderId === build.builderId && each.id < build.id && each.result === "success",
      );
      const after = (revision?: string) =>
        changes.findIndex((change) => change.revision === revision) + 1;
      const since = changes.slice(after(green?.revision), after(build.revision));
      return { changes: since.map(changeJson).reverse() };
    }
    case "/properties":
      return { properties: [buildJson(history, build).properties] };
    case "/steps":
      return {
        steps: build.steps.map(({ name, result }, number) => ({
          number,
          name,
          results: RESULTS[result],
          state_string: result === "success" ? name : `${name} (${result})`,
        })),
      };
    case "/steps/N/logs":
      return {
        logs: build.steps[Number(ANY_ID.exec(path))]?.logs.map(({ id, name, type, lines }) => ({
          logid: id,
          name,
          slug: name.replace(/\W/g, "_"),
          type,
          num_lines: lines.length,
        })),
      };
    default:
      return undefined;
  }
}

function buildJson({ changes }: History, build: Build) {
  const change = changes.find(({ revision }) => revision === build.revision);
  return {
    buildid: build.id,
    builderid: build.builderId,
    buildrequestid: build.id + 100_000,
    number: build.number,
    complete: build.result !== "running",
    started_at: build.startedAt,
    complete_at: build.result === "running" ? null : build.finishedAt,
    results: RESULTS[build.result],
    properties: {
      buildername: [build.builder, "Builder"],
      workername: [build.worker, "Worker"],
      revision: [build.revision, "Build"],
      branch: [change?.branch ?? null, "Build"],
      repository: [change?.repository ?? "", "Build"],
      scheduler: [build.forced ? "force" : build.patched ? "try" : "main", "Scheduler"],
      ...(build.forced && { reason: ["force build", "Force Build Form"] }),
      got_revision: [build.gotRevision ?? build.revision, "Git"],
    },
  };
}

function withIds(builds: Build[], query: URLSearchParams, field: string, offset: number) {
  const ids = new Set(query.getAll(field).map(Number));
  return builds.filter(({ id }) => ids.has(id + offset));
}

function requestJson({ id }: Build) {
  return { buildrequestid: id + 100_000, buildsetid: id + 200_000 };
}

function buildsetJson({ changes }: History, { id, revision, patched, forced }: Build) {
  const { branch = null, repository = "" } = changes.find((it) => it.revision === revision) ?? {};
  const patch = patched ? { level: 1 } : null;
  const scheduled = "The SingleBranchScheduler scheduler named 'main' triggered this build";
  return {
    bsid: id + 200_000,
    reason: forced ? "A build was forced by 'a': force build" : patched ? "'try' job" : scheduled,
    parent_buildid: null,
    sourcestamps: [{ ssid: id + 300_000, revision, branch, repository, patch }],
  };
}

function changeJson({ id, revision, message, files, branch, author, repository, when }: Change) {
  const source = { repository, codebase: "", branch, author };
  return { ...source, changeid: id, revision, comments: message, files, when_timestamp: when };
}

/** Buildbot's filters, order and limit, for numeric fields. */
function select(rows: Row[], query: URLSearchParams): Row[] {
  const matches = (row: Row, key: string) => {
    const [field = "", operator = "eq"] = key.split("__");
    if (!(field in row)) return true;
    const [value, bound] = [Number(row[field]), Number(query.get(key))];
    const equals = query.getAll(key).includes(String(row[field]));
    const order = { gt: value > bound, ge: value >= bound, lt: value < bound, le: value <= bound };
    return { eq: equals, ...order }[operator];
  };
  const found = rows.filter((row) => [...query.keys()].every((key) => matches(row, key)));
  if (query.get("order")?.startsWith("-")) found.reverse();
  return found.slice(0, Number(query.get("limit") ?? Infinity));
}
