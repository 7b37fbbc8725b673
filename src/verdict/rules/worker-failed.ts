import type { Rule } from "../evidence.js";

const BUILD_FILE =
  /(?:^|\/)(?:CMakeLists\.txt|Makefile|Dockerfile|BUILD|WORKSPACE|meson\.build|configure(?:\.ac)?|setup\.py|package(?:-lock)?\.json|\.gitmodules|[^/]*requirements[^/]*|[^/]+\.(?:cmake|cmake\.in|mk|bzl|bazel|gni?|toml|lock|sh))$|(?:^|\/)(?:cmake|\.?ci)\//i;
/** Git refuses these because of what was committed, not because of the worker. */
const BAD_TREE =
  /invalid path|file ?name too long|not our ref|did not contain|no submodule mapping/i;

export const workerFailed: Rule = ({ failure, change, report }) => {
  const fault = failure.workerFault;
  // Changes cause exhausted memory and lost workers too.
  if (fault === null || fault === "memory" || fault === "lost-worker") return null;
  if (fault === "checkout" && BAD_TREE.test(failure.context)) return null;
  if (fault === "checkout" && change.files.some(({ path }) => path === ".gitmodules")) return null;
  const editsBuild = change.files.some(({ path }) => BUILD_FILE.test(path));
  // With a dependency missing, one step uses a file while another still writes it.
  if (fault === "file-lock" && (editsBuild || failure.tests.length > 0)) return null;
  if (fault === "network") {
    const isDownload = /download|fetch|pip\b|404/i.test(failure.context);
    if (failure.tests.length > 0 || editsBuild) return null;
    if (isDownload && !change.filesComplete) return null;
  }
  return { rule: "worker-failed", fault, worker: report.header?.worker ?? null };
};
