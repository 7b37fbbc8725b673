import { found, Refusal, type Answer } from "../answer.js";
import { actionsRoutes } from "./actions-routes.js";
import { appRoutes } from "./app-routes.js";
import { commentRoutes } from "./comment-routes.js";
import { commitRoutes } from "./commit-routes.js";
import { GRAPHQL_PATH, revertPullRequest } from "./graphql-route.js";
import { repoRoutes } from "./repo-routes.js";
import type { Call, RepoCall, Route } from "./route.js";
import { threadRoutes } from "./thread-routes.js";

// Comments come first, since `/issues/comments` also fits `/issues/:number`.
const routesInRepo = {
  ...commentRoutes,
  ...threadRoutes,
  ...repoRoutes,
  ...commitRoutes,
  ...actionsRoutes,
};

export type Operation = keyof typeof appRoutes | keyof typeof routesInRepo | "graphql";

export const API_ROOT = "/api/v3";
const SEGMENT = /:(\w+)/g;
const REST_OF_PATH = /\*(\w+)/;
const REPO_PATH = /^\/api\/v3\/repos\/[^/]+\/[^/]+/;

function asApp([pattern, answer]: Route<Call>): Route<Call> {
  if (pattern.includes("/app-manifests/")) return [pattern, answer];
  return [
    pattern,
    (call) => {
      if (call.caller.kind === "app") return answer(call);
      throw new Refusal(401, "A JSON web token could not be decoded");
    },
  ];
}

function inRepo([pattern, answer]: Route<RepoCall>): Route<Call> {
  const isRead = pattern.startsWith("GET");
  const guarded = (call: Call): Answer => {
    const { caller, params, state, url } = call;
    if (caller.kind === "app") throw new Refusal(401, "Bad credentials");
    const name = `${params.owner}/${params.repo}`.toLowerCase();
    const repo = found(state.repos.get(name));
    const hasAccess = caller.kind === "user" || caller.installation === repo.installation;
    if (repo.private && !hasAccess) throw new Refusal(404, "Not Found");
    if (name !== repo.fullName.toLowerCase()) {
      const path = url.pathname.replace(REPO_PATH, `${API_ROOT}/repos/${repo.fullName}`);
      const location = url.origin + path + url.search;
      const body = { message: "Moved Permanently", url: location };
      return { status: isRead ? 301 : 307, headers: { location }, body };
    }
    if (isRead) return answer({ ...call, repo });
    if (caller.kind === "anonymous") throw new Refusal(401, "Requires authentication");
    if (!hasAccess) throw new Refusal(403, "Resource not accessible by integration");
    if (repo.archived) throw new Refusal(403, "Repository was archived so is read-only.");
    return answer({ ...call, repo });
  };
  return [pattern.replace(" ", " /repos/:owner/:repo"), guarded];
}

function compile(operation: string, [pattern, answer]: Route<Call>) {
  const source = pattern.replace(SEGMENT, "(?<$1>[^/]+)").replace(REST_OF_PATH, "(?<$1>.+)");
  return { operation: operation as Operation, pattern: new RegExp(`^${source}$`), answer };
}

const routes = [
  ...Object.entries(appRoutes).map(([operation, route]) => compile(operation, asApp(route))),
  ...Object.entries(routesInRepo).map(([operation, route]) => compile(operation, inRepo(route))),
];

export const operations = routes.map(({ operation }) => operation);

export function matchRoute(method: string, path: string) {
  if (path === GRAPHQL_PATH)
    return { operation: "graphql" as const, params: {}, answer: revertPullRequest };
  for (const { operation, pattern, answer } of routes) {
    const match = pattern.exec(`${method} ${path}`);
    if (!match) continue;
    const params = Object.fromEntries(
      Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]),
    );
    return { operation, params, answer };
  }
  return null;
}
