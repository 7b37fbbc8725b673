import { found, Refusal } from "../answer.js";
import { fileJson, issueJson, labelsJson, mergedEventJson, pullJson } from "../json/thread-json.js";
import type { Thread } from "../thread.js";
import { page, sortByDate, updatedSince } from "./listing.js";
import { threadOf, type RepoCall, type Route } from "./route.js";

const MOST_FILES_LISTED = 3000;

function pullOf(call: RepoCall): Thread {
  const thread = call.repo.threads.get(Number(call.params.number));
  return found(thread?.type === "pull" && !thread.deleted ? thread : null);
}

export const threadRoutes = {
  "pulls/get": ["GET /pulls/:number", (call) => ({ status: 200, body: pullJson(pullOf(call)) })],

  "pulls/list": [
    "GET /pulls",
    ({ repo, url }) => {
      const [head, state] = [url.searchParams.get("head"), url.searchParams.get("state") ?? "open"];
      const pulls = [...repo.threads.values()].filter(
        ({ type, closedAt, fork, branch }) =>
          type === "pull" &&
          [closedAt ? "closed" : "open", "all"].includes(state) &&
          [null, `${fork ?? repo.owner}:${branch}`].includes(head),
      );
      return page(url, pulls, pullJson);
    },
  ],

  "pulls/list-files": [
    "GET /pulls/:number/files",
    (call) => {
      const pull = pullOf(call);
      return page(call.url, pull.files.slice(0, MOST_FILES_LISTED), (file) => fileJson(pull, file));
    },
  ],

  "issues/list-for-repo": [
    "GET /issues",
    ({ repo, url }) => {
      const state = url.searchParams.get("state") ?? "open";
      const threads = updatedSince(url, repo.threads.values()).filter(
        ({ deleted, closedAt }) =>
          !deleted && [closedAt ? "closed" : "open", "all"].includes(state),
      );
      return page(url, sortByDate(url, threads), issueJson);
    },
  ],

  "issues/get": [
    "GET /issues/:number",
    (call) => ({ status: 200, body: issueJson(threadOf(call)) }),
  ],

  "issues/list-events": [
    "GET /issues/:number/events",
    (call) => {
      const thread = threadOf(call);
      return page(call.url, thread.mergedAt === null ? [] : [thread], mergedEventJson);
    },
  ],

  "issues/add-labels": [
    "POST /issues/:number/labels",
    (call) => {
      const thread = threadOf(call);
      if (!Array.isArray(call.body.labels)) throw new Refusal(422, "Invalid request.");
      for (const label of call.body.labels) thread.labels.add(String(label));
      return { status: 200, body: labelsJson(thread) };
    },
  ],

  "issues/remove-label": [
    "DELETE /issues/:number/labels/:name",
    (call) => {
      const thread = threadOf(call);
      if (!thread.labels.delete(call.params.name ?? "")) {
        throw new Refusal(404, "Label does not exist");
      }
      return { status: 200, body: labelsJson(thread) };
    },
  ],
} satisfies Record<string, Route<RepoCall>>;
