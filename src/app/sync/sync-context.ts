import type { Config } from "../../config/config.js";
import type { RemoteRepository } from "../../github/remote-repository.js";
import type { RemoteThread } from "../../github/remote-thread.js";
import type { Comment } from "../../github/schemas.js";
import type { Repository } from "../../store/repositories.js";
import type { GitHubThreadRow, ThreadRow } from "../../store/threads.js";
import type { Origin, Services } from "../services.js";

/** What the worker that holds a thread's lock has at hand during one sync. */
export interface SyncContext {
  services: Services;
  origin: Origin;
  repository: Repository;
  config: Config;
  row: GitHubThreadRow;
  remote: RemoteRepository;
  thread: RemoteThread;
  /** Everybody's comments on the thread, fetched at most once. */
  listComments: () => Promise<Comment[]>;
}

/** Enough for actions, which the thread of a build takes too. */
export interface ActionContext extends Omit<SyncContext, "row" | "thread" | "listComments"> {
  row: ThreadRow;
}
