import { once } from "node:events";
import { parseArgs } from "node:util";
import pc from "picocolors";
import { complain, harmless } from "../src/cli/terminal.js";
import { startGitHub, waitFor, type GitHub } from "../test/support/github/index.js";
import { freePort, startApp } from "../test/support/start-app.js";
import { exampleStory, storyOf, type Episode } from "./story.js";

const BUILD_TIME = 10 * 60_000;
const NOTHING_QUEUED = /(?:^buildbot_triage_jobs\{state="(?:ready|running|delayed)"\} 0\n){3}/m;

async function demo(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { serve: { type: "boolean" } },
    allowPositionals: true,
  });
  const story = positionals.length > 0 ? await storyOf(positionals) : exampleStory();

  const github = await startGitHub();
  await tell(story, github, values.serve ?? false).finally(() => github.close());
}

async function tell(story: Episode[], github: GitHub, keepsServing: boolean): Promise<void> {
  const PORT = String(await freePort());
  const app = await startApp({
    ownProcess: true,
    github,
    env: { PORT, PUBLIC_URL: keepsServing ? `http://127.0.0.1:${PORT}` : "" },
  });
  try {
    console.log(`The App is running at ${app.url}, against a stand-in for GitHub.`);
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
    await waitFor(async () => NOTHING_QUEUED.test(await app.metrics()), { timeoutMs: 30_000 });

    for (const { number, title, appComments } of answered) {
      console.log(`\n${pc.inverse(harmless(` PR ${number}: ${title} `))}\n`);
      const bodies = appComments.map(({ body }) => body);
      console.log(bodies.join("\n\n") || "The App stayed silent, as it found nothing to offer.");
    }
    if (keepsServing) {
      console.log(`\nThe dashboard is at ${app.url}/repos/${repo.fullName}. Ctrl-C stops it.`);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    }
  } finally {
    await app.close();
  }
}

await demo().catch(complain);
