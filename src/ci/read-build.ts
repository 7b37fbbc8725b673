import type { GitHistory } from "../git/history.js";
import type { Header } from "../report/report.js";
import type { Build } from "../verdict/build.js";
import { CiError, hasFailed, isGreen, type CiProvider } from "./provider.js";
import { readSurroundings, sourcesOf } from "./read-timeline.js";

export interface BuildLogs extends Pick<Build, "logs" | "logsComplete"> {
  /** The step is the first that failed. */
  header: Pick<Header, "builder" | "worker" | "step" | "stepName">;
}

/** Reads the logs of the steps that failed a build. */
export async function readBuildLogs(
  ci: CiProvider,
  url: string,
  harmlessSteps: string[] = [],
): Promise<BuildLogs> {
  const build = await ci.readStatus(url);
  const failed = (isGreen(build) ? [] : await ci.readSteps(build)).filter(
    (step) => hasFailed(step) && !harmlessSteps.includes(step.name),
  );
  const { logs, logsComplete } = await ci.readLogs(build, failed);
  const { builder, worker } = build;
  return {
    header: { builder, worker, step: failed[0]?.number ?? null, stepName: failed[0]?.name ?? null },
    logs,
    // More steps may fail while it runs.
    logsComplete: logsComplete && build.result !== "running",
  };
}

export interface BuildSources {
  ci: CiProvider;
  git: GitHistory | null;
  /** Commits that the timeline must reach, such as a pull request's. */
  alsoHolding?: string[];
}

/** Reads a build in one go and stores nothing. Its logs are kept if the rest cannot be read. */
export async function readWholeBuild(
  { ci, git, alsoHolding }: BuildSources,
  url: string,
  warn: (message: string) => void,
): Promise<Build & BuildLogs & { harmlessSteps?: string[] }> {
  const status = await ci.readStatus(url);
  const readAround = (history: GitHistory | null) =>
    readSurroundings(sourcesOf(ci, history), status, alsoHolding);
  const around = await readAround(git)
    .catch((error: unknown) => {
      if (error instanceof CiError || git === null) throw error;
      warn(`Leaving out git history: ${(error as Error).message}`);
      return readAround(null);
    })
    .catch((error: unknown) => {
      if (!(error instanceof CiError)) throw error;
      warn(`Leaving out the builds around ${url}: ${error.message}`);
      return null;
    });
  const { revision = null, timeline = null, harmlessSteps } = around ?? {};
  const logs = await readBuildLogs(ci, url, harmlessSteps);
  return { ...logs, revision, timeline, harmlessSteps, isAwaited: around === null };
}
