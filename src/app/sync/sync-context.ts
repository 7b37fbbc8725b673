import type { Config } from "../../config/config.js";
import type { RemoteRepository } from "../../github/remote-repository.js";
import type { Repository } from "../../store/repositories.js";
import type { ThreadRow } from "../../store/threads.js";
import type { OwnComments } from "./own-comments.js";
import type { Origin, Services } from "../services.js";

/** One pass over a thread, by the worker that holds its lock. */
export interface SyncContext {
  services: Services;
  origin: Origin;
  repository: Repository;
  config: Config;
  remote: RemoteRepository;
  row: ThreadRow;
  comments: OwnComments;
}
