import { HOUR, SECOND } from "../world/agenda.js";
import { MAINTAINER } from "../world/comments.js";
import { MIX } from "../world/mix.js";
import { Random } from "../world/random.js";
import { GITHUB_URL, messageOf, REPOSITORY } from "../world/world.js";
import type { Build, Comment, Commit, World } from "../world/world.js";
import { actionsRoutes, branchOf, runJson } from "./actions.js";
import { findRoute, iso, NOT_FOUND, ok, type Answer, type Routes } from "./http.js";

export const APP_ID = 1;
export const INSTALLATION = 1;
export const API_URL = "https://api.github.invalid";

/** One version of one of the App's comments. */
export interface Writing {
  id: number;
  commit: Commit;
  at: number;
  /** Null when the App deleted the comment. */
  body: string | null;
}

export interface Webhook {
  /** When it reaches the App. */
  at: number;
  name: "push" | "pull_request" | "issue_comment" | "workflow_run";
  payload: () => object;
  /** The builds that it reports on their commit's pull request. */
  builds: Build[];
}

interface Request {
  url: URL;
  /** The text of a comment that is posted or edited. */
  body: string;
}

const WEB_URL = `${GITHUB_URL}/${REPOSITORY}`;
const REPO = `repos/${REPOSITORY}`;
const REPOSITORY_JSON = { id: 1, full_name: REPOSITORY, private: false, default_branch: "main" };
const FIRST_OWN_COMMENT = 1_000_000;
const TOO_LARGE: Answer = { status: 422, body: { message: "This diff is taking too long" } };

/** GitHub's REST API, answering from the world as it stands at `Date.now()`. */
export function gitHubOf(world: World, writings: Writing[], config: string | null) {
  const byName = new Map<string | undefined, Commit>();
  const open = world.runs.flatMap(({ commit }) => (commit.base ? commit : []));
  for (const commit of [...world.commits, ...open])
    byName.set(commit.sha, commit).set(`${commit.pull}`, commit);
  const own = new Map<number, Writing>();

  const about =
    (answer: (commit: Commit, request: Request) => Answer) => (request: Request, name?: string) => {
      const commit = byName.get(name);
      return commit && commit.at <= Date.now() ? answer(commit, request) : NOT_FOUND;
    };
  const write = (id: number, commit: Commit | undefined, body: string | null, status: number) => {
    if (!commit) return NOT_FOUND;
    const writing = { id, commit, at: Date.now(), body };
    writings.push(writing);
    own.set(id, writing);
    return ok(ownCommentJson(writing), status);
  };
  const commitJson = (commit: Commit) => {
    const person = { name: commit.author, date: iso(commit.at) };
    return {
      sha: commit.sha,
      html_url: `${WEB_URL}/commit/${commit.sha}`,
      parents: [{ sha: world.commits[commit.index - 1]?.sha ?? "f".repeat(40) }],
      author: { login: commit.author },
      commit: { message: messageOf(commit), author: person, committer: person },
    };
  };

  const routes: Routes<Request, Answer> = {
    "GET/app": () => ok({ id: APP_ID, slug: "buildbot-triage" }),
    "POST/app/installations/*/access_tokens": () =>
      ok({ token: "simulated", expires_at: iso(Date.now() + HOUR), permissions: {} }, 201),
    [`GET/${REPO}`]: () => ok(REPOSITORY_JSON),
    [`GET/${REPO}/installation`]: () => ok({ id: INSTALLATION }),
    [`GET/${REPO}/contents/*`]: () =>
      config === null
        ? NOT_FOUND
        : ok({ type: "file", content: btoa(config), size: config.length }),
    [`GET/${REPO}/collaborators/*/permission`]: (_, login) => {
      const role = login === MAINTAINER ? "write" : "read";
      return ok({ permission: role, role_name: role });
    },

    ...actionsRoutes(world),
    [`GET/${REPO}/pulls`]: ({ url }) =>
      ok(open.filter((commit) => branchOf(commit) === url.searchParams.get("head")).map(pullJson)),
    [`GET/${REPO}/pulls/*`]: about((commit) => ok(pullJson(commit))),
    [`GET/${REPO}/issues/*`]: about((commit) => ok(issueJson(commit))),
    [`GET/${REPO}/pulls/*/files`]: about((commit, { url }) =>
      commit.withheld === "diff" ? TOO_LARGE : paged(url, filesJson(commit), 30, (page) => page),
    ),

    [`GET/${REPO}/commits/*`]: about((commit, { url }) =>
      commit.withheld === "diff"
        ? TOO_LARGE
        : paged(url, filesJson(commit), 300, (files) => ({ ...commitJson(commit), files })),
    ),
    [`GET/${REPO}/commits/*/pulls`]: about((commit) => ok(commit.pull ? [pullJson(commit)] : [])),
    [`GET/${REPO}/compare/*`]: ({ url }, range = "") => {
      const [base, head] = range.split("...").map((sha) => byName.get(sha));
      if (!base || !head) return NOT_FOUND;
      const commits = world.commits.slice(base.index + 1, head.index + 1);
      return paged(url, commits, 250, (page) => ({
        status: base === head ? "identical" : base.index < head.index ? "ahead" : "behind",
        total_commits: commits.length,
        base_commit: commitJson(base),
        commits: page.map(commitJson),
      }));
    },

    [`GET/${REPO}/issues/*/comments`]: about((commit) =>
      ok([
        ...world.comments
          .filter((comment) => comment.commit === commit && comment.at <= Date.now())
          .map(commentJson),
        ...[...own.values()]
          .filter((writing) => writing.commit === commit && writing.body !== null)
          .map(ownCommentJson),
      ]),
    ),
    [`POST/${REPO}/issues/*/comments`]: about((commit, { body }) =>
      write(FIRST_OWN_COMMENT + own.size, commit, body, 201),
    ),
    [`PATCH/${REPO}/issues/comments/*`]: ({ body }, id) =>
      write(Number(id), own.get(Number(id))?.commit, body, 200),
    [`DELETE/${REPO}/issues/comments/*`]: (_, id) =>
      write(Number(id), own.get(Number(id))?.commit, null, 200),
    [`POST/${REPO}/issues/comments/*/reactions`]: () => ok({}, 201),
  };

  return (url: URL, { method = "GET", body }: RequestInit): Answer => {
    const sent = typeof body === "string" && body ? (JSON.parse(body) as { body?: string }) : {};
    return findRoute(routes, method + url.pathname, { url, body: sent.body ?? "" });
  };
}

