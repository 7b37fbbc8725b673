import type { ApplicationFunctionOptions, Probot } from "probot";
import type { ExplainOptions } from "./app/explain.js";
import type { Result } from "./decide/result.js";
import * as read from "./github/events.js";

export type { ExplainOptions, Result };

/** What Probot passes to an app function, and two more options for a program that loads the App. */
export interface AppOptions extends Partial<ApplicationFunctionOptions> {
  /** Settings such as `DATABASE_URL`. The default is `process.env`. */
  env?: Record<string, string | undefined>;
  /** Aborting it stops the workers and closes the database. Probot has no hook for that. */
  signal?: AbortSignal;
}

/**
 * The App, as a Probot app function. It opens the database, starts the workers, and serves the
 * dashboard, `/healthz`, `/readyz` and `/metrics`.
 *
 * @example
 * import { run } from "probot";
 * import app from "buildbot-triage";
 *
 * await run(app);
 */
export default async function app(probot: Probot, options: AppOptions = {}): Promise<void> {
  const starting = import("./server/probot-host.js").then((host) => host.start(probot, options));
  // The handlers come first, as a webhook may arrive while the database opens.
  handleEvents(probot, (reader) => async (webhook) => (await starting)(reader, webhook));
  await starting;
}

/**
 * Each handler reads what matters from the payload and stores it as a job, before GitHub is
 * answered. A worker then runs the job, beginning in `app/intake/apply-event.ts`.
 *
 * @internal `buildbot-triage serve` registers these same handlers.
 */
export function handleEvents(app: read.WebhookSource, store: read.HandlerFactory): void {
  // A bot's report of a failed build, or a person's /triage command.
  app.on("issue_comment", store(read.comment));
  // An issue that holds a log, and its closing.
  app.on("issues", store(read.issue));
  // A revert, reland or fix, open or merged, or a push to a pull request.
  app.on("pull_request", store(read.pullRequest));
  // A GitHub Actions run that has ended.
  app.on("workflow_run", store(read.workflowRun));
  // The order of commits, a direct revert, a change to the config, or a deleted branch.
  app.on("push", store(read.push));
  // A repository that was renamed, transferred, made private or deleted.
  app.on("repository", store(read.repositoryChange));
  // A new repository's history is imported, and a removed one's is deleted.
  app.on("installation", store(read.installation));
  app.on("installation_repositories", store(read.installationRepositories));
}

/**
 * Triages a bot's comment, a mail or a raw log, as `buildbot-triage explain --json` does. It opens
 * no database and no connection. It rejects if `diff` or `config` cannot be read.
 *
 * @example
 * const { failures, verdict } = await explain(log, { diff });
 * console.log(failures[0]?.summary, verdict.blame);
 */
export async function explain(text: string, options: ExplainOptions = {}): Promise<Result> {
  return (await import("./app/explain.js")).explain(text, options);
}
