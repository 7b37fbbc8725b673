import { readCredentials, readSettings } from "../../src/server/settings.js";
import { appIdentity, startGitHub } from "../support/github/index.js";
import { runCli } from "../support/start-app.js";

test("a blank variable counts as unset", () => {
  expect(readSettings({ PORT: " ", APP_ID: "", DATABASE_URL: "" })).toEqual(readSettings({}));
});

test.each([
  ["PORT", "http"],
  ["APP_ID", "Iv1.abc"],
  ["RETENTION_DAYS", "-1"],
  ["PUBLIC_URL", "triage.example.org"],
  ["LOG_LEVEL", "loud"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name}: `));
});

test("a damaged key is refused without being repeated", () => {
  const env = {
    APP_ID: "1",
    WEBHOOK_SECRET: "s",
    PRIVATE_KEY: appIdentity.privateKey.replace(/\n.{64}/, ""),
  };
  expect(() => readCredentials(readSettings(env), env)).toThrow(
    /^The App's private key is missing or damaged\. Set PRIVATE_KEY or PRIVATE_KEY_PATH [\w .']+$/,
  );
});

test("with an APP_ID but no webhook secret, the server refuses to start", async () => {
  const github = await startGitHub();
  const env = { ...github.env, WEBHOOK_SECRET: "", HOST: "127.0.0.1", PORT: "0" };
  expect(await runCli(["serve"], { env }).finally(() => github.close())).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^buildbot-triage: WEBHOOK_SECRET is not set.*\n$/),
  });
});
