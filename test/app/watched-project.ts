import { listBreakages } from "../../src/app/watch/list-breakages.js";
import { openDatabase } from "../../src/store/open-database.js";
import { findRepository } from "../../src/store/repositories.js";
import { findWatch } from "../../src/store/watches.js";
import { startMaster } from "../support/buildbot/master.js";
import { waitFor } from "../support/github/index.js";
import { useApp } from "./running-app.js";

export const VERIFIER = "llvm/lib/IR/Verifier.cpp";
const BYSTANDER = "llvm/lib/Support/Path.cpp";

/**
 * One App that watches one master. Each test has a repository and builders of its own, so the
 * tests of a file run side by side and share their polls.
 */
export function useWatchedMaster(envOf = () => ({})) {
  const watched = { master: null, db: null };
  beforeAll(async () => void (watched.master = await startMaster()));
  const running = useApp(() => ({
    BUILDBOT_WATCH: watched.master.url,
    WATCH_SECONDS: "1",
    ...envOf(watched.master),
  }));
  beforeAll(async () => {
    watched.db = await openDatabase(running.app.env.DATABASE_URL);
    await polled();
  });
  afterAll(() => Promise.all([watched.db?.destroy(), watched.master.close()]));

  async function polled() {
    const now = Date.now();
    const isDone = async () =>
      (await findWatch(watched.db, watched.master.url))?.caught_up_at > now;
    await waitFor(isDone, { what: "a poll" });
  }

  function newProject(options) {
    const { master, db } = watched;
    const repo = running.newRepo(options);
    const announce = (revision, branch = "main") =>
      master.commit({ revision, branch, repository: `https://github.com/${repo.fullName}.git` });
    let head;
    const project = {
      repo,
      builderName: (name) => `${repo.owner}-${name}`,
      merge(files = [BYSTANDER], more = {}) {
        const pull = repo.addPull({ files, ...more });
        head = announce(pull.mergeCommit);
        return pull;
      },
      push(files = [BYSTANDER], message = "Tidy up", branch = "main") {
        const sha = announce(repo.addCommit({ message, files }, branch).sha, branch);
        if (branch === "main") head = sha;
        return sha;
      },
      build(name, log?, more = {}) {
        const builder = project.builderName(name);
        return master.build({ builder, worker: `${builder}-1`, revision: head, log, ...more });
      },
      /** Waits until the App has dealt with every build, and gives what is red. */
      async red() {
        await polled();
        await running.app.idle();
        return project.stored();
      },
      async stored() {
        const stored = await findRepository(db, repo.fullName);
        return stored ? listBreakages(db, stored) : [];
      },
    };
    project.push();
    return project;
  }
  return Object.assign(watched, { running, newProject, polled });
}
