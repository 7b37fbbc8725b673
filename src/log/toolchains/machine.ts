import type { WorkerFault } from "../failure.js";
import { causeLines, oneLine } from "../finding.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";
import { runningTest } from "./gtest.js";

/** The first that matches names the fault. */
const FAULTS: Record<WorkerFault, RegExp> = {
  disk: anyPattern(
    /[Nn]o space left on device|Disk quota exceeded|Out of diskspace/,
    /not enough space (?:on the disk|in the file system)|LNK1180|LNK1106.*disk full/,
  ),
  "lost-worker": anyPattern(
    /remoteFailed|Connection to the other side was lost|twisted\.internet\.error\.Connection/,
    /\b(?:worker|agent) (?:was )?lost|lost (?:remote|communication with the server)/,
    /runner has received a shutdown signal/,
  ),
  memory: anyPattern(
    /Killed signal terminated program|(?:unable to execute command|internal compiler error): Killed/,
    /terminated with signal 9 \[Killed\]|: line \d+: +\d+ Killed|^Killed$/,
    /memory exhausted|Cannot allocate memory|out of heap space|paging file is too small/,
    /(?:cc1\w*|LLVM ERROR|LNK1102|fatal): [Oo]ut of memory|(?:fork|posix_spawn)\b.*: Resource temporarily/,
  ),
  "file-lock": anyPattern(
    /being used by another process|Text file busy|Could not get lock \/|LNK1168|c101008d/,
    /LNK1104: cannot open file '[^']*\.(?:exe|dll)'/,
    /(?:failed to write|unable to (?:remove|rename)|remove\().*\.(?:exe|dll|pdb)\b.*(?:[Pp]ermission|Access is) denied/,
  ),
  checkout: anyPattern(
    /cannot lock ref|Unable to create '.*\.lock': File exists/,
    /fatal: (?:reference is not a tree|Could not parse object|unable to read tree|loose object)/,
    /fatal: (?:index file|couldn't find remote ref|unable to (?:checkout working|write new index))/,
  ),
  network: anyPattern(
    /Could(?: not|n't) (?:resolve (?:host|proxy)|connect to server)|Failed to connect to \S+ port/,
    /Temporary failure (?:in name resolution|resolving)|Network is unreachable/,
    /urlopen error .*(?:Name or service not known|getaddrinfo failed|timed out)/,
    /status_string: "(?:Timeout was reached|SSL connect error|Failure when receiving)/,
    /fatal: unable to (?:access 'http(?!.*error: 40[134])|connect to|look up)|ssh: connect to host/,
    /RPC failed|fatal: (?:early EOF|fetch-pack: invalid index-pack|index-pack failed)/,
    /remote end hung up|unexpected disconnect while reading|TLS handshake timeout/,
    /(?:returned error:|HTTP Error|HTTP error|\bERROR) (?:50[0234]|429)\b/,
    /curl: \((?:6|7|18|28|35|52|56)\)|Failed to fetch http(?!.* 404 )|HTTPSConnectionPool.*timed out/,
  ),
};
/** Trouble with the machine's own software, which is no proof against a change. */
const BROKEN_SETUP = anyPattern(
  /^\s*(?:dpkg: error processing |E: (?:Unable to|Failed to|Sub-process|The repository))/,
  /fatal: (?:bad object|not a git repository|detected dubious ownership)|^\s*docker: Error resp/,
  /LNK1201|(?:compiler generated file|Unable to create file).*Permission denied/,
  /^\s*(?:kex_exchange_identification|ssh_exchange_identification|client_loop): /,
  /^\s*s?ccache: (?:error|encountered fatal error|Server startup failed)|Cannot connect to the Docker daemon/,
  /[:\]] (?:Read-only file system|Stale file handle|Input\/output error|Too many open files)/,
  /[:\]] (?:Connection (?:timed out|reset by peer)|Access is denied|Cannot fork)/,
  /(?:cannot remove|unable to (?:open output file|unlink)) .*(?:denied|not empty|busy|Invalid arg)/,
  /would be overwritten by (?:checkout|merge)|device offline|no devices\/emulators found/,
);
const IS_TOLERATED = /\bwarn(?:ing)?\b|\bW: |\bnote: |\bretry(?:ing)?\b(?!:)|\bignor(?:ed|ing)\b/i;
const RETRIES = /\b(?:retrying|will retry|trying again|retry \d)/i;
/** Source code, a test's expectation, or a diagnostic about either. */
const IS_QUOTATION = anyPattern(
  /\b(?:CHECK|EXPECT|ASSERT)|[Aa]ssert|\b[Ee]xpected(?! [\da-f]{4,}$)|Which is:/,
  /\.\.\. ok$|^\s*(?:[✓✔√]|ok \d)/,
  /["'] *\)*;$|^\s*(?:\/\/|echo |grep )|^\s*\S+(?::\d+:\d+|\(\d+\)): error\b/,
);
const SOUNDS_LIKE_ERROR =
  /error|fatal|fail|cannot|can't|could ?n[o']t|unable|Errno|exhausted|Killed|lost|shutdown|^\s*(?:[\w./\\-]+: |No space left on device\.?$|The process)/i;

/** The machine failed, not the code. These findings can clear a change, so the patterns are narrow. */
export const workerTrouble: Parser = {
  // prettier-ignore
  cues: [
    "space left", "quota exceeded", "enough space", "diskspace", "LNK11", "remoteFailed",
    "twisted.", " lost", "lost ", "shutdown signal", "Killed", " memory", "heap space",
    "paging file", "Resource temp", "another process", "file busy", "c101008d", " denied",
    "get lock", "lock ref", ".lock'", "fatal: ", "resolve ", "Temporary fail", "connect",
    "is unreachable", "RPC failed", "hung up", "TLS handshake", "returned error", "HTTP Error",
    "HTTP error", "ERROR 5", "ERROR 429", "curl: ", "Failed to fetch", "HTTPSConn", "dpkg: error",
    "E: Unable", "E: Sub-", "E: The", "E: Failed", "docker: E", "LNK1201", "urlopen",
    "status_string", "_exchange_id", "client_loop", "ccache: ", "Read-only", "Stale file", "Input/output", "open files",
    "Connection ", "Cannot fork", "cannot remove", "to unlink", "overwritten", "device offl",
    "no devices",
  ],
  read(text, at, log) {
    const workerFault = (Object.keys(FAULTS) as WorkerFault[]).find((fault) =>
      FAULTS[fault].test(text),
    );
    if (!workerFault && !BROKEN_SETUP.test(text)) return null;
    if (IS_TOLERATED.test(text) || IS_QUOTATION.test(text) || !SOUNDS_LIKE_ERROR.test(text))
      return null;
    if (workerFault === "network" && log.find(RETRIES, at + 1, 2) !== undefined) return null;

    if (workerFault !== "disk" && runningTest(log, at)) return null;

    const role = workerFault ? "cause" : "hint";
    const fault = { kind: "infrastructure", role, ...oneLine(at), workerFault } as const;
    if (workerFault === "disk") return { ...fault, message: "No space left on device" };
    const reason = text.endsWith(":") ? log.find(/\S/, at + 1, 1) : undefined;
    return { ...fault, lines: causeLines(at, reason), message: log.text(reason ?? at) };
  },
};

const SILENT_STEP = /\b\d+ seconds without output/;
const SLOW_STEP = anyPattern(
  /command timed out|\b\d+ seconds elapsed running|No output has been received in the last/,
  /exceeded the maximum (?:time limit|execution time)/,
  /has timed out after \d+ minutes|Build timed out \(after/,
);
const SLOW_TEST =
  /Reached timeout of \d+ seconds|command reached timeout: True|\*\*\*Timeout +[\d.]+ sec|\btest_\w+ timed out \(|^\s*Timeout: Reached|TIMING OUT PROCESS/;
const STEP_COMMAND = /running \[(.*?)\]/;
const PYTHON_QUOTING = /',?|\bb(?=')/g;

/** Buildbot's limits on a step, and lit's on a test. */
export const timeout: Parser = {
  cues: [
    "without output",
    "timed out",
    "seconds elapsed",
    "No output has",
    "exceeded the max",
    "eached timeout",
    "***Timeout",
    "TIMING OUT",
  ],
  read(text, at) {
    const timedOut = { kind: "timeout", role: "cause", ...oneLine(at) } as const;
    if (SLOW_TEST.test(text)) return { ...timedOut, message: "test timed out" };
    if (!SILENT_STEP.test(text) && !SLOW_STEP.test(text)) return null;
    const command = STEP_COMMAND.exec(text)?.[1]?.replace(PYTHON_QUOTING, "");
    return { ...timedOut, message: "command timed out", command };
  },
};

/** The worker itself, and the limits that CI systems set on a step. */
export const machine: Toolchain = { parsers: [workerTrouble, timeout] };
