import { found, Refusal } from "../answer.js";
import { commentJson } from "../json/thread-json.js";
import { userJson } from "../json/user-json.js";
import { timestamp } from "../timestamp.js";
import { page, sortByDate, updatedSince } from "./listing.js";
import { threadOf, type RepoCall, type Route } from "./route.js";

const LONGEST_COMMENT = 65_536;

function textOf({ body: { body } }: RepoCall): string {
  const invalid = (message: string) =>
    new Refusal(422, "Validation Failed", [
      { resource: "IssueComment", code: "unprocessable", field: "data", message },
    ]);
  if (typeof body !== "string" || !body.trim()) throw invalid("Body cannot be blank");
  if ([...body].length > LONGEST_COMMENT) {
    throw invalid(`Body is too long (maximum is ${LONGEST_COMMENT} characters)`);
  }
  return body;
}

function commentOf({ repo, params }: RepoCall) {
  const comment = found(repo.comments.get(Number(params.id)));
  return { comment, thread: repo.thread(comment.number) };
}

export const commentRoutes = {
  "issues/list-comments-for-repo": [
    "GET /issues/comments",
    ({ repo, url }) => {
      const byId = updatedSince(url, repo.comments.values());
      // Without `sort`, GitHub ignores `direction`.
      const comments = url.searchParams.has("sort") ? sortByDate(url, byId) : byId;
      return page(url, comments, (comment) => commentJson(repo.thread(comment.number), comment));
    },
  ],

  "issues/list-comments": [
    "GET /issues/:number/comments",
    (call) => {
      const thread = threadOf(call);
      const comments = updatedSince(call.url, thread.comments);
      return page(call.url, comments, (comment) => commentJson(thread, comment));
    },
  ],

  "issues/create-comment": [
    "POST /issues/:number/comments",
    (call) => {
      const thread = threadOf(call);
      if (thread.locked)
        throw new Refusal(403, "Unable to create comment because issue is locked.");
      void thread.comment(call.caller.login, textOf(call));
      return { status: 201, body: commentJson(thread, thread.lastComment) };
    },
  ],

  "issues/update-comment": [
    "PATCH /issues/comments/:id",
    (call) => {
      const { thread, comment } = commentOf(call);
      void thread.editComment(comment, textOf(call), call.caller.login);
      return { status: 200, body: commentJson(thread, comment) };
    },
  ],

  "issues/delete-comment": [
    "DELETE /issues/comments/:id",
    (call) => {
      const { thread, comment } = commentOf(call);
      void thread.deleteComment(comment, call.caller.login);
      return { status: 204 };
    },
  ],

  "reactions/create-for-issue-comment": [
    "POST /issues/comments/:id/reactions",
    (call) => {
      const { reactions } = commentOf(call).comment;
      const author = call.caller.login;
      const content = String(call.body.content);
      const known = reactions.find((other) => other.author === author && other.content === content);
      const id = known?.id ?? call.state.nextId();
      if (!known) reactions.push({ id, author, content });
      const user = userJson(author);
      const body = { id, node_id: `RE_${id}`, user, content, created_at: timestamp() };
      return { status: known ? 200 : 201, body };
    },
  ],
} satisfies Record<string, Route<RepoCall>>;
