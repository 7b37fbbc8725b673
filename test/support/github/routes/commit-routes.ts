import { found, Refusal } from "../answer.js";
import { appIdentity } from "../app-identity.js";
import { commitJson } from "../json/repo-json.js";
import { fileJson, pullJson } from "../json/thread-json.js";
import { API, userJson } from "../json/user-json.js";
import type { Repo } from "../repo.js";
import type { Commit } from "../state.js";
import { pageSize } from "./listing.js";
import type { RepoCall, Route } from "./route.js";

const FILES_PER_PAGE = 300;
const MOST_FILES_LISTED = 3000;
const MOST_COMMITS_UNPAGED = 250;

function commitOf({ repo, params: { ref = "" } }: RepoCall): Commit {
  const commit = repo.findCommit(ref);
  if (!commit) throw new Refusal(422, `No commit found for SHA: ${ref}`);
  return commit;
}

/** The commits that `head` reaches, itself included. */
function ancestorsOf(repo: Repo, head: Commit): Set<Commit> {
  const reached = new Set([head]);
  for (const { parents } of reached) {
    for (const parent of parents) reached.add(found(repo.findCommit(parent)));
  }
  return reached;
}

function slicePage<T>(url: URL, items: T[], size: number): T[] {
  const number = Number(url.searchParams.get("page") ?? 1);
  return items.slice((number - 1) * size, number * size);
}

export const commitRoutes = {
  "repos/get-commit": [
    "GET /commits/:ref",
    (call) => {
      const { repo, url } = call;
      const commit = commitOf(call);
      const files = slicePage(url, commit.files.slice(0, MOST_FILES_LISTED), FILES_PER_PAGE).map(
        (file) =>
          fileJson(
            { repo, mergeCommit: commit.sha },
            typeof file === "string" ? { path: file } : file,
          ),
      );
      return { status: 200, body: { ...commitJson(repo, commit), files } };
    },
  ],

  "repos/list-pull-requests-associated-with-commit": [
    "GET /commits/:ref/pulls",
    (call) => {
      const pull = call.repo.threads.get(commitOf(call).pull ?? 0);
      return { status: 200, body: pull ? [pullJson(pull)] : [] };
    },
  ],

  "repos/create-commit-comment": [
    "POST /commits/:ref/comments",
    (call) => {
      const { repo, state } = call;
      const { sha, date } = commitOf(call);
      const [id, body] = [state.nextId(), String(call.body.body)];
      repo.commitComments.push({ sha, body });
      const comment = {
        ...{ id, body, node_id: `CC_${id}`, commit_id: sha, user: userJson(appIdentity.login) },
        url: `${API}/repos/${repo.fullName}/comments/${id}`,
        html_url: `${repo.url}/commit/${sha}#commitcomment-${id}`,
        ...{ path: null, position: null, line: null, author_association: "NONE" },
        ...{ created_at: date, updated_at: date },
      };
      return { status: 201, body: comment };
    },
  ],

  "repos/compare-commits-with-basehead": [
    "GET /compare/:basehead",
    ({ repo, url, params: { basehead = "" } }) => {
      const [from = "", to = ""] = basehead.split("...");
      const [base, head] = [found(repo.findCommit(from)), found(repo.findCommit(to))];
      const [ofBase, ofHead] = [ancestorsOf(repo, base), ancestorsOf(repo, head)];
      const all = [...repo.commitsBySha.values()];
      const ahead = all.filter((commit) => ofHead.has(commit) && !ofBase.has(commit));
      const shared = all.filter((commit) => ofHead.has(commit) && ofBase.has(commit));
      const behind = ofBase.size - shared.length;
      const statuses = behind > 0 ? ["behind", "diverged"] : ["identical", "ahead"];
      const listed = url.searchParams.has("per_page")
        ? slicePage(url, ahead, pageSize(url))
        : ahead.slice(-MOST_COMMITS_UNPAGED);
      const page = `${repo.url}/compare/${basehead}`;
      const body = {
        url: `${API}/repos/${repo.fullName}/compare/${basehead}`,
        ...{ html_url: page, permalink_url: page },
        ...{ diff_url: `${page}.diff`, patch_url: `${page}.patch` },
        base_commit: commitJson(repo, base),
        merge_base_commit: commitJson(repo, found(shared.at(-1))),
        status: statuses[Math.sign(ahead.length)],
        ahead_by: ahead.length,
        behind_by: behind,
        total_commits: ahead.length,
        commits: listed.map((commit) => commitJson(repo, commit)),
      };
      return { status: 200, body };
    },
  ],
} satisfies Record<string, Route<RepoCall>>;
