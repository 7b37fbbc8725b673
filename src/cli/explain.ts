import { commentBlocks } from "../comment/render-comment.js";
import { decide } from "../decide/decide.js";
import { looseReport, NO_FACTS } from "../decide/explain-text.js";
import type { Facts } from "../decide/facts.js";
import { readReport } from "../decide/read-report.js";
import { toResult } from "../decide/result.js";
import type { Settings } from "../server/settings.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { readDiff, UNKNOWN_CHANGE, type Change } from "../verdict/change.js";
import { readConfig } from "./read-config.js";
import { nameOf, readText } from "./read-input.js";
import { readRange, type Revisions } from "./read-range.js";
import { heading, renderTerminal } from "./render-terminal.js";
import { complain, harmless, print, tell } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export interface ExplainFlags extends DatabaseOptions {
  json?: boolean;
  diff?: string;
  git?: string;
  range?: Revisions;
  author?: string;
  config?: string;
  repo?: string;
  signatures: boolean;
}

type Recall = (facts: Facts) => Promise<Partial<Facts>>;

export async function explain(sources: string[], options: ExplainFlags): Promise<void> {
  const settings = settingsFor(options);
  const { db: url, repo } = options;
  if (url === undefined || repo === undefined) {
    if (url !== undefined) tell("History is not used, as --db needs --repo with it.");
    return explainEach(sources, options, settings, () => Promise.resolve({}));
  }
  const { findRepository } = await import("../store/repositories.js");
  const { recall } = await import("../app/sync/gather.js");
  return withDatabase(settings, "read", async (db) => {
    const repository = await findRepository(db, repo);
    if (!repository) tell(`The database holds no history of ${repo}.`);
    await explainEach(sources, options, settings, async ({ thread, reports }) =>
      repository ? recall(db, repository.id, thread?.number ?? null, reports) : {},
    );
  });
}

/** One source that cannot be read does not stop the others. */
async function explainEach(
  sources: string[],
  options: ExplainFlags,
  settings: Settings,
  recall: Recall,
) {
  const given: Partial<Facts> = {
    catalogue: options.signatures ? loadCatalogue() : [],
    ...(options.repo !== undefined && { repository: options.repo }),
    ...(options.author !== undefined && { author: options.author }),
    ...(options.config !== undefined && { config: await readConfig(options.config) }),
    ...(options.diff !== undefined && { change: await readChange(options.diff) }),
  };
  if (options.git !== undefined && !options.range) tell("--git has no effect without --range.");
  const build = options.range && (await readRange(options.git ?? ".", options.range, options.repo));
  for (const source of sources) {
    try {
      const facts = { ...NO_FACTS, ...(await readSource(source, given, settings)), ...given };
      if (build) facts.reports = facts.reports.map((report) => ({ ...report, build }));
      const decision = decide({ ...facts, ...(await recall(facts)) });
      if (options.json) {
        await print(
          JSON.stringify(toResult(decision, facts.thread ? undefined : facts.reports[0])),
        );
        continue;
      }
      const text = renderTerminal(commentBlocks(decision), decision.blame);
      await print(sources.length > 1 ? `${heading(harmless(nameOf(source)))}\n\n${text}\n` : text);
    } catch (error) {
      complain(error);
    }
  }
}

async function readSource(
  source: string,
  given: Partial<Facts>,
  settings: Settings,
): Promise<Partial<Facts>> {
  if (/^https?:\/\//i.test(source))
    return (await import("./read-url.js")).readUrl(source, given.config, settings);
  return { reports: [looseReport(readReport(await readText(source)), Date.now())] };
}

async function readChange(file: string): Promise<Change> {
  const diff = readDiff(await readText(file));
  if (diff.files.length === 0)
    throw new Error(`${nameOf(file)} is not a unified diff, as \`git diff\` prints`);
  if (!diff.filesComplete)
    tell(`${nameOf(file)} does not show all that changed, so it cannot be cleared.`);
  return { ...UNKNOWN_CHANGE, ...diff };
}
