import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { startMaster } from "../support/buildbot/master.js";
import { startGitHub } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";
import { useTemporaryPaths } from "../support/temporary-paths.js";

const newPath = useTemporaryPaths();
let github, master;

beforeEach(async () => {
  [github, master] = await Promise.all([startGitHub(), startMaster()]);
  github.webhooks.targets.push("https://triage.example.org/api/github/webhooks");
});
afterEach(() => Promise.all([github.close(), master.close()]));

async function doctor(env = {}) {
  const sound = { ...github.env, DATABASE_URL: newPath("triage.db"), BUILDBOT_URLS: master.url };
  const { code, stdout } = await runCli(["doctor"], { env: { ...sound, ...env } });
  const lines = stdout.trimEnd().split("\n");
  return { code, findings: lines.map((line) => line.replace(/ +/g, " ")) };
}

test("all is well", async () => {
  github.addRepo("acme/compiler");
  const DATABASE_URL = newPath("triage.db");
  expect((await doctor({ DATABASE_URL })).findings).toContain(
    `ok Database There was none at ${DATABASE_URL}, so an empty one was made.`,
  );
  expect(await doctor({ DATABASE_URL })).toEqual({
    code: 0,
    findings: [
      "ok Key GitHub accepts it as buildbot-triage.",
      "ok Permissions All that it needs are granted.",
      "ok Events All that it needs are subscribed to.",
      "ok Webhook GitHub sends to https://triage.example.org/api/github/webhooks.",
      "ok Installations 1 in good order.",
      "ok Database It opens, and its schema is current.",
      `ok Buildbot ${master.url} answers.`,
    ],
  });
});

test("each fault is named, with how to mend it", async () => {
  github.addRepo("acme/compiler");
  github.registration.permissions.issues = "read";
  github.registration.events.pop();
  github.webhooks.targets[0] = "https://triage.example.org/";
  master.fault = { status: 200 };
  const DATABASE_URL = newPath("notes.txt");
  writeFileSync(DATABASE_URL, "These are notes, and no database.");

  expect(await doctor({ DATABASE_URL })).toEqual({
    code: 1,
    findings: [
      /^ok Key/,
      /^FAIL Permissions Missing: issues \(write\)\. Change that under Permissions & events/,
      /^FAIL Events Missing: repository\. Change that under Permissions & events/,
      /^FAIL Webhook .* should end in \/api\/github\/webhooks\. Change it in the App's settings/,
      /^FAIL Installations 1 .* short of permissions\. .* review that at https:/,
      /^FAIL Database .*not a database\. Check DATABASE_URL/,
      /^FAIL Buildbot .* In BUILDBOT_URLS, give the part of a build's link before the #/,
    ].map(expect.stringMatching),
  });
});

test("what only GitHub Actions needs is named, and is no fault until a config asks for it", async () => {
  github.addRepo("acme/compiler");
  delete github.registration.permissions.actions;
  github.registration.events = github.registration.events.filter((it) => it !== "workflow_run");
  const { code, findings } = await doctor();
  expect(code).toBe(0);
  expect(findings).toContainEqual(
    expect.stringMatching(/^ok Actions Missing: actions \(read\), workflow_run\. Only a config/),
  );
});

test("an App that is installed nowhere is told where to install it", async () => {
  expect((await doctor()).findings).toContainEqual(
    expect.stringMatching(/^FAIL Installations .*\/apps\/buildbot-triage\/installations\/new/),
  );
});

test("another App's key is found out, and the rest is still checked", async () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const { findings } = await doctor({
    PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }),
  });
  expect(findings).toEqual(
    [/^FAIL Key .*401.* Check APP_ID, the key/, /^ok Database/, /^ok Buildbot/].map(
      expect.stringMatching,
    ),
  );
});
