import { appIdentity } from "../app-identity.js";
import type { ChangedFile, Comment } from "../state.js";
import type { Thread } from "../thread.js";
import { appJson } from "./app-json.js";
import { headRepoJson } from "./repo-json.js";
import { API, idOf, linkFields, userJson, WEB } from "./user-json.js";

const issueUrl = ({ repo, number }: Thread) => `${API}/repos/${repo.fullName}/issues/${number}`;
const pullUrl = ({ repo, number }: Thread) => `${API}/repos/${repo.fullName}/pulls/${number}`;

export function labelsJson({ repo, labels }: Thread) {
  return [...labels].map((name) => ({
    id: idOf(name),
    node_id: `LA_${idOf(name)}`,
    url: `${API}/repos/${repo.fullName}/labels/${encodeURIComponent(name)}`,
    name,
    description: null,
    color: "ededed",
    default: false,
    archived_at: null,
    archived_by: null,
  }));
}

function commonJson(thread: Thread) {
  return {
    id: thread.id,
    node_id: `I_${thread.id}`,
    number: thread.number,
    title: thread.title,
    body: thread.body || null,
    user: userJson(thread.author),
    author_association: "CONTRIBUTOR",
    state: thread.closedAt ? "closed" : "open",
    locked: thread.locked,
    labels: labelsJson(thread),
    assignee: null,
    milestone: null,
    comments: thread.comments.length,
    html_url: thread.url,
    created_at: thread.createdAt,
    updated_at: thread.updatedAt,
    closed_at: thread.closedAt,
  };
}

function pullLinks(thread: Thread) {
  const { url } = thread;
  const diffs = { diff_url: `${url}.diff`, patch_url: `${url}.patch` };
  return { ...diffs, url: pullUrl(thread), html_url: url, merged_at: thread.mergedAt };
}

export function issueJson(thread: Thread) {
  return {
    ...linkFields(issueUrl(thread), "comments events labels"),
    ...commonJson(thread),
    url: issueUrl(thread),
    repository_url: `${API}/repos/${thread.repo.fullName}`,
    state_reason: thread.stateReason,
    ...(thread.type === "pull" && { pull_request: pullLinks(thread) }),
  };
}

export function pullJson(thread: Thread) {
  const { repo, mergedAt, mergeCommit: sha } = thread;
  const links = "comments commits html issue review_comment review_comments self statuses";
  const branch = (ref: string, sha: string, fork: string | null) => {
    const owner = fork ?? repo.owner;
    return {
      ref,
      sha,
      label: `${owner}:${ref}`,
      repo: headRepoJson(repo, fork),
      user: userJson(owner),
    };
  };
  return {
    ...linkFields(pullUrl(thread), "comments commits review_comment review_comments statuses"),
    ...commonJson(thread),
    ...pullLinks(thread),
    _links: Object.fromEntries(links.split(" ").map((name) => [name, { href: thread.url }])),
    issue_url: issueUrl(thread),
    base: branch(thread.base, thread.baseCommit, null),
    head: branch(thread.branch, thread.head, thread.fork),
    merged: mergedAt !== null,
    merged_by: mergedAt ? userJson(thread.author) : null,
    merge_commit_sha: thread.hidesMergeCommit ? null : sha,
    mergeable: null,
    mergeable_state: "unknown",
    auto_merge: null,
    maintainer_can_modify: false,
    changed_files: thread.files.length,
    additions: 0,
    deletions: 0,
    commits: 1,
    review_comments: 0,
  };
}

export function fileJson(
  { repo, mergeCommit }: Pick<Thread, "repo" | "mergeCommit">,
  file: ChangedFile,
) {
  const lines = file.patch?.split("\n") ?? [];
  const additions = lines.filter((line) => line.startsWith("+")).length;
  const deletions = lines.filter((line) => line.startsWith("-")).length;
  const path = encodeURIComponent(file.path);
  return {
    sha: mergeCommit,
    filename: file.path,
    previous_filename: file.previousPath,
    status: file.status ?? (file.previousPath ? "renamed" : "modified"),
    patch: file.patch,
    additions,
    deletions,
    changes: additions + deletions,
    blob_url: `${WEB}/${repo.fullName}/blob/${mergeCommit}/${path}`,
    raw_url: `${WEB}/${repo.fullName}/raw/${mergeCommit}/${path}`,
    contents_url: `${API}/repos/${repo.fullName}/contents/${path}`,
  };
}

export function commentJson(thread: Thread, comment: Comment) {
  const { id, author } = comment;
  return {
    id,
    node_id: `IC_${id}`,
    url: `${API}/repos/${thread.repo.fullName}/issues/comments/${id}`,
    html_url: `${thread.url}#issuecomment-${id}`,
    issue_url: issueUrl(thread),
    user: userJson(author),
    author_association: "NONE",
    body: comment.body,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    performed_via_github_app:
      author === appIdentity.login ? appJson(thread.repo.state.registration) : null,
  };
}

export function mergedEventJson(thread: Thread) {
  return {
    id: thread.number,
    node_id: `ME_${thread.number}`,
    url: `${pullUrl(thread)}/events`,
    actor: userJson(thread.author),
    event: "merged",
    commit_id: thread.mergeCommit,
    commit_url: null,
    created_at: thread.mergedAt,
    performed_via_github_app: null,
  };
}
