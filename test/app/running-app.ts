import { markerOf, statedBlame } from "../../src/comment/markers.js";
import { DAY } from "../../src/history/incident.js";
import { startGitHub, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { startApp } from "../support/start-app.js";

export const GVN = "llvm/lib/Transforms/Scalar/GVN.cpp";
export const ROLES = { triager: "triage", maintainer: "maintain", reader: "read" };

/** One real server for a file's tests, each of which works in a repository of its own. */
export function useApp(envOf = () => ({})) {
  let owners = 0;
  const running = {
    newRepo: (options) =>
      running.github.addRepo(`owner-${++owners}/llvm-project`, { roles: ROLES, ...options }),

    /** Gives the comment once the App has dealt with it. */
    async say(thread, author, body, at) {
      const delivered = thread.comment(author, body, at);
      const comment = thread.lastComment;
      await delivered;
      await running.app.idle();
      return comment;
    },

    report: (pull, log, names) => running.say(pull, "llvm-ci", llvmComment(LOGS[log], names)),

    /** A merged pull request on which the bot has reported. */
    async failedPull(repo, log, options) {
      const pull = repo.addPull({ files: ["llvm/lib/Support/Path.cpp"], ...options });
      await running.report(pull, log);
      return pull;
    },

    /** Pull requests of the last days, on each of which another build failed. */
    async failedBefore(repo, log, count) {
      const pulls = [];
      for (let daysAgo = count; daysAgo > 0; daysAgo--) {
        const createdAt = new Date(Date.now() - daysAgo * DAY).toISOString();
        const pull = repo.addPull({ files: ["llvm/lib/Support/Path.cpp"], createdAt });
        const url = `https://buildbot.example.org/#/builders/2/builds/${pull.number}`;
        await running.say(pull, "llvm-ci", llvmComment(LOGS[log], { url }), createdAt);
        pulls.push(pull);
      }
      return pulls;
    },
  };
  beforeAll(async () => {
    running.github = await startGitHub();
    running.app = await startApp({ github: running.github, env: envOf() });
  });
  afterAll(async () => {
    await running.app?.close();
    await running.github.close();
  });
  return running;
}

export const triageOf = (thread) => thread.appComments.find(({ body }) => statedBlame(body));
export const verdictOf = (thread) => statedBlame(triageOf(thread)?.body ?? "");
export const markersOf = (thread) => thread.appComments.map(({ body }) => markerOf(body));

/** An edit that does not change the verdict waits a little, in case more reports come. */
export function untilItSays(thread, words) {
  return waitFor(() => triageOf(thread)?.body.includes(words), {
    what: `the comment to say "${words}"`,
  });
}