/** Every webhook of the world. Some are late, so they overtake each other, and some come twice. */
export function webhooksOf(world: World): Webhook[] {
  const random = new Random(world.options.seed);
  const send = (at: number, name: Webhook["name"], payload: () => object, builds: Build[] = []) =>
    (random.chance(MIX.webhooks.repeated) ? [0, 30 * SECOND] : [0]).map((pause) => ({
      at: Math.round(
        at + pause + random.spread(MIX.webhooks.delays[random.choose(MIX.webhooks.kinds)]),
      ),
      name,
      payload: () => ({
        ...payload(),
        repository: REPOSITORY_JSON,
        installation: { id: INSTALLATION },
      }),
      builds,
    }));
  const ofCommits = world.commits.flatMap((commit) => [
    ...send(commit.at, "push", () => pushJson(commit)),
    ...(commit.pull === null
      ? []
      : send(commit.at, "pull_request", () => ({
          action: "closed",
          pull_request: pullJson(commit),
        }))),
  ]);
  const ofComments = world.comments.flatMap((comment) => {
    const payload = () => ({
      action: "created",
      issue: issueJson(comment.commit),
      comment: commentJson(comment),
    });
    return send(comment.at, "issue_comment", payload, comment.build ? [comment.build] : []);
  });
  const ofRuns = world.runs.flatMap((run) =>
    run.attempts.flatMap(({ finishedAt, jobs }) => {
      const payload = () => ({ action: "completed", workflow_run: runJson(run, finishedAt) });
      const failed = jobs.filter(({ result }) => run.commit.base && result !== "success");
      return send(finishedAt, "workflow_run", payload, failed);
    }),
  );
  return [...ofCommits, ...ofComments, ...ofRuns].sort((a, b) => a.at - b.at);
}

function paged<T>(url: URL, items: T[], usualSize: number, wrap: (page: T[]) => unknown): Answer {
  const size = Number(url.searchParams.get("per_page") ?? usualSize);
  const page = Number(url.searchParams.get("page") ?? 1);
  const answer = ok(wrap(items.slice((page - 1) * size, page * size)));
  if (page * size >= items.length) return answer;
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  return { ...answer, headers: { link: `<${next.href}>; rel="next"` } };
}

function threadJson({ pull, title, description, author, at }: Commit) {
  return {
    number: pull,
    title,
    body: description,
    user: { login: author, type: "User" },
    html_url: `${WEB_URL}/pull/${pull}`,
    state: "closed",
    created_at: iso(at - HOUR),
    updated_at: iso(at),
    closed_at: iso(at),
  };
}

function issueJson(commit: Commit) {
  return { ...threadJson(commit), pull_request: { merged_at: iso(commit.at) } };
}

function pullJson(commit: Commit) {
  const { base, sha, at, edits } = commit;
  return {
    ...threadJson(commit),
    base: { ref: "main", sha: base?.sha },
    ...(base
      ? { state: "open", closed_at: null, head: { label: branchOf(commit), sha } }
      : { merged: true, merged_at: iso(at), merge_commit_sha: sha }),
    changed_files: edits.length,
  };
}

function filesJson({ edits, withheld }: Commit) {
  return edits.map(({ path, status, patch }, index) => ({
    filename: path,
    status,
    changes: patch.match(/^[+-]/gm)?.length,
    patch: withheld === "patch" && index === 0 ? undefined : patch,
  }));
}

function pushJson(commit: Commit) {
  const { sha, edits, at } = commit;
  const paths = (status: string) => edits.flatMap((it) => (it.status === status ? it.path : []));
  const pushed = {
    id: sha,
    message: messageOf(commit),
    url: `${WEB_URL}/commit/${sha}`,
    timestamp: iso(at),
    added: paths("added"),
    modified: paths("modified"),
    removed: paths("removed"),
  };
  return { ref: "refs/heads/main", after: sha, forced: false, commits: [pushed] };
}

function commentJson({ id, at, commit, author, write }: Omit<Comment, "build">) {
  return {
    id,
    body: write(),
    user: { login: author, type: "User" },
    html_url: `${WEB_URL}/pull/${commit.pull}#issuecomment-${id}`,
    created_at: iso(at),
    updated_at: iso(at),
  };
}

function ownCommentJson(writing: Writing) {
  const author = "buildbot-triage[bot]";
  return {
    ...commentJson({ ...writing, author, write: () => writing.body ?? "" }),
    user: { login: author, type: "Bot" },
    performed_via_github_app: { id: APP_ID },
  };
}
