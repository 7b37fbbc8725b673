import type { Generated, Kysely } from "kysely";
import type { Outcome, Thread } from "../history/incident.js";
import type { MarkKind } from "../history/mark.js";
import type { Kind } from "../log/failure.js";
import type { Source } from "../report/report.js";
import type { BuildResult } from "../verdict/build.js";
import type { Blame } from "../verdict/evidence.js";
import type { WatchTables } from "./watch-tables.js";

// Only types that SQLite and PostgreSQL share: times in milliseconds, flags as 0 or 1, JSON as text.
export type Flag = 0 | 1;
type Json = string;

export type Database = Kysely<Tables>;

export interface Tables extends WatchTables {
  repositories: {
    id: Generated<number>;
    name: string;
    /** The name in lower case. */
    name_key: string;
    github_id: number | null;
    installation: number | null;
    /** Null until GitHub or the operator has said. Only 0 is shown to everyone. */
    is_private: Flag | null;
    /** Records were imported without `--public`, which hides it whatever GitHub says. */
    has_hidden_records: Generated<Flag>;
    /** The last config that was valid. */
    config_text: string | null;
    config_problems: Generated<Json>;
    config_checked_at: number | null;
    backfill: Json | null;
  };
  /** What repositories were called before a rename, as the links in old comments use those names. */
  former_names: { name_key: string; repository_id: number };
  /** What the App was removed from. A `github_id` of 0 stands for the whole installation. */
  uninstalls: { installation: number; github_id: number };
  /** The commits that were lately pushed to the default branch, each with the one before it. */
  landings: {
    repository_id: number;
    sha: string;
    previous: string | null;
    number: number | null;
    at: number;
  };
  /** The browsers that are signed in to the dashboard. */
  sessions: { digest: string; ends_at: number };
  threads: {
    id: Generated<number>;
    repository_id: number;
    /** Null for a thread of type `build`. */
    number: number | null;
    type: Thread["type"];
    title: string | null;
    author: string | null;
    url: string;
    merge_commit: string | null;
    /**
     * A copy from its row in `changes`, which is too large to read for each sighting. For a build,
     * the time of the commit that it built.
     */
    merged_at: number | null;
    /** Raised by each new fact. The thread is up to date when `done_generation` has caught up. */
    generation: Generated<number>;
    done_generation: Generated<number>;
    /** When a live report or a command, still unanswered, asked for a comment. */
    invited_at: number | null;
    is_muted: Generated<Flag>;
    /** Until this generation is done, `posted` may not be what GitHub shows. */
    doubted_generation: Generated<number>;
    lock_owner: string | null;
    locked_until: Generated<number>;
    numbering: Generated<Json>;
    blame: Blame | null;
    posted: Json | null;
    /** The key of a comment that is being posted. It stays set if GitHub gives no clear answer. */
    pending_post: string | null;
    /** What would have been posted but for dry-run mode. */
    dry_run: Json | null;
  };
  /** Of a pull request before its merge. */
  checks: {
    thread_id: number;
    /** As `owner:branch`, in lower case. Null while its runs are not followed. */
    branch: string | null;
    pushed_at: number | null;
    /** Raised by each run and push. `actions` is current when `read_events` has caught up. */
    events: Generated<number>;
    read_events: Generated<number>;
    /** How many looks in a row found a log or a failed run missing. */
    misses: Generated<number>;
    awaits_base: Generated<Flag>;
    actions: Json | null;
  };
  changes: { thread_id: number; change: Json };
  /** The comment that a server last wanted on the thread, also where the mode forbade posting it. */
  comments: { thread_id: number; body: string };
  reports: {
    id: Generated<number>;
    repository_id: number;
    thread_id: number;
    key: string;
    source: Source;
    url: string | null;
    build_url: string | null;
    created_at: number;
    edited_at: number;
    /** The derivation's version, with which `reading` and the rows in `failures` were made. */
    version: number;
    reading: Json;
    body: string;
  };
  /** Reports that were deleted or edited away, so that a late delivery cannot bring them back. */
  withdrawals: { repository_id: number; key: string; at: number };
  /** The failed builds that reports are about. */
  builds: {
    repository_id: number;
    url: string;
    header: Json;
    facts: Json;
    logs: Json;
    /** How many follow-ups are done. */
    round: Generated<number>;
    /** When it was last written, together with the commits of its timeline. 0 if that is unknown. */
    saved_at: number;
  };
  /** Every finished build that the App has heard of, green ones too. */
  build_results: {
    repository_id: number;
    url: string;
    builder_url: string;
    builder: string | null;
    worker: string | null;
    number: number;
    revision: string | null;
    branch: string | null;
    result: BuildResult;
    finished_at: number;
    /** Somebody asked for it, so it says nothing about the state of its branch. */
    is_trial: Generated<Flag>;
    /** Null until a timeline has needed them, so that a green build costs no request. */
    steps: Json | null;
    failures: Json | null;
  };
  /** Git history, as far as timelines have needed it. */
  commits: {
    repository_id: number;
    sha: string;
    /** The first parent. Null for a root, and where it is not known. */
    parent: string | null;
    message: string;
    author: string | null;
    /** Its pull request. Until `diff` is fetched, this is only what its title says. */
    number: number | null;
    url: string | null;
    committed_at: number | null;
    /** When a timeline last held it, to the hour. */
    used_at: number;
    diff: Json | null;
  };
  /** The commits in the range of a thread of type `build`, with their pull requests. */
  suspects: { repository_id: number; thread_id: number; sha: string; number: number | null };
  /** What is done outside, such as a rebuild. A row is stored before the call, under a unique key. */
  actions: {
    repository_id: number;
    key: string;
    kind: string;
    /** Of the failure that it is about. Null for a revert that is about all of a thread's. */
    fingerprint: string | null;
    thread_id: number;
    /** Null when the config asked for it. */
    requested_by: string | null;
    created_at: number;
    request: Json;
    /** Null while it is not known what came of the call. */
    outcome: Json | null;
  };
  incidents: {
    id: Generated<number>;
    repository_id: number;
    fingerprint: string;
    kind: Kind;
    summary: string;
    is_generic: Flag;
    /** The first failure that was stored with this fingerprint. */
    example: Json;
  };
  /** What a search for mere signs reads of an incident. Words have their own index: see search-index.ts. */
  messages: { incident_id: number; text: string };
  /** One row a sighting. */
  failures: {
    id: Generated<number>;
    repository_id: number;
    incident_id: number;
    thread_id: number;
    report_id: number;
    created_at: number;
    source: Source | "premerge";
    builder: string | null;
    worker: string | null;
    subjects: Json;
    /** Null if it has none. */
    details: Json | null;
    signature: string | null;
    blame: Generated<Blame>;
    /** Something points towards the thread's change. 1 until judged. */
    is_suspected: Generated<Flag>;
    /** The changes of its build are known and have no signal. 0 until judged. */
    is_witness: Generated<Flag>;
    /** It is cleared, and so is its pull request as a whole. The dashboard ranks incidents by this. */
    is_innocent: Generated<Flag>;
  };
  /** The index by which related incidents are found. */
  features: { repository_id: number; feature: string; incident_id: number; seen_at: number };
  /** The same for the text around a failure. See `TermPosting`. */
  terms: {
    repository_id: number;
    term: number;
    incident_id: number;
    thread_id: number;
    seen_at: number;
    weight: number;
    total: number;
  };
  outcomes: {
    repository_id: number;
    key: string;
    /** Null while only the commit is known. */
    number: number | null;
    commit_sha: string | null;
    kind: Outcome["kind"];
    at: number;
    by_number: number | null;
    by_commit: string | null;
    url: string;
    paths: Json | null;
  };
  marks: {
    id: Generated<number>;
    repository_id: number;
    key: string;
    number: number;
    kind: MarkKind;
    worker: string | null;
    at: number;
    mark: Json;
    /** The key of the command that took it back. */
    undone_by: string | null;
    /** Where the anchors point today. Derived, like every fingerprint. */
    fingerprint: string | null;
    other_number: number | null;
    other_fingerprint: string | null;
  };
  commands: {
    repository_id: number;
    thread_id: number;
    comment_id: number;
    author: string;
    received_at: number;
    /** The comment, until it has been answered. */
    pending: Json | null;
  };
  /** SQLite's queue. On PostgreSQL, pg-boss has tables of its own. */
  jobs: {
    id: Generated<number>;
    lane: string;
    installation: number;
    run_at: number;
    ticket: Json;
  };
}

export function flag(value: boolean): Flag {
  return value ? 1 : 0;
}
