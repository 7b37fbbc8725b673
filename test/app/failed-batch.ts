import { failureComment } from "../support/buildbot/master.js";
import { LOGS } from "../support/sample-logs.js";
import { untilItSays } from "./running-app.js";

export const SHARED_FILE = "llvm/lib/Support/Path.cpp";

/**
 * Pull requests that all edit one file, built together after a green build, so that only more builds
 * can tell them apart. The bot reports on the last. The master fails any build that holds `culprit`.
 */
export async function failBatch(running, master, options = {}) {
  const { size = 5, culprit = 2, config, log = LOGS.mismatch, direct = null } = options;
  const repo = running.newRepo({ config });
  const good = master.commit({ revision: repo.addCommit({ files: ["README.md"] }).sha });
  master.build();
  const patch = "@@ -1 +1 @@\n-old();\n+other();";
  const files = [{ path: SHARED_FILE, patch }];
  const pulls = Array.from({ length: size }, (_, index) =>
    index === direct ? { mergeCommit: repo.addCommit({ files }).sha } : repo.addPull({ files }),
  );
  const shas = pulls.map(({ mergeCommit }) => master.commit({ revision: mergeCommit }));
  const outcome = ({ revision }) => (shas.indexOf(revision) >= culprit ? { log } : {});
  master.controls.outcome = outcome;

  const build = master.build({ log });
  const reported = pulls.at(-1);
  await running.say(reported, "llvm-ci", failureComment(build, log));
  if (!config?.includes("dry-run")) await untilItSays(reported, "The build held");
  return { repo, pulls, reported, shas, good, build, outcome };
}
