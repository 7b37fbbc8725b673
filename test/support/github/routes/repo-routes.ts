import { found } from "../answer.js";
import { commitJson, contentJson, repoJson } from "../json/repo-json.js";
import { userJson } from "../json/user-json.js";
import { timestamp } from "../timestamp.js";
import { page } from "./listing.js";
import type { RepoCall, Route } from "./route.js";

// `permission` predates the triage and maintain roles. Only `role_name` tells them apart.
const PERMISSION_OF_ROLE = {
  none: "none",
  read: "read",
  triage: "read",
  write: "write",
  maintain: "write",
  admin: "admin",
};

export const repoRoutes = {
  "repos/get": ["GET ", ({ repo }) => ({ status: 200, body: repoJson(repo) })],

  "repos/get-content": [
    "GET /contents/*path",
    ({ repo, params: { path = "" } }) => ({
      status: 200,
      body: contentJson(repo, path, found(repo.contents.get(path))),
    }),
  ],

  "repos/get-collaborator-permission-level": [
    "GET /collaborators/:login/permission",
    ({ repo, params: { login = "" } }) => {
      const role = repo.roles[login] ?? (repo.private ? "none" : "read");
      const user = { ...userJson(login), role_name: role };
      return { status: 200, body: { permission: PERMISSION_OF_ROLE[role], role_name: role, user } };
    },
  ],

  "repos/list-commits": [
    "GET /commits",
    ({ repo, url }) => {
      const since = timestamp(url.searchParams.get("since") ?? 0);
      const until = timestamp(url.searchParams.get("until") ?? "2100-01-01");
      const path = url.searchParams.get("path");
      const commits = repo.commits
        .filter(({ date }) => date >= since && date <= until)
        .filter(
          ({ files }) =>
            !path || files.some((file) => path === (typeof file === "string" ? file : file.path)),
        );
      return page(url, commits.reverse(), (commit) => commitJson(repo, commit));
    },
  ],
} satisfies Record<string, Route<RepoCall>>;
