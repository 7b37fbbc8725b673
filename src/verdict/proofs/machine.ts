import type { Failure } from "../../log/failure.js";
import type { ChangedFile } from "../change.js";
import type { Grounds } from "../evidence.js";
import { knownFiles } from "../known.js";
import { isDocs } from "../documents.js";
import type { Scene } from "../scene.js";

const BUILD_FILE =
  /(?:^|\/)(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile[^/]*|Dockerfile[^/]*|Jenkinsfile|BUILD|WORKSPACE|DEPS|Gemfile|meson\.build|configure(?:\.ac)?|setup\.(?:py|cfg)|build\.rs|go\.(?:mod|sum)|pom\.xml|package(?:-lock)?\.json|\.git(?:modules|attributes)|\.\w+rc|[^/]*requirements[^/]*|[^/]+\.(?:cmake|cmake\.in|mk|bzl|bazel|gni?|gradle|gradle\.kts|wrap|toml|lock|sh|bat|ps1|ya?ml))$|(?:^|\/)(?:cmake|\.?ci|\.github|buildbot)\//i;
/** No step runs these before it has fetched what it needs. */
const COMPILED_FILE =
  /\.(?:[ch](?:c|pp|xx)?|inc|def|td|ll|mir|mlir|s|mm?|cu|f\d*|rs|go|java|swift)$/i;
/** Git refuses these because of what was committed, not because of the worker. */
const BAD_TREE =
  /invalid path|file ?name too long|not our ref|did not contain|no submodule mapping/i;
const HOST_OR_REF =
  /\b[0-9a-f]{7,40}\b|(?<=:\/\/|@|host:? |proxy:? |to |resolving ')[\w-]+(?:\.[\w-]+)+|(?<=(?:remote ref|branch|tag|object|tree):? '?)[\w./-]{3,}/gi;
const KILLED = /\bSIG(?:KILL|BUS|ILL)\b|\bkilled\b|bus error|illegal instruction|out of memory/i;
const DEVICE = /\b(?:HSA|CUDA|HIP|ZE)_|\b(?:GPU|device|driver)\b/i;

/** The worker's disk, checkout, network or file lock ended the step, and nothing else failed. */
export function machineFailed({ failure, change, report }: Scene): Grounds | null {
  const fault = failure.workerFault;
  // Changes cause exhausted memory and lost workers too.
  if (fault === null || fault === "memory" || fault === "lost-worker") return null;
  const grounds = { rule: "worker-failed", fault, worker: report.header?.worker ?? null } as const;
  if (fault === "disk") return grounds;

  // A change can name a bad revision or host, or drop a dependency so that two steps share a file.
  const files = knownFiles(change)?.files;
  if (!files || failure.tests.length > 0 || BAD_TREE.test(failure.context)) return null;
  const names = `${failure.message}\n${failure.context}`.match(HOST_OR_REF) ?? [];
  return files.some((file) => mayFetch(file, names)) ? null : grounds;
}

/** A full disk outside any test says nothing about the code, whatever the change edits. */
export function needsNoDiff({ workerFault, tests }: Failure): boolean {
  return workerFault === "disk" && tests.length === 0;
}

/** A wrong answer, a failed assertion or a compiler's complaint is never the machine's doing. */
export function canMachineCause({ kind, message }: Failure): boolean {
  if (kind === "crash" || kind === "unknown") return KILLED.test(message);
  if (kind === "runtime-error") return DEVICE.test(message);
  return kind === "infrastructure" || kind === "timeout";
}

function mayFetch({ path, patch }: ChangedFile, names: string[]): boolean {
  if (BUILD_FILE.test(path)) return true;
  if (isDocs(path)) return false;
  if (patch === undefined) return !COMPILED_FILE.test(path);
  return names.some((name) => patch.includes(name));
}
