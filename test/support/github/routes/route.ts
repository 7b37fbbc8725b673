import { found, Refusal, type Answer } from "../answer.js";
import type { Caller } from "../authenticate.js";
import type { Repo } from "../repo.js";
import type { State } from "../state.js";
import type { Thread } from "../thread.js";

export interface Call {
  state: State;
  caller: Caller;
  url: URL;
  params: Record<string, string>;
  body: Record<string, unknown>;
}

export interface RepoCall extends Call {
  repo: Repo;
}

/** A method and path, and what answers them. Tables of routes are keyed by GitHub's operationId. */
export type Route<C> = [pattern: string, answer: (call: C) => Answer];

export function threadOf({ repo, params }: RepoCall): Thread {
  const thread = found(repo.threads.get(Number(params.number)));
  if (thread.deleted) throw new Refusal(410, "This issue was deleted");
  return thread;
}
