import type { Config } from "../config/config.js";
import { describeProblem, parseConfig } from "../config/parse-config.js";
import { explainText } from "../decide/explain-text.js";
import type { Result } from "../decide/result.js";
import type { Signature } from "../signatures/signature.js";
import { readDiff, UNKNOWN_CHANGE, type Change } from "../verdict/change.js";
import { loadCatalogue } from "./load-catalogue.js";

/** Each has the meaning of the `explain` command's flag of the same name. */
export interface ExplainOptions {
  /** The change, as the text of a unified diff. Without it the change is unknown. */
  diff?: string;
  /** The login of the change's author. */
  author?: string;
  /** The repository, as `owner/name`. */
  repo?: string;
  /** The text of a `.github/buildbot-triage.yml`. */
  config?: string;
  /** False switches the built-in signatures off. */
  signatures?: boolean;
}

let catalogue: Signature[] | undefined;

export function explain(text: string, options: ExplainOptions): Result {
  // A caller in JavaScript easily passes the Buffer that `readFile` gives.
  if (typeof text !== "string") throw new TypeError("The text to explain must be a string");
  const { diff, author, repo, config, signatures = true } = options;
  return explainText(text.replace(/^\uFEFF/, ""), {
    catalogue: signatures ? (catalogue ??= loadCatalogue()) : [],
    repository: repo ?? null,
    author,
    ...(config !== undefined && { config: readConfig(config) }),
    ...(diff !== undefined && { change: readChange(diff) }),
  });
}

function readConfig(text: string): Config {
  const { config, problems } = parseConfig(text);
  if (config) return config;
  throw new Error(`The config is broken: ${problems.slice(0, 3).map(describeProblem).join("; ")}`);
}

function readChange(text: string): Change {
  const diff = readDiff(text);
  if (diff.files.length === 0)
    throw new Error("The diff names no files. Give what `git diff` prints");
  return { ...UNKNOWN_CHANGE, ...diff };
}
