import { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import { CiError } from "../ci/provider.js";
import { readWholeBuild, type BuildSources } from "../ci/read-build.js";
import type { GitHistory } from "../git/history.js";
import { GitHubHistory } from "../github/commit-history.js";
import { CONFIG_PATH, DEFAULT_CONFIG, type Config } from "../config/config.js";
import { parseConfig } from "../config/parse-config.js";
import { looseReport } from "../decide/explain-text.js";
import type { Facts } from "../decide/facts.js";
import { buildUrlOf, readReport, withHeader } from "../decide/read-report.js";
import { RateLimited, Refused } from "../github/errors.js";
import { RemoteRepository } from "../github/remote-repository.js";
import { tokenConnection } from "../github/connection.js";
import { findBuildUrl } from "../report/message-parts.js";
import type { Settings } from "../server/settings.js";
import { fetchChange } from "../app/intake/fetch-change.js";
import { digestLogInWorker } from "../app/intake/read-in-worker.js";
import { isFailureReport, isFromReporter } from "../app/intake/record-report.js";
import type { ReportFacts } from "../verdict/scene.js";
import { tell } from "./terminal.js";

const THREAD_PATH = /^\/([\w.-]+\/[\w.-]+)\/(?:pulls?|issues)\/(\d+)(?:\/|$)/i;

/** The facts behind the URL of a pull request, an issue or a build. */
export async function readUrl(
  url: string,
  config: Config | undefined,
  settings: Settings,
  { repository = null, git = null }: { repository?: string | null; git?: GitHistory | null } = {},
): Promise<Partial<Facts>> {
  const connection = tokenConnection(settings.apiUrl, settings.GITHUB_TOKEN);
  const historyOf = (name: string | null) =>
    git ?? (name === null ? null : new GitHubHistory(connection.client, name));
  const ci = new BuildbotClient({ masters: settings.masters, digest: digestLogInWorker });
  try {
    if (findBuildUrl(url)) {
      return { reports: [await readBuild({ ci, git: historyOf(repository) }, url, "")] };
    }
    const { host = "", pathname = "" } = URL.parse(url) ?? {};
    const [, name, number] = THREAD_PATH.exec(pathname) ?? [];
    if (name === undefined)
      throw new Error("it is not the URL of a pull request, an issue or a build");
    if (!/^(?:www\.|redirect\.)?github\.com$/.test(host) && host !== settings.GHE_HOST) {
      throw new Error(`set GHE_HOST=${host} if that is a GitHub Enterprise server`);
    }
    const remote = new RemoteRepository(connection, name);
    return await readThread(remote, Number(number), config ?? (await readRemoteConfig(remote)), {
      ci,
      git: historyOf(name),
    });
  } catch (cause) {
    const needsToken =
      settings.GITHUB_TOKEN === null && (cause instanceof RateLimited || cause instanceof Refused);
    const hint = needsToken ? ". Setting GITHUB_TOKEN may help" : "";
    throw new Error(`Cannot read ${url}: ${(cause as Error).message}${hint}`, { cause });
  }
}

async function readThread(
  remote: RemoteRepository,
  number: number,
  config: Config,
  sources: BuildSources,
) {
  const pull = await fetchChange(remote, number);
  const { thread, body, at } = pull.details ?? (await remote.thread(number).details());
  const facts = { repository: remote.name, thread: { ...thread, outcomes: [] }, config };
  if (thread.type === "issue") {
    return {
      ...facts,
      reports: [{ ...looseReport(readReport(body), at), source: "person" as const }],
    };
  }
  const alsoHolding = pull.details?.mergeCommit ? [pull.details.mergeCommit] : [];
  // Nothing is posted from here, so LLVM's pre-merge comment is read without being asked for.
  const premergeReporters = [...config.premergeReporters, "github-actions"];
  const reports: ReportFacts[] = [];
  for (const comment of await remote.thread(number).comments()) {
    if (!isFromReporter(comment, { ...config, premergeReporters })) continue;
    const report = await readComment({ ...sources, alsoHolding }, comment.body);
    const { id, url, at } = comment;
    if (isFailureReport(report, config)) reports.push({ ...report, key: String(id), url, at });
  }
  if (reports.length === 0)
    tell(`${thread.url} has no report by ${config.reporters.join(" or ")}.`);
  return { ...facts, change: pull.change, reports };
}

async function readComment(sources: BuildSources, body: string): Promise<ReportFacts> {
  const url = buildUrlOf(body);
  try {
    if (url !== null && sources.ci.knows(url)) return await readBuild(sources, url, body);
  } catch (error) {
    if (!(error instanceof CiError)) throw error;
    tell(`Using the excerpt of ${url ?? ""}: ${error.message}`);
  }
  return looseReport(readReport(body));
}

async function readBuild(sources: BuildSources, url: string, body: string): Promise<ReportFacts> {
  const { header, logs, harmlessSteps, ...build } = await readWholeBuild(sources, url, tell);
  const reading = withHeader(readReport(body, logs, harmlessSteps), { ...header, url });
  return { ...looseReport(reading, Date.now()), build };
}

async function readRemoteConfig(remote: RemoteRepository): Promise<Config> {
  const { config } = parseConfig((await remote.configFile())?.text ?? "");
  if (!config) tell(`The repository's ${CONFIG_PATH} is broken, so the defaults apply.`);
  return config ?? DEFAULT_CONFIG;
}
