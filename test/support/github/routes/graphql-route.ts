import { found, type Answer } from "../answer.js";
import { appIdentity } from "../app-identity.js";
import type { Call } from "./route.js";

export const GRAPHQL_PATH = "/api/graphql";

interface RevertInput {
  pullRequestId: string;
  title: string;
  body: string;
  draft: boolean;
}

/** GraphQL reports what went wrong in an answer with status 200. */
function rejected(type: string, message: string): Answer {
  return { status: 200, body: { data: { revertPullRequest: null }, errors: [{ type, message }] } };
}

/** The one mutation that the App sends. Each call opens another pull request. */
export function revertPullRequest({ state, body }: Call): Answer {
  const { input } = body.variables as { input: RevertInput };
  const threads = [...state.repos.values()].flatMap((repo) => [...repo.threads.values()]);
  const pull = found(threads.find(({ id }) => input.pullRequestId.endsWith(`_${id}`)));
  if (state.registration.permissions.contents !== "write")
    return rejected("FORBIDDEN", "Resource not accessible by integration");

  const { repo, files, mergeCommit } = pull;
  const later = repo.commits.slice(repo.commits.findIndex(({ sha }) => sha === mergeCommit) + 1);
  const edited = later.flatMap((commit) => commit.files).filter((file) => typeof file !== "string");
  // Here, only a later commit with a patch of its own for one of the files is a conflict.
  if (edited.some((file) => file.patch && files.some(({ path }) => path === file.path)))
    return rejected("UNPROCESSABLE", "Sorry, this pull request couldn't be reverted automatically");

  const { title, body: text } = input;
  const revert = repo.addPull({ title, body: text, author: appIdentity.login, merged: false });
  const revertPullRequest = { number: revert.number, url: revert.url };
  return { status: 200, body: { data: { revertPullRequest: { revertPullRequest } } } };
}
