import { LRUCache } from "lru-cache";
import { DEFAULT_CONFIG, type Config } from "../config/config.js";
import {
  configProblemSchema,
  fallbackFor,
  parseConfig,
  sizeProblem,
  type ConfigProblem,
} from "../config/parse-config.js";
import type { RemoteRepository } from "../github/remote-repository.js";
import { updateRepository, type Repository } from "../store/repositories.js";
import type { Database } from "../store/tables.js";

/** A push refreshes it at once. This only bounds the harm of a push that was never heard of. */
const FRESH_FOR = 15 * 60_000;

/** Stands in for a stored config that this release cannot read, until the file is read again. */
const SILENT_CONFIG: Config = { ...DEFAULT_CONFIG, mode: "dry-run" };

const problemsSchema = configProblemSchema.array();

const parsed = new LRUCache<string, Config>({
  max: 200,
  memoMethod: (text) => parseConfig(text).config ?? SILENT_CONFIG,
});

export function configOf({ config_text: text }: Pick<Repository, "config_text">): Config {
  return text === null ? DEFAULT_CONFIG : parsed.memo(text);
}

/** What is wrong with the repository's file. While there is anything, `configOf` is a fallback. */
export function configProblemsOf(repository: Pick<Repository, "config_problems">): ConfigProblem[] {
  return problemsSchema.parse(JSON.parse(repository.config_problems));
}

export function hasFreshConfig({
  config_checked_at,
}: Pick<Repository, "config_checked_at">): boolean {
  return Date.now() - (config_checked_at ?? 0) < FRESH_FOR;
}

/** A broken file leaves the last good one in force, but may make it quieter. */
export async function refreshConfig(
  db: Database,
  repository: Repository,
  remote: RemoteRepository,
) {
  const file = await remote.configFile();
  const problems = file ? (sizeProblem(file.size) ?? parseConfig(file.text).problems) : [];
  const values = {
    config_text:
      problems.length > 0
        ? fallbackFor(file?.text ?? "", repository.config_text)
        : (file?.text ?? null),
    config_problems: JSON.stringify(problems),
    config_checked_at: Date.now(),
  };
  await updateRepository(db, repository.id, values);
  return { ...repository, ...values };
}

export function withFreshConfig(db: Database, repository: Repository, remote: RemoteRepository) {
  return hasFreshConfig(repository)
    ? Promise.resolve(repository)
    : refreshConfig(db, repository, remote);
}
