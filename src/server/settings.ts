import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { getPrivateKey } from "@probot/get-private-key";
import { parse } from "yaml";
import { z } from "zod";
import type { ControlOptions } from "../ci/buildbot/control.js";
import { parseMasters } from "../ci/buildbot/masters.js";
import type { Credentials } from "../github/github-app.js";

type Env = Record<string, string | undefined>;

const text = z.string().nullable().default(null);
const count = z.coerce.number("Expected a number").int("Expected a whole number").min(0);
const webUrl = z.url({ protocol: /^https?$/, error: "Expected an http or https URL" });
const word = <const T extends string>(...words: [T, ...T[]]) =>
  z.string().toLowerCase().pipe(z.enum(words));

const environment = z.object({
  APP_ID: count.min(1).nullable().default(null),
  WEBHOOK_SECRET: text,
  WEBHOOK_PROXY_URL: webUrl.nullable().default(null),
  HOST: z.string().default("localhost"),
  PORT: count.max(65535).default(3000),
  LOG_LEVEL: word("trace", "debug", "info", "warn", "error", "fatal", "silent").default("info"),
  GHE_HOST: text,
  GHE_PROTOCOL: word("https", "http").default("https"),
  GH_ORG: text,
  REGISTRATION_STATE: text,
  DATABASE_URL: z.string().default("data/triage.db"),
  GITHUB_TOKEN: text,
  BUILDBOT_URLS: z.string().default(""),
  BUILDBOT_WATCH: z.string().default(""),
  WATCH_SECONDS: count.min(1).default(30),
  DASHBOARD_TOKEN: text,
  PUBLIC_URL: webUrl
    .overwrite((url) => url.replace(/\/+$/, ""))
    .nullable()
    .default(null),
  BUILDBOT_CONTROL: z.string().default(""),
  BUILDBOT_USER: text,
  BUILDBOT_PASSWORD: text,
  RETENTION_DAYS: count.default(0),
  GITHUB_WRITES_PER_MINUTE: count.default(72),
  FOLLOW_UP_SECONDS: count.min(1).default(60),
  REDELIVERY_SECONDS: count.min(1).default(300),
  RECHECK_SECONDS: count.min(1).default(90),
  JOB_ATTEMPTS: count.min(1).default(20),
});

export type Settings = ReturnType<typeof readSettings>;

/** A variable that is blank counts as unset. */
export function readSettings(env: Env) {
  const given = Object.entries(env).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const parsed = environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Error(
      parsed.error.issues.map(({ path, message }) => `${path.join()}: ${message}`).join("; "),
    );
  }
  const { GHE_HOST, GHE_PROTOCOL, BUILDBOT_URLS, BUILDBOT_WATCH } = parsed.data;
  const watched = parseMasters(BUILDBOT_WATCH, "BUILDBOT_WATCH");
  const control = readControl(parsed.data);
  const callable = [...parseMasters(BUILDBOT_URLS), ...watched, ...control.masters];
  const webUrl = `${GHE_PROTOCOL}://${GHE_HOST ?? "github.com"}`;
  return {
    ...parsed.data,
    masters: [...new Map(callable.map((url) => [url.href, url])).values()],
    watched: [...new Set(watched.map(({ href }) => href))],
    control,
    webUrl,
    apiUrl: GHE_HOST ? `${webUrl}/api/v3` : "https://api.github.com",
  };
}

function readControl(env: z.output<typeof environment>): ControlOptions {
  const { BUILDBOT_CONTROL, BUILDBOT_USER: user, BUILDBOT_PASSWORD: password } = env;
  if ((user === null) !== (password === null))
    throw new Error("BUILDBOT_USER and BUILDBOT_PASSWORD: set both, or neither");
  return {
    masters: parseMasters(BUILDBOT_CONTROL, "BUILDBOT_CONTROL"),
    login: user === null || password === null ? null : { user, password },
  };
}

/** Throws an error that says what to set. */
export function readCredentials(
  { APP_ID, WEBHOOK_SECRET, apiUrl }: Settings,
  env: Env,
): Credentials {
  if (APP_ID === null)
    throw new Error("APP_ID is not set. Run `buildbot-triage serve` without it to register an App");
  if (WEBHOOK_SECRET === null) {
    throw new Error(
      "WEBHOOK_SECRET is not set, so anybody could forge a webhook. Set it here and in the App's settings on GitHub",
    );
  }
  try {
    const privateKey = getPrivateKey({ env });
    if (privateKey === null) throw new Error("it is not set");
    createPrivateKey(privateKey);
    return { appId: APP_ID, privateKey, secret: WEBHOOK_SECRET, baseUrl: apiUrl };
  } catch (cause) {
    const advice =
      "Set PRIVATE_KEY or PRIVATE_KEY_PATH to the .pem file from the App's settings on GitHub";
    throw new Error(`The App's private key is missing or damaged. ${advice}`, { cause });
  }
}

const manifestSchema = z.looseObject({
  name: z.string(),
  default_events: z.array(z.string()),
  default_permissions: z.record(z.string(), z.enum(["read", "write"])),
});

export type Manifest = z.output<typeof manifestSchema>;

/** The permissions and events that the App asks for, from app.yml. */
export function readManifest(): Manifest {
  const text = readFileSync(new URL("../../app.yml", import.meta.url), "utf8");
  return manifestSchema.parse(parse(text));
}
