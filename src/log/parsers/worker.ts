import type { WorkerFault } from "../failure.js";
import { causeLines, oneLine, type Parser } from "./parser.js";

/** The first that matches names the fault. */
const FAULTS: readonly (readonly [WorkerFault, RegExp])[] = [
  [
    "disk",
    /No space left on device|Disk quota exceeded|not enough space on the disk|Read-only file system|LNK1180|LNK1106.*disk full|unable to write.*Out of diskspace/i,
  ],
  [
    "lost-worker",
    /remoteFailed|Connection to the other side was lost|twisted\.internet\.error\.Connection\w+|worker (?:was )?lost|lost (?:remote|communication with)|runner has received a shutdown signal/,
  ],
  [
    "memory",
    /Killed signal terminated program|unable to execute command: Killed|terminated with signal 9 \[Killed\]|virtual memory exhausted|Cannot allocate memory|out of heap space|cc1\w*: out of memory|LLVM ERROR: out of memory|paging file is too small|internal compiler error: Killed|: line \d+: +\d+ Killed|^Killed$|fork: (?:retry: )?Resource temporarily unavailable/,
  ],
  [
    "file-lock",
    /being used by another process|Text file busy|LNK1168|(?:LNK1104|failed to write (?:the )?output|unable to (?:remove|rename|open output) |remove\().*(?:\.(?:exe|dll)'$|\.(?:exe|dll|pdb|lib|obj)\b.*(?:[Pp]ermission|Access is) denied)|Could not get lock \//,
  ],
  [
    "checkout",
    /cannot lock ref|Unable to create '.*\.lock': File exists|fatal: (?:reference is not a tree|Could not parse object|bad object|unable to read tree|index file|loose object|couldn't find remote ref|unable to (?:checkout working tree|write new index))/,
  ],
  [
    "network",
    /Could(?: not|n't) (?:resolve (?:host|proxy)|connect to server)|Temporary failure (?:in name resolution|resolving)|Failed to connect to \S+ port|fatal: unable to (?:access '|connect to|look up)|RPC failed|fatal: (?:early EOF|fetch-pack: invalid index-pack|index-pack failed|Could not read from remote)|remote end hung up|unexpected disconnect while reading|(?:returned error:|HTTP Error|ERROR) (?:5\d\d|429)\b|curl: \((?:6|7|18|28|35|52|56)\)|ssh: connect to host|Network is unreachable|Failed to fetch http/,
  ],
];
const PACKAGE_CLASH = /^\s*dpkg: error processing /;
const IS_TOLERATED = /\bwarn(?:ing)?\b|\bW: |\bnote: |\bretry(?:ing)?\b(?!:)|\bignor(?:ed|ing)\b/i;
const RETRIES = /\b(?:retrying|will retry|trying again|retry \d)/i;
/** Source code, a test's expectation, or a diagnostic about either. */
const IS_QUOTATION =
  /\b(?:CHECK|EXPECT|ASSERT)\b|[Aa]ssert|expected|static.assert|Which is:|["'] *\)*;$|^\s*(?:\/\/|echo |grep )|^\s*\S+:\d+:\d+: error: |\.\.\. ok$/;
const WRITE_FAILURE =
  /(?:error (?:writing|closing)|cannot write|can't write|unable to (?:write|open output))/;
const SOUNDS_LIKE_ERROR =
  /error|fatal|fail|cannot|can't|could ?n[o']t|unable|Errno|exhausted|Killed|lost|^\s*(?:[\w./\\-]+: |No space left on device\.?$)|: [^:]+$/i;

/** The machine failed, not the code. These findings can clear a change, so the patterns are narrow. */
export const worker: Parser = {
  cues: [
    "space left",
    "quota exceeded",
    "enough space",
    "Read-only",
    "LNK11",
    "diskspace",
    "remoteFailed",
    "other side",
    "twisted.",
    " lost",
    "lost ",
    "shutdown signal",
    "Killed",
    "memory",
    "heap space",
    "paging file",
    "fork: ",
    "another process",
    "file busy",
    " denied",
    "get lock",
    "lock ref",
    ".lock'",
    "fatal: ",
    "resolv",
    "resolution",
    "connect",
    "RPC failed",
    "hung up",
    "returned error",
    "HTTP Error",
    "ERROR 5",
    "curl: ",
    "is unreachable",
    "Failed to fetch",
    "dpkg: error",
  ],
  read(text, at, log) {
    const infrastructure = { kind: "infrastructure", role: "cause", ...oneLine(at) } as const;
    if (PACKAGE_CLASH.test(text))
      return {
        ...infrastructure,
        lines: causeLines(at, at + 1),
        end: at + 2,
        message: log.text(at + 1) || text,
      };

    for (const [workerFault, wording] of FAULTS) {
      const message = wording.exec(text)?.[0];
      if (!message) continue;
      if (IS_TOLERATED.test(text) || !SOUNDS_LIKE_ERROR.test(text)) return null;
      if (IS_QUOTATION.test(text.replace("unexpected", "")) && !WRITE_FAILURE.test(text))
        return null;
      if (workerFault === "network" && log.find(RETRIES, at + 1, 2) !== undefined) return null;
      return { ...infrastructure, message, workerFault };
    }
    return null;
  },
};
