import { once } from "node:events";
import { parseArgs } from "node:util";
import pc from "picocolors";
import { complain, harmless } from "../src/cli/terminal.js";
import type { ShownThread } from "../src/dashboard/queries/thread.js";
import { startMaster, type Master } from "../test/support/buildbot/master.js";
import { startGitHub, waitFor, type GitHub } from "../test/support/github/index.js";
import { reservePort } from "../test/support/reserve-port.js";
import { startApp } from "../test/support/start-app.js";
import { playActions } from "./actions.js";
import { exampleStory, storyOf, type Episode } from "./story.js";
import { describeBreakage, playWatched, readNow } from "./watch.js";

const BUILD_TIME = 10 * 60_000;

async function demo(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { serve: { type: "boolean" } },
    allowPositionals: true,
  });
  const story = positionals.length > 0 ? await storyOf(positionals) : exampleStory();

  const github = await startGitHub();
  // The user's own logs are all that they asked to see.
  const master = positionals.length > 0 ? null : await startMaster();
  await tell(story, github, master, values.serve ?? false).finally(() =>
    Promise.all([github.close(), master?.close()]),
  );
}

async function tell(
  story: Episode[],
  github: GitHub,
  master: Master | null,
  keepsServing: boolean,
): Promise<void> {
  const PORT = String(await reservePort());
  const app = await startApp({
    ownProcess: true,
    github,
    env: {
      PORT,
      PUBLIC_URL: keepsServing ? `http://127.0.0.1:${PORT}` : "",
      BUILDBOT_WATCH: master?.url,
      WATCH_SECONDS: "1",
    },
  });
  try {
    console.log(`The App is running at ${app.url}, against stand-ins for GitHub and Buildbot.`);
    const repo = github.addRepo("llvm/llvm-project");
    const answered = [];
    for (const { mergedAt, reports, ...details } of story) {
      const pull = repo.addPull({ ...details, merged: false });
      await pull.merge(new Date(mergedAt).toISOString());
      for (const report of reports) {
        await pull.comment("llvm-ci", report, new Date(mergedAt + BUILD_TIME).toISOString());
      }
      await app.idle();
      if (reports.length > 0) answered.push(pull);
    }
    const watched = master ? await playWatched(app, repo, master) : [];
    answered.push(...watched.filter(({ appComments }) => appComments.length > 0));
    for (const { number } of answered)
      await waitForEdits(`${app.url}/api/v1/repos/${repo.fullName}/threads/${number}`);

    if (master) answered.push(await playActions(app, github));

    for (const { number, title, appComments } of answered) {
      console.log(`\n${pc.inverse(harmless(` PR ${number}: ${title} `))}\n`);
      const bodies = appComments.map(({ body }) => body);
      console.log(bodies.join("\n\n") || "The App stayed silent, as it found nothing to offer.");
    }
    if (master) {
      const { breakages } = await readNow(app, repo);
      console.log(
        `\n${pc.inverse(" Red now ")}\n\n${breakages.map(describeBreakage).join("\n\n")}`,
      );
    }
    if (keepsServing) {
      console.log(`\nThe dashboard is at ${app.url}/repos/${repo.fullName}. Ctrl-C stops it.`);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    }
  } finally {
    await app.close();
  }
}

/** The App spaces out the edits of one comment. */
async function waitForEdits(threadUrl: string): Promise<void> {
  const isCurrent = async () => {
    const { comment } = (await (await fetch(threadUrl)).json()) as ShownThread;
    return comment?.state !== "outdated";
  };
  await waitFor(isCurrent, { timeoutMs: 30_000, what: "a comment's last edit" });
}

await demo().catch(complain);
