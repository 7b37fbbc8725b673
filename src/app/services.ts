import type { Logger } from "pino";
import { ActionsProvider, isJobPage } from "../ci/actions/actions-provider.js";
import { JobReader } from "../ci/actions/job-reader.js";
import { ActionsControl } from "../ci/actions/control.js";
import type { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import type { CiControl, CiProvider } from "../ci/provider.js";
import type { Event } from "../github/events.js";
import type { GitHubApp } from "../github/github-app.js";
import { RemoteRepository } from "../github/remote-repository.js";
import type { Lane } from "../queue/queue.js";
import type { Signature } from "../signatures/signature.js";
import type { Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import type { Blame } from "../verdict/evidence.js";
import { digestLogInWorker } from "./intake/read-in-worker.js";
import { configOf } from "./repository-config.js";

/** Enough to store and judge history, which the command line does too. */
export interface Archive {
  db: Database;
  catalogue: readonly Signature[];
  /** Where the dashboard can be reached from outside. */
  publicUrl: string | null;
}

/** What a running App works with. `log` names the delivery and the thread in hand. */
export interface Services extends Archive {
  github: GitHubApp;
  buildbot: BuildbotClient;
  /** The masters to poll, and the time between polls in milliseconds. */
  watch: { masters: string[]; interval: number };
  buildbotControl: CiControl;
  log: Logger;
  /** The first wait before Buildbot's later builds are looked at, in milliseconds. */
  followUpDelay: number;
  /** How long to keep looking for a comment whose POST had no clear answer, in milliseconds. */
  recheckPeriod: number;
  /** With a `key` the job recurs, and adding it again does nothing. See `Ticket`. */
  enqueue(job: Job, options?: { lane?: Lane; runAt?: number; key?: string }): Promise<void>;
  discardJobs(installation: number): Promise<void>;
  observe: {
    report(hasCause: boolean): void;
    comment(blame: Blame, waited: number | null): void;
  };
}

/** Where a job came from, for the queue's fairness and for the log. */
export interface Origin {
  installation: number;
  delivery: string | null;
  /** Such as `owner/repo#12`. */
  about: string | null;
  receivedAt: number;
}

export interface FollowUp {
  threadId: number;
  url: string;
  /** When it began, how many looks are done, and how many failed in a row. */
  since: number;
  round: number;
  misses: number;
  /** A digest of the finished builds that the last look listed. */
  seen?: string;
  /** The report is live, so its full log may be reason for a first comment. */
  isLive: boolean;
}

export type Job = Origin &
  (
    | { type: "event"; event: Event }
    | { type: "thread"; threadId: number; generation?: number }
    | { type: "refresh"; threadId: number }
    | { type: "checks"; threadId: number; invitedAt: number | null }
    | { type: "recheck"; threadId: number; since: number }
    | ({ type: "build" } & FollowUp)
    | { type: "watch"; master: string }
    | { type: "backfill" | "track" | "nudge" | "workers"; repositoryId: number }
    | { type: "action"; repositoryId: number; key: string }
    | { type: "probe"; padding: string }
  );

export function remoteOf(
  { github }: Services,
  repository: Pick<Repository, "installation" | "name">,
): RemoteRepository {
  return new RemoteRepository(github.connect(repository.installation ?? 0), repository.name);
}

/** The CI system that ran a build. Null if the App may not call it. */
export function ciFor(services: Services, repository: Repository, url: string): CiProvider | null {
  if (isJobPage(url) && configOf(repository).actions)
    return new ActionsProvider(jobReaderOf(services, repository));
  return services.buildbot.knows(url) ? services.buildbot : null;
}

export function jobReaderOf(services: Services, repository: Repository): JobReader {
  return new JobReader(remoteOf(services, repository).actions(), digestLogInWorker);
}

/** How to start builds beside a failed one. Null if the App may not call its CI system. */
export function controlFor(
  services: Services,
  repository: Repository,
  url: string,
): CiControl | null {
  if (services.buildbot.knows(url)) return services.buildbotControl;
  const isRun = ciFor(services, repository, url) !== null;
  return isRun ? new ActionsControl(remoteOf(services, repository).actions()) : null;
}
