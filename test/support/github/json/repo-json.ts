import type { Repo } from "../repo.js";
import type { Commit } from "../state.js";
import { API, idOf, linkFields, LONG_AGO, userJson, WEB } from "./user-json.js";

const LINKS = `archive assignees blobs branches clone collaborators comments commits compare contents
  contributors deployments downloads events forks git git_commits git_refs git_tags hooks
  issue_comment issue_events issues keys labels languages merges milestones notifications pulls
  releases ssh stargazers statuses subscribers subscription svn tags teams trees`;
const COUNTS = `forks forks_count network_count open_issues open_issues_count size stargazers_count
  subscribers_count watchers watchers_count`;
const FEATURES = "has_discussions has_downloads has_issues has_pages has_projects has_wiki";

function fields<T>(names: string, value: T): Record<string, T> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));
}

/** As `installation` and `installation_repositories` events list it. */
export function briefRepoJson(repo: Repo) {
  const { id, name, fullName } = repo;
  return { id, node_id: `R_${id}`, name, full_name: fullName, private: repo.private };
}

export function repoJson(repo: Repo) {
  const url = `${API}/repos/${repo.fullName}`;
  return {
    ...linkFields(url, LINKS),
    ...fields(COUNTS, 0),
    ...fields(FEATURES, true),
    ...fields("description homepage language license mirror_url", null),
    ...fields("created_at pushed_at updated_at", LONG_AGO),
    ...briefRepoJson(repo),
    owner: userJson(repo.owner),
    visibility: repo.private ? "private" : "public",
    archived: repo.archived,
    disabled: false,
    fork: false,
    default_branch: repo.defaultBranch,
    url,
    html_url: `${WEB}/${repo.fullName}`,
  };
}

/** The repository that holds a pull request's branch. `fork` is its owner, if it is another. */
export function headRepoJson(repo: Repo, fork: string | null) {
  if (fork === null) return repoJson(repo);
  const names = { id: idOf(fork), full_name: `${fork}/${repo.name}`, owner: userJson(fork) };
  return { ...repoJson(repo), ...names, fork: true };
}

export function contentJson(repo: Repo, path: string, text: string) {
  const url = `${API}/repos/${repo.fullName}/contents/${encodeURI(path)}`;
  const bytes = Buffer.from(text);
  return {
    type: "file",
    name: path.split("/").at(-1),
    path,
    sha: idOf(text).toString(16).padStart(40, "0"),
    size: bytes.length,
    encoding: "base64",
    content: bytes.toString("base64").replace(/.{1,60}/g, "$&\n"),
    url,
    git_url: null,
    html_url: `${WEB}/${repo.fullName}/blob/${repo.defaultBranch}/${encodeURI(path)}`,
    download_url: null,
    _links: { self: url, git: null, html: null },
  };
}

export function commitJson(repo: Repo, { sha, message, author, date, parents }: Commit) {
  const url = `${API}/repos/${repo.fullName}/commits/${sha}`;
  const person = { name: author, email: `${author}@example.invalid`, date };
  const tree = { sha, url };
  return {
    sha,
    node_id: `C_${sha}`,
    url,
    html_url: `${WEB}/${repo.fullName}/commit/${sha}`,
    comments_url: `${url}/comments`,
    commit: { message, author: person, committer: person, comment_count: 0, tree, url },
    author: userJson(author),
    committer: userJson(author),
    parents: parents.map((parent) => ({ sha: parent, url: url.replace(sha, parent) })),
  };
}
