import { RE2JS } from "re2js";
import type { Signature } from "../signatures/signature.js";
import type { Config } from "./config.js";

export function isReporter({ reporters }: Config, login: string): boolean {
  // An App's login is `name[bot]`, which GitHub's pages show as `name`.
  const spellings = [login, login.replace(/\[bot\]$/, "")].map((each) => each.toLowerCase());
  return reporters.some((reporter) => spellings.includes(reporter.toLowerCase()));
}

export function isIgnoredBuilder({ ignoreBuilders }: Config, builder: string | null): boolean {
  if (builder === null) return false;
  return ignoreBuilders.some((glob) => {
    const parts = glob.toLowerCase().split("*");
    if (parts.length === 1) return parts[0] === builder.toLowerCase();
    return RE2JS.matches(parts.map((part) => RE2JS.quote(part)).join(".*"), builder.toLowerCase());
  });
}

/** In order of precedence: the repository's own, then the built-in ones that it has not replaced. */
export function signatureSets(config: Config, catalogue: readonly Signature[]): Signature[][] {
  const replaced = new Set([
    ...config.disabledSignatures,
    ...config.signatures.map(({ id }) => id),
  ]);
  return [config.signatures, catalogue.filter(({ id }) => !replaced.has(id))];
}
