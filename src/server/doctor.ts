import { existsSync } from "node:fs";
import { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import type { Client } from "../github/connection.js";
import { createProbot, GitHubApp } from "../github/github-app.js";
import { openQueue } from "../queue/open-queue.js";
import { isSqlitePath, openDatabase } from "../store/open-database.js";
import { digestLogInWorker } from "../app/intake/read-in-worker.js";
import { configOf } from "../app/repository-config.js";
import { listRepositories } from "../store/repositories.js";
import type { Database } from "../store/tables.js";
import { lagOf, MOST_LAG } from "../store/watches.js";
import { WEBHOOK_PATH } from "./http.js";
import { readCredentials, readManifest, type Settings } from "./settings.js";

export interface Diagnosis {
  subject: string;
  isWell: boolean;
  /** What was found, and if it is not well, how to mend it. */
  text: string;
}

interface Grant {
  permissions: Record<string, string | undefined>;
  events: string[];
}

interface Installation extends Grant {
  id: number;
  html_url: string;
  suspended_at: string | null;
}

const LEVELS = ["read", "write", "admin"];
/** The App works without these, except where a config says `actions: true`. */
const FOR_ACTIONS = ["actions (read)", "workflow_run"];

export async function examine(settings: Settings, env: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  const buildbot = new BuildbotClient({ masters: settings.masters, digest: digestLogInWorker });
  const database = check("Database", "Check DATABASE_URL.", () =>
    checkDatabase(settings.DATABASE_URL),
  );
  const usingActions = database.then(({ isWell }) =>
    isWell ? installationsUsingActions(settings.DATABASE_URL) : [],
  );
  const variableOf = ({ href }: URL) =>
    settings.watched.includes(href) ? "BUILDBOT_WATCH" : "BUILDBOT_URLS";
  const checks = [
    checkGitHub(settings, env, usingActions),
    database,
    ...settings.masters.map((master) =>
      check(
        "Buildbot",
        `In ${variableOf(master)}, give the part of a build's link before the #.`,
        async () => {
          await buildbot.ping(master);
          return `${master.href} answers.`;
        },
      ),
    ),
    ...settings.watched.map((master) =>
      check("Watching", "See that the server runs, and read its log.", async () => {
        if (!(await database).isWell) throw new Error("The lag is kept in the database");
        return describeLag(
          master,
          await inDatabase(settings.DATABASE_URL, (db) => lagOf(db, master)),
        );
      }),
    ),
  ];
  const findings = (await Promise.all(checks)).flat();
  if (settings.masters.length > 0) return findings;
  return [
    ...findings,
    {
      subject: "Buildbot",
      isWell: true,
      text: "BUILDBOT_URLS is empty, so only excerpts are read.",
    },
  ];
}

async function check(
  subject: string,
  remedy: string,
  probe: () => Promise<string> | string,
): Promise<Diagnosis> {
  try {
    return { subject, isWell: true, text: await probe() };
  } catch (error) {
    return {
      subject,
      isWell: false,
      text: `${(error as Error).message.replace(/\.$/, "")}. ${remedy}`.trim(),
    };
  }
}

async function checkGitHub(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  usingActions: Promise<number[]>,
): Promise<Diagnosis[]> {
  const findings: Promise<Diagnosis | Diagnosis[]>[] = [];
  const key = await check(
    "Key",
    "Check APP_ID, the key, WEBHOOK_SECRET, GHE_HOST and this machine's clock.",
    async () => {
      const github = await GitHubApp.signIn(createProbot(readCredentials(settings, env)));
      const { client } = github.connect();
      const { data } = await client.request("GET /app");
      if (!data) throw new Error("GitHub does not know this App");
      const remedy = "Change that under Permissions & events in the App's settings on GitHub.";
      const installations = client.paginate("GET /app/installations", { per_page: 100 });
      findings.push(
        check("Permissions", remedy, () =>
          demand(missingPermissions(data).filter(isEssential), "All that it needs are granted."),
        ),
        check("Events", remedy, () =>
          demand(missingEvents(data).filter(isEssential), "All that it needs are subscribed to."),
        ),
        check("Webhook", "Change it in the App's settings on GitHub.", () =>
          checkWebhook(client, settings),
        ),
        check("Installations", "", async () =>
          checkInstallations(await installations, data.html_url),
        ),
        Promise.all([installations.catch(() => []), usingActions]).then(([all, using]) =>
          checkActions(data, all, using, remedy),
        ),
      );
      return `GitHub accepts it as ${data.name}.`;
    },
  );
  return [key, ...(await Promise.all(findings)).flat()];
}

function demand(missing: string[], otherwise: string): string {
  if (missing.length > 0) throw new Error(`Missing: ${missing.join(", ")}`);
  return otherwise;
}

function isEssential(need: string): boolean {
  return !FOR_ACTIONS.includes(need);
}

function missingPermissions({ permissions }: Grant): string[] {
  return Object.entries(readManifest().default_permissions)
    .filter(([name, level]) => LEVELS.indexOf(permissions[name] ?? "") < LEVELS.indexOf(level))
    .map(([name, level]) => `${name} (${level})`);
}

function missingEvents({ events }: Grant): string[] {
  return readManifest().default_events.filter((event) => !events.includes(event));
}

async function checkWebhook(client: Client, { WEBHOOK_PROXY_URL }: Settings): Promise<string> {
  const { url = "", content_type } = (await client.request("GET /app/hook/config")).data;
  if (!url.endsWith(WEBHOOK_PATH) && url !== WEBHOOK_PROXY_URL) {
    throw new Error(`Its URL is "${url}", and should end in ${WEBHOOK_PATH}`);
  }
  if (content_type === "form") throw new Error("Its content type should be JSON");
  return `GitHub sends to ${url}.`;
}

function checkInstallations(installations: Installation[], appUrl: string): string {
  if (installations.length === 0)
    throw new Error(`There is none. Install the App at ${appUrl}/installations/new`);
  const behind = installations.filter(
    (each) => missingPermissions(each).some(isEssential) || each.suspended_at,
  );
  if (behind.length === 0) return `${installations.length} in good order.`;
  throw new Error(
    `${behind.length} suspended or short of permissions. Their owners can review that at ${pagesOf(behind)}`,
  );
}

/** Nothing if all is granted. What is missing is a fault only for those who have asked for Actions. */
function checkActions(
  app: Grant,
  all: Installation[],
  using: number[],
  remedy: string,
): Diagnosis[] {
  const lacks = (grant: Grant) =>
    [...missingPermissions(grant), ...missingEvents(grant)].filter((need) => !isEssential(need));
  const isAppShort = lacks(app).length > 0;
  const behind = all.filter((each) => isAppShort || lacks(each).length > 0);
  const short = isAppShort ? app : behind.at(0);
  if (!short) return [];
  const isWell = !behind.some(({ id }) => using.includes(id));
  const need = isWell
    ? "Only a config with `actions: true` needs that."
    : "A config says `actions: true`, and its runs cannot be read.";
  const how = isAppShort ? remedy : `The installations' owners can grant it at ${pagesOf(behind)}`;
  return [
    { subject: "Actions", isWell, text: `Missing: ${lacks(short).join(", ")}. ${need} ${how}` },
  ];
}

function pagesOf(installations: Installation[]): string {
  return installations
    .slice(0, 5)
    .map(({ html_url }) => html_url)
    .join(", ");
}

function describeLag(master: string, lag: number | null): string {
  if (lag === null)
    return `${master} has not been polled yet. The server does that when it starts.`;
  if (lag > MOST_LAG)
    throw new Error(`The App is ${Math.round(lag / 60_000)} minutes behind ${master}`);
  return `The App is ${Math.round(lag / 1000)} s behind ${master}.`;
}

async function installationsUsingActions(url: string): Promise<number[]> {
  const repositories = await inDatabase(url, listRepositories);
  return repositories.flatMap((each) => (configOf(each).actions && each.installation) || []);
}

async function inDatabase<T>(url: string, work: (db: Database) => Promise<T>): Promise<T> {
  const db = await openDatabase(url);
  return work(db).finally(() => db.destroy());
}

async function checkDatabase(url: string): Promise<string> {
  const isNew = isSqlitePath(url) && !existsSync(url);
  const { setAside } = await inDatabase(url, async (db) => {
    const queue = await openQueue(db, () => undefined);
    return queue.stats().finally(() => queue.close());
  });
  if (isNew) return `There was none at ${url}, so an empty one was made.`;
  const note =
    setAside > 0 ? ` ${setAside} jobs are set aside; see \`buildbot-triage jobs list\`.` : "";
  return `It opens, and its schema is current.${note}`;
}
