// npm and its kin, pip and apt. A package that cannot be found is far more often misspelt or
// withdrawn than unreachable, so these are errors of configuration, and never clear a change.
import { causeLines, oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

/** Each captures the package's name, where the line holds one. */
const NOT_INSTALLABLE = {
  apt: anyPattern(
    /^\s*E: (?:Unable to locate package (\S+)|Package '(\S+)' has no installation candidate)/,
    /^\s*E: (?:Version '.*' for '(\S+)' was not found|Unable to correct problems|Unmet dependencies)/,
  ),
  pip: anyPattern(
    /Could not find a version that satisfies the requirement ([\w.-]+)/,
    /^\s*ERROR: (?:Cannot install ([\w.-]+)|Package '(\S+)' requires a different Python)/,
    /^\s*ERROR: (?:Invalid requirement|Could not open requirements file|THESE PACKAGES DO NOT MATCH)/,
  ),
  yarn: /^error (?:Couldn't find (?:package|any versions for) "(@?[^"@]+)|Your lockfile needs|.*The engine "node" is incompatible)/,
  pnpm: /ERR_PNPM_(?:NO_MATCHING_VERSION .* for (@?[^\s@]+)|OUTDATED_LOCKFILE|FETCH_404|LOCKFILE_\w+)/,
};
const OFFLINE =
  /Failed to (?:fetch|establish)|Temporary failure|ConnectTimeout|Read timed out|Could not fetch URL/;
const GIVES_UP = /E: (?:Unable to correct problems|Unmet dependencies)/;
const UNMET_HEADING = /The following packages have unmet dependencies:$/;
const UNMET = /^(\S+) : /;
const LOOK_BACK = 30;

const notInstallable: Parser = {
  // prettier-ignore
  cues: [
    "E: Un", "E: Package", "E: Version", "that satisfies", "Cannot install", "different Python",
    "Invalid requirement", "requirements file", "THESE PACKAGES", "error Couldn't", "Your lockfile",
    "The engine", "ERR_PNPM_",
  ],
  read(text, at, log) {
    const [tool, form] = Object.entries(NOT_INSTALLABLE).find(([, form]) => form.test(text)) ?? [];
    if (!form) return null;
    const found = {
      role: "cause",
      ...oneLine(at),
      message: text.replace(/^\s*(?:E:|ERROR:|error) /, ""),
      tool,
    } as const;
    // With no index to look in, every package is missing.
    const offline = log.findAbove(OFFLINE, at, LOOK_BACK);
    if (offline !== undefined) return { ...found, kind: "infrastructure", lines: [offline, at] };
    // apt's last line does not say which package it cannot install.
    const unmet = GIVES_UP.test(text) ? log.findAbove(UNMET_HEADING, at, LOOK_BACK) : undefined;
    if (unmet === undefined)
      return { ...found, kind: "configure-error", symbols: named(form, text) };
    const message = log.text(unmet + 1).trim();
    const symbols = named(UNMET, message);
    return {
      ...found,
      kind: "configure-error",
      lines: causeLines(unmet + 1, at),
      otherErrors: log.texts(unmet + 2, at),
      message,
      symbols,
    };
  },
};

function named(form: RegExp, text: string): string[] {
  return [firstGroup(form.exec(text)) ?? []].flat();
}

// An npm that runs another repeats that one's label after its own.
const NPM = /^\s*(?:npm (?:ERR!|error)(?: |$))+/;
const NPM_CODE = /^\s*(?:npm (?:ERR!|error) )+(?:code (E[A-Z_\d]+)$|[Mm]issing script)/;
const NPM_DETAIL =
  /^\s*(?:npm (?:ERR!|error) )+(?!npm |code |errno |syscall |path |While resolving|A complete log).*\w.* /;
const NPM_KINDS: readonly [Finding["kind"], RegExp][] = [
  [
    "configure-error",
    /^E(?:TARGET|404|RESOLVE|USAGE|JSONPARSE|BADENGINE|NOTSUP|NOENT|OVERRIDE|BADPLATFORM|NOVERSIONS)$/,
  ],
  [
    "infrastructure",
    /^E(?:CONN\w+|TIMEDOUT|AI_AGAIN|NOTFOUND|RR_SOCKET_TIMEOUT|5\d\d|429|NETUNREACH)$/,
  ],
];
const NPM_PACKAGE =
  /(?:version found for|Missing:|404 +') ?(@?[^\s@]+)@|[Mm]issing script: "?([\w:-]+)/;

/** npm's own errors have a code. Those of a script that it ran are the script's. */
const npmError: Parser = {
  cues: ["npm ERR! code", "npm error code", "issing script"],
  read(text, start, log) {
    const [matched, code] = NPM_CODE.exec(text) ?? [];
    const kind = code ? NPM_KINDS.find(([, codes]) => codes.test(code))?.[0] : "configure-error";
    if (!matched || !kind) return null;
    const end = log.skip(NPM, start);
    const [first = start, ...others] = log.matching(NPM_DETAIL, start, end);
    const naming = log.find(NPM_PACKAGE, start, end - start);
    return {
      kind,
      role: "cause",
      lines: code ? causeLines(first, naming, others[0]) : [start],
      start,
      end,
      message: [...new Set([first, naming ?? first])].map((at) => withoutLabel(log, at)).join(" "),
      symbols: named(NPM_PACKAGE, log.text(naming ?? -1)),
      tool: "npm",
    };
  },
};

function withoutLabel(log: Log, at: number): string {
  return log.text(at).replace(NPM, "");
}

export const packages: Toolchain = {
  parsers: [notInstallable, npmError],
  echoes: anyPattern(
    NPM,
    /No matching distribution found for|^\s*E: Couldn't find any package|^ERROR: ResolutionImpossible/,
  ),
};
