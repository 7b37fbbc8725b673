import type { Signature } from "../signatures/signature.js";
import type { Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import { repositoryPath, type Named } from "./links.js";
import { breakagePage } from "./pages/breakage.js";
import { flakesPage, flakyBuildersPage, flakyTestsPage } from "./pages/flakes.js";
import { homePage } from "./pages/home.js";
import { incidentPage } from "./pages/incident.js";
import type { Page } from "./pages/layout.js";
import { breakagesPage, nowPage } from "./pages/now.js";
import { pullBuildsPage } from "./pages/pull-builds.js";
import { repositoryPage } from "./pages/repository.js";
import { requestsPage } from "./pages/requests.js";
import { searchPage } from "./pages/search.js";
import { buildPage, threadPage } from "./pages/thread.js";
import {
  failureFilterSchema,
  flakeFilterSchema,
  pagingSchema,
  periodSchema,
  readParameters,
  searchSchema,
  threadFilterSchema,
} from "./parameters.js";
import { breakagesIn, findShownBreakage, loadNow } from "./queries/breakages.js";
import { listFlakes, rankFlaky } from "./queries/flakes.js";
import { findIncident } from "./queries/incident.js";
import { listFailures, listThreads } from "./queries/listings.js";
import { listOverrules, loadOverview, rankMachines } from "./queries/overview.js";
import { resolveScope, type Scope } from "./queries/period.js";
import { findPullBuilds } from "./queries/pull-builds.js";
import { topIncidents, unexplainedIncidents } from "./queries/rank-incidents.js";
import {
  describeRepository,
  findNewName,
  findVisibleRepository,
  listRepositories,
  type Viewer,
} from "./queries/repositories.js";
import { listShownRequests } from "./queries/requests.js";
import { search } from "./queries/search.js";
import type { Paging } from "./queries/sightings.js";
import { findShownBuild, findShownThread } from "./queries/thread.js";
import { notFound, Problem } from "./reply.js";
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
/** One thing of a repository, such as `/threads/12/builds`. */
const ITEM_PATH = /^(\/\w+\/)([0-9a-f]{1,64})(\/builds)?$/;
const FLAKE_PATHS = ["/flaky-tests", "/flaky-builders", "/flakes"];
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
  const [, folder, id, rest = ""] = ITEM_PATH.exec(path) ?? [];
  if (folder && id) return routeToItem(`${folder}ID${rest}`, id, repository, visit);
  const named = { repository: describeRepository(repository) };
  if (path === "/now") return view({ ...named, ...(await loadNow(db, repository)) }, nowPage, url);
  const paging = readParameters(pagingSchema, url);
  if (path === "/requests") {
    const requests = await listShownRequests(db, repository.id, paging);
    return view({ ...named, ...requests }, requestsPage, url);
  }
  // A flake rate must count the green builds since the latest failure too.
  const asOf = paging.asOf ?? (FLAKE_PATHS.includes(path) ? new Date() : null);
  const scope = await resolveScope(db, repository, { ...readParameters(periodSchema, url), asOf });
  return routeInPeriod(path, scope, paging, url);
}

async function routeToItem(pattern: string, id: string, repository: Repository, visit: Visit) {
  const { db, url } = visit;
  const paging = readParameters(pagingSchema, url);
  const archive = { ...visit, publicUrl: null };
  const show = async <Data extends object>(
    found: Promise<Data | null>,
    page: (data: Data & Named, url: URL) => Page,
  ) => {
    const data = await found;
    if (!data) throw notFound();
    return view({ repository: describeRepository(repository), ...data }, page, url);
  };

  if (pattern === "/incidents/ID")
    return show(findIncident(visit, repository, id, paging), incidentPage);
  const number = Number(id);
  if (/\D/.test(id) || number > HIGHEST_NUMBER) throw notFound();
  switch (pattern) {
    case "/threads/ID":
      return show(findShownThread(archive, repository, number, paging), threadPage);
    case "/threads/ID/builds":
      return show(findPullBuilds(db, repository, number), pullBuildsPage);
    case "/builds/ID":
      return show(findShownBuild(archive, repository, number, paging), buildPage);
    case "/breakages/ID":
      return show(findShownBreakage(db, repository, number), breakagePage);
    default:
      throw notFound();
  }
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
    case "/breakages":
      return show(breakagesIn(scope, paging), breakagesPage);
    case "/flaky-tests":
      return show(rankFlaky(scope, "test", paging), flakyTestsPage);
    case "/flaky-builders":
      return show(rankFlaky(scope, "builder", paging), flakyBuildersPage);
    case "/flakes":
      return show(listFlakes(scope, readParameters(flakeFilterSchema, url), paging), flakesPage);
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
