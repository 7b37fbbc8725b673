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

  // A build's request, buildset and source stamp have ids of their own, each a step from the last.
  const id = Number(ANY_ID.exec(path));
  const buildAt = (offset: number) => builds.find((build) => build.id === id - offset);
  switch (path.replace(ANY_ID, "N")) {
    case "builders":
      return { builders: [] };
    case "builders/N/builds": {
      const rows = builds.filter((build) => build.builderId === id).map(buildJson);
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
      return { builds: [buildJson(build)] };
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
      return { properties: [buildJson(build).properties] };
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

function buildJson(build: Build) {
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

function buildsetJson({ changes }: History, { id, revision, patched }: Build) {
  const branch = changes.find((change) => change.revision === revision)?.branch ?? null;
  const stamp = { ssid: id + 300_000, revision, branch, patch: patched ? { level: 1 } : null };
  return { bsid: id + 200_000, sourcestamps: [stamp] };
}

function changeJson({ id, revision, message, files, branch, author, when }: Change) {
  const source = {
    repository: "https://git.example.invalid/project",
    codebase: "",
    branch,
    author,
  };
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
