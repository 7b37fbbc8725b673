import { installationJson } from "./json/app-json.js";
import { briefRepoJson, repoJson } from "./json/repo-json.js";
import { commentJson, issueJson, pullJson } from "./json/thread-json.js";
import { userJson } from "./json/user-json.js";
import type { Repo } from "./repo.js";
import type { Webhook } from "./sign-webhook.js";
import type { Comment, Commit, Installation, State } from "./state.js";
import type { Thread } from "./thread.js";

export function repoWebhook(event: string, repo: Repo, sender: string, fields: object): Webhook {
  const id = repo.installation?.id;
  const installation = id === undefined ? undefined : { id, node_id: `IN_${id}` };
  const payload = { ...fields, repository: repoJson(repo), sender: userJson(sender), installation };
  return { event, payload };
}

export function commentWebhook(
  action: "created" | "edited" | "deleted",
  thread: Thread,
  comment: Comment,
  { sender = comment.author, changes }: { sender?: string; changes?: object } = {},
): Webhook {
  const subject = { issue: issueJson(thread), comment: commentJson(thread, comment) };
  return repoWebhook("issue_comment", thread.repo, sender, { action, changes, ...subject });
}

export function threadWebhook(action: string, thread: Thread, changes?: object): Webhook {
  const { repo, author, number } = thread;
  if (thread.type === "issue") {
    return repoWebhook("issues", repo, author, { action, changes, issue: issueJson(thread) });
  }
  const fields = { action, changes, number, pull_request: pullJson(thread) };
  return repoWebhook("pull_request", repo, author, fields);
}

export function pushWebhook(repo: Repo, branch: string, before: string, pushed: Commit[]): Webhook {
  const commits = pushed.map(({ sha, message, author, files, date }) => {
    const person = { name: author, email: `${author}@example.invalid`, username: author };
    return {
      id: sha,
      tree_id: sha,
      distinct: true,
      message,
      timestamp: date,
      url: `${repo.url}/commit/${sha}`,
      author: person,
      committer: person,
      added: [],
      removed: [],
      modified: files.map((file) => (typeof file === "string" ? file : file.path)),
    };
  });
  const head = commits.at(-1);
  const after = head?.id ?? before;
  const pusher = head?.author.name ?? repo.owner;
  return repoWebhook("push", repo, pusher, {
    ref: `refs/heads/${branch}`,
    before,
    after,
    created: false,
    deleted: false,
    forced: false,
    base_ref: null,
    compare: `${repo.url}/compare/${before}...${after}`,
    commits,
    head_commit: head ?? null,
    pusher: { name: pusher },
  });
}

export function installationWebhook(
  action: "created" | "deleted" | "added" | "removed",
  state: State,
  installation: Installation,
  repos: Repo[],
): Webhook {
  const repositories = repos.map(briefRepoJson);
  const common = {
    action,
    installation: installationJson(installation, state.registration),
    sender: userJson(installation.owner),
  };
  if (action === "created" || action === "deleted") {
    return { event: "installation", payload: { ...common, repositories } };
  }
  const payload = {
    ...common,
    repository_selection: "selected",
    repositories_added: action === "added" ? repositories : [],
    repositories_removed: action === "removed" ? repositories : [],
  };
  return { event: "installation_repositories", payload };
}
