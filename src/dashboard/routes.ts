import type { Signature } from "../signatures/signature.js";
import type { Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import { repositoryPath } from "./links.js";
import { homePage } from "./pages/home.js";
import { incidentPage } from "./pages/incident.js";
import type { Page } from "./pages/layout.js";
import { repositoryPage } from "./pages/repository.js";
import { searchPage } from "./pages/search.js";
import { threadPage } from "./pages/thread.js";
import {
  failureFilterSchema,
  pagingSchema,
  periodSchema,
  readParameters,
  searchSchema,
  threadFilterSchema,
} from "./parameters.js";
import { findIncident } from "./queries/incident.js";
import { listFailures, listThreads } from "./queries/listings.js";
import { listOverrules, loadOverview, rankMachines } from "./queries/overview.js";
import { resolveScope, type Scope } from "./queries/period.js";
import { topIncidents, unexplainedIncidents } from "./queries/rank-incidents.js";
import {
  describeRepository,
  findNewName,
  findVisibleRepository,
  listRepositories,
} from "./queries/repositories.js";
import { search } from "./queries/search.js";
import type { Paging } from "./queries/sightings.js";
import { findShownThread } from "./queries/thread.js";
import { notFound, Problem } from "./reply.js";
import type { Viewer } from "./session.js";
import * as lists from "./pages/lists.js";

interface Visit {
  db: Database;
  catalogue: readonly Signature[];
  viewer: Viewer;
  url: URL;
  installUrl?: () => Promise<string | null>;
}

/** A page is made from its data alone, so the JSON holds all that it shows. */
interface View {
  data: object;
  page: () => Page;
}

const REPOSITORY_PATH = /^\/repos\/([\w.-]+\/[\w.~-]+)(.*)$/;
const INCIDENT_PATH = /^\/incidents\/([0-9a-f]{1,64})$/;
const THREAD_PATH = /^\/threads\/(\d+)$/;
const HIGHEST_NUMBER = 2 ** 31 - 1;

export async function route(path: string, visit: Visit): Promise<View> {
  const { db, viewer, url } = visit;
  const paging = readParameters(pagingSchema, url);
  const includesPrivate = viewer === "signed-in";
  if (path === "" || path === "/repos") {
    const list = await listRepositories(db, viewer, paging);
    const installUrl = (list.items.length === 0 && (await visit.installUrl?.())) || null;
    return view({ includesPrivate, installUrl, ...list }, homePage, url);
  }
  if (path === "/search") {
    const asked = readParameters(searchSchema, url);
    const found = await search(db, viewer, asked, paging);
    return view({ includesPrivate, search: asked, ...found }, searchPage, url);
  }
  const [, name, rest = ""] = REPOSITORY_PATH.exec(path.toLowerCase()) ?? [];
  if (!name) throw notFound();
  const repository = await findVisibleRepository(db, viewer, name);
  if (repository) return routeInRepository(rest, repository, visit);

  const newName = await findNewName(db, viewer, name);
  if (!newName) throw notFound();
  // Not a permanent redirect, since another repository may take the old name.
  const prefix = url.pathname.slice(0, url.pathname.toLowerCase().indexOf("/repos/"));
  const location = prefix + repositoryPath(newName) + rest + url.search;
  throw new Problem(302, `The repository is now called ${newName}.`, { location });
}

async function routeInRepository(path: string, repository: Repository, visit: Visit) {
  const { db, url } = visit;
  const paging = readParameters(pagingSchema, url);
  const named = { repository: describeRepository(repository) };

  const fingerprint = INCIDENT_PATH.exec(path)?.[1];
  if (fingerprint) {
    const incident = await findIncident(visit, repository, fingerprint, paging);
    if (!incident) throw notFound();
    return view({ ...named, ...incident }, incidentPage, url);
  }
  const number = Number(THREAD_PATH.exec(path)?.[1]);
  if (number <= HIGHEST_NUMBER) {
    const thread = await findShownThread({ ...visit, publicUrl: null }, repository, number, paging);
    if (!thread) throw notFound();
    return view({ ...named, ...thread }, threadPage, url);
  }

  const asked = { ...readParameters(periodSchema, url), asOf: paging.asOf };
  return routeInPeriod(path, await resolveScope(db, repository, asked), paging, url);
}

async function routeInPeriod(path: string, scope: Scope, asked: Paging, url: URL): Promise<View> {
  const paging = { ...asked, asOf: scope.asOf };
  const head = { repository: describeRepository(scope.repository), period: scope.period };
  const show = async <Data extends object>(
    data: Promise<Data>,
    page: (data: Data & typeof head, url: URL) => Page,
  ) => view({ ...head, ...(await data) }, page, url);

  switch (path) {
    case "":
      return show(loadOverview(scope), repositoryPage);
    case "/incidents":
      return show(topIncidents(scope, paging), lists.incidentsPage);
    case "/unexplained":
      return show(unexplainedIncidents(scope, paging), lists.unexplainedPage);
    case "/builders":
      return show(rankMachines(scope, "builder", paging), lists.buildersPage);
    case "/workers":
      return show(rankMachines(scope, "worker", paging), lists.workersPage);
    case "/overrules":
      return show(listOverrules(scope, paging), lists.overrulesPage);
    case "/failures": {
      const filter = readParameters(failureFilterSchema, url);
      return show(listFailures(scope, filter, paging), lists.failuresPage);
    }
    case "/threads": {
      const filter = readParameters(threadFilterSchema, url);
      return show(listThreads(scope, filter, paging), lists.threadsPage);
    }
    default:
      throw notFound();
  }
}

function view<Data extends object>(
  data: Data,
  page: (data: Data, url: URL) => Page,
  url: URL,
): View {
  return { data, page: () => page(data, url) };
}
