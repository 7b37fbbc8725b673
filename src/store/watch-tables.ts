import type { Generated } from "kysely";
import type { Claim } from "../history/claims.js";

type Json = string;

/** What is red now and who was told. Unlike the rest, none of it is history that `export` writes. */
export interface WatchTables {
  /** How far each watched master has been followed. */
  watches: {
    master: string;
    cursor: Json;
    caught_up_at: number;
    /** The repositories whose builds were left out, as the App was not installed there. */
    left_out: Generated<Json>;
  };
  /** The number of the first build of each builder that the App heard of as it finished. */
  builders: { repository_id: number; url: string; first_followed: number };
  /** The builds of a watched branch that have yet to be looked at. */
  finished_builds: {
    repository_id: number;
    url: string;
    finished_at: number;
    due_at: number;
    /** How many looks have failed. */
    misses: number;
    build: Json;
  };
  /** One builder's run of builds that show one failure. A breakage is a set of these. */
  streaks: {
    id: Generated<number>;
    repository_id: number;
    /** Of the first build in which the App saw the failure. */
    thread_id: number;
    breakage_id: number | null;
    builder_url: string;
    ended_at: number | null;
    is_settled: 0 | 1;
    review_at: number | null;
    tell_at: number | null;
    streak: Json;
  };
  /** Who was told of a breakage: `#12` for a pull request, or the SHA of a direct push. */
  notices: { repository_id: number; breakage_id: number; recipient: string; created_at: number };
  /** The workers whose latest build ended in a fault of the machine. */
  worker_faults: { repository_id: number; worker: string; faults: Json };
  /** The reverts and fixes that are still open pull requests. */
  proposals: {
    repository_id: number;
    by_number: number;
    /** `#12` for a pull request, or a commit's SHA, which may be cut short. */
    subject: string;
    kind: Claim["kind"];
    branch: string | null;
    url: string;
    at: number;
  };
}
