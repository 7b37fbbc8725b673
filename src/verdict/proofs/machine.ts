import { subjectsOf } from "../../history/subjects.js";
import type { Failure } from "../../log/failure.js";
import type { ChangedFile } from "../change.js";
import type { Grounds } from "../evidence.js";
import { knownFiles } from "../known.js";
import { isDocs } from "../documents.js";
import { isBuildFile } from "../match-path.js";
import type { Scene } from "../scene.js";

const BUILD_FILE =
  /(?:^|\/)(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile[^/]*|Dockerfile[^/]*|Jenkinsfile|BUILD|WORKSPACE|DEPS|Gemfile|SCons\w+|conanfile\.\w+|vcpkg[\w-]*\.json|CMake\w*Presets\.json|meson\.build|configure(?:\.ac)?|setup\.(?:py|cfg)|build\.rs|go\.(?:mod|sum)|pom\.xml|package(?:-lock)?\.json|\.git(?:modules|attributes)|\.\w+rc|[^/]*requirements[^/]*|[^/]+\.(?:cmake|cmake\.in|mk|bzl|bazel|gni?|gradle|gradle\.kts|wrap|toml|lock|sh|bat|ps1|ya?ml))$|(?:^|\/)(?:cmake|\.?ci|\.github|buildbot)\//i;
/** No step runs these before it has fetched what it needs. */
const COMPILED_FILE =
  /\.(?:[ch](?:c|pp|xx)?|inc|def|td|ll|mir|mlir|s|mm?|cu|f\d*|rs|go|java|swift)$/i;
/** Git refuses these because of what was committed, not because of the worker. */
const BAD_TREE =
  /invalid path|unable to checkout working tree|file ?name too long|not our ref|did not contain|no submodule mapping/i;
/** Windows cannot check these out, and a bot's excerpt of a failed checkout is often empty. */
const UNPORTABLE_PATH =
  /(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)|[<>:"|?*\\]|[. ](?:\/|$)|^.{200}/i;
const HOST = /(?<=:\/\/|@|host:? |host='|proxy:? |to |resolving ')[\w-]+(?:\.[\w-]+)+/gi;
const NAME_OR_REF =
  /\b[0-9a-f]{7,40}\b|(?<=resolve host:? |(?:remote ref|branch|tag|object|tree):? '?)[\w./-]{2,}/gi;
/** A patch may spell a tag without this. */
const REF_PREFIX = /^(?:refs\/\w+\/)?(?:v(?=\d))?/;
const OWN_HOST =
  /^(?:127|10|0|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+$|^[^.]+$|\.(?:localhost|internal|local|test)$/i;
const LOOPBACK = /\blocalhost\b|\b127(?:\.\d+){3}\b/i;
const WGET_REQUEST = /^--[\d-]+ [\d:]+-- +\w+:\/\/([\w.-]+)/;
/** A server of the project's own does not give these, however broken it is. */
const FAR_FAULT =
  /resol(?:ve|ution)|getaddrinfo|service not known|unreachable|status_string|RPC failed|early EOF|index-pack|hung up|unexpected disconnect/i;
const KILLED = /\bSIG(?:KILL|BUS|ILL)\b|\bkilled\b|bus error|illegal instruction|out of memory/i;
const MISSING_PROGRAM = /(?:^|\s)'?([\w.+-]+)(?:: (?:command )?not found$|' is not recognized as)/;
const DEVICE = /\b(?:HSA|CUDA|HIP|ZE)_|\b(?:GPU|device|driver)\b/i;

/** The worker's disk, checkout, network or file lock ended the step, and nothing else failed. */
export function machineFailed(scene: Scene): Grounds | null {
  const { failure, change, report } = scene;
  const fault = failure.workerFault;
  // Changes cause exhausted memory and lost workers too.
  if (fault === null || fault === "memory" || fault === "lost-worker") return null;
  const grounds = { rule: "worker-failed", fault, worker: report.header?.worker ?? null } as const;
  if (fault === "disk") return fillsSeveralDisks(scene) ? null : grounds;

  if (!knownFiles(change) || failure.tests.length > 0) return null;
  const { text, hosts } = readFault(scene);
  // A smoke test fails in these words too, when the change has broken the server that it calls.
  const isFar = hosts.length > 0 && !hosts.some((host) => OWN_HOST.test(host));
  if (fault === "network" && (LOOPBACK.test(text) || !(isFar || FAR_FAULT.test(text)))) return null;
  return mayProvokeFault(scene) ? null : grounds;
}

/** A target or a test that writes without end fills the disk of each worker that runs it. */
function fillsSeveralDisks({ alike, failure }: Scene): boolean {
  const own = subjectsOf(failure);
  const failsAlike = (other: Scene["failure"]) =>
    other.workerFault === "disk" && subjectsOf(other).some((subject) => own.includes(subject));
  const reports = alike.filter(({ failures }) => failures.some(failsAlike));
  return new Set(reports.map(({ header, key }) => header?.worker ?? key)).size > 1;
}

function mayBeBadTree({ failure, report, change }: Scene): boolean {
  const text = [failure.message, failure.context, report.passages?.[failure.fingerprint]].join();
  if (BAD_TREE.test(text)) return true;
  if (failure.workerFault !== "checkout") return false;
  return change.files.some(({ path }) => text.includes(path) || UNPORTABLE_PATH.test(path));
}

/** A change can name a bad path, revision or host, or drop a dependency so that two steps share a file. */
export function mayProvokeFault(scene: Scene): boolean {
  const fault = scene.failure.workerFault;
  if (fault === null || fault === "disk" || fault === "memory" || fault === "lost-worker")
    return false;
  if (mayBeBadTree(scene)) return true;
  const { text, hosts } = readFault(scene);
  const refs = (text.match(NAME_OR_REF) ?? []).map((name) => name.replace(REF_PREFIX, ""));
  const names = [...hosts, ...refs];
  const isUnnamed = fault === "network" && names.length === 0;
  return scene.change.files.some((file) => mayFetch(file, isUnnamed ? null : names));
}

function readFault({ failure, report }: Scene) {
  const text = `${failure.message}\n${failure.context}`;
  const named = text.match(HOST) ?? [];
  const isNamed = named.length > 0 || failure.workerFault !== "network";
  return { text, hosts: isNamed ? named : hostOfWget(failure, report) };
}

/** wget names the host when it begins a request, and not in its error. */
function hostOfWget({ cause, fingerprint }: Scene["failure"], { passages }: Scene["report"]) {
  if (!cause || !/\bERROR \d+: /.test(cause.text)) return [];
  const [above = ""] = passages?.[fingerprint]?.split(cause.text) ?? [];
  const last = above
    .split("\n")
    .findLast((line) => WGET_REQUEST.test(line) || / saved \[/.test(line));
  return WGET_REQUEST.exec(last ?? "")?.slice(1) ?? [];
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

/** A step cannot find an installed program, and nothing in the change asks for it. */
export function lacksProgram({ failure, change }: Scene): boolean {
  const name = MISSING_PROGRAM.exec(failure.message)?.[1];
  if (name === undefined || failure.tests.length > 0) return false;
  return !change.files.some((file) => mayFetch(file, [name]));
}

/** `names` is null if the log does not say what was being fetched. */
function mayFetch({ path, patch }: ChangedFile, names: string[] | null): boolean {
  // A submodule's patch shows its new revision, and not what that changes.
  if (BUILD_FILE.test(path) || isBuildFile(path) || patch?.includes("+Subproject commit "))
    return true;
  if (patch === undefined || names === null) return !isDocs(path) && !COMPILED_FILE.test(path);
  return names.some((name) => patch.includes(name));
}
