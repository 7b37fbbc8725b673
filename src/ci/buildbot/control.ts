import { z } from "zod";
import type { BuildSummary } from "../../verdict/build.js";
import {
  CiError,
  type CiControl,
  type CiProvider,
  type LaterRun,
  type StartResult,
} from "../provider.js";
import { readTrial } from "../read-timeline.js";
import { MasterConnection, LIMITS } from "./connection.js";
import { forceParams, forceSchedulers } from "./force-form.js";
import { parseBuildLink, type BuildLink } from "./masters.js";

const stamp = z.object({
  branch: z.string().nullish(),
  repository: z.string().nullish(),
  project: z.string().nullish(),
});

const answers = {
  build: z.object({
    builds: z.tuple([z.object({ buildid: z.number(), buildrequestid: z.number() })]),
  }),
  request: z.object({ buildrequests: z.tuple([z.object({ buildsetid: z.number() })]) }),
  buildset: z.object({ buildsets: z.tuple([z.object({ sourcestamps: z.array(stamp) })]) }),
  call: z.object({ error: z.object({ message: z.unknown() }).optional() }),
};

export interface ControlOptions {
  /** The only masters that are sent a password or asked for a build. */
  masters: readonly URL[];
  login: { user: string; password: string } | null;
}

interface Call {
  path: string;
  method: "rebuild" | "force";
  params: object;
}

class SignInRefused extends CiError {}

export class BuildbotControl implements CiControl {
  readonly canBisect = true;

  constructor(
    private readonly ci: CiProvider,
    private readonly options: ControlOptions,
  ) {}

  whyByHand(url: string): string | null {
    const isListed = parseBuildLink(url, this.options.masters) !== null;
    return isListed ? null : "The App is not set up to start builds on this master.";
  }

  async start(url: string, revision: string | null, reason: string): Promise<StartResult> {
    const link = parseBuildLink(url, this.options.masters);
    if (!link) return { state: "refused", problem: this.whyByHand(url) ?? "" };
    try {
      const call = await this.#prepare(link, revision, reason);
      return await send(link, call, await this.#signIn(link));
    } catch (error) {
      if (!(error instanceof CiError)) throw error;
      const state = error instanceof SignInRefused ? "refused" : "failed";
      return { state, problem: `${error.message}.` };
    }
  }

  async listLaterRuns(url: string): Promise<LaterRun[]> {
    const own = await this.ci.readStatus(url);
    const builds = new Map<number, BuildSummary>();
    // One answer reaches only so far, and a fast builder may have run more builds since.
    for (let { number } = own; number === own.number || builds.has(number);) {
      const near = await this.ci.listNeighbours({ ...own, number });
      for (const build of near.builds) builds.set(build.number, build);
      number += LIMITS.buildsAfter;
    }
    const built = builds.get(own.number)?.revision ?? null;
    return [...builds.values()]
      .filter(({ number }) => number > own.number)
      .map((build) => ({
        ...build,
        isRepeat: built !== null && build.revision === built,
        read: () => readTrial(this.ci, own, build),
      }));
  }

  async #prepare(link: BuildLink, revision: string | null, reason: string): Promise<Call> {
    const connection = new MasterConnection(link.master, this.options.masters, LIMITS);
    const get = <T>(path: string, schema: z.ZodType<T>) =>
      connection.get(new URL(`api/v2/${path}`, link.base), schema);

    const builder = `builders/${link.builder}`;
    const [build] = (await get(`${builder}/builds/${link.number}`, answers.build)).builds;
    if (revision === null) {
      const { builds } = await this.ci.listNeighbours(await this.ci.readStatus(link.url));
      // Buildbot would check out whatever the branch holds by now.
      if (!builds.find(({ url }) => url === link.url)?.revision)
        throw new CiError("The build names no revision, so it cannot be repeated");
      return { path: `builds/${build.buildid}`, method: "rebuild", params: {} };
    }

    const { buildrequests } = await get(`buildrequests/${build.buildrequestid}`, answers.request);
    const { buildsets } = await get(`buildsets/${buildrequests[0].buildsetid}`, answers.buildset);
    const values = { ...buildsets[0].sourcestamps[0], revision, reason };
    const { forceschedulers } = await get(`${builder}/forceschedulers`, forceSchedulers);
    for (const scheduler of forceschedulers) {
      const params = forceParams(scheduler, values);
      const path = `forceschedulers/${encodeURIComponent(scheduler.name)}`;
      if (params) return { path, method: "force", params: { ...params, builderid: link.builder } };
    }
    throw new CiError("The builder has no force scheduler that takes a revision");
  }

  /** The session's cookie. A master that asks nobody to sign in gives none. */
  async #signIn({ base }: BuildLink): Promise<string> {
    const { login } = this.options;
    if (!login) return "";
    const basic = Buffer.from(`${login.user}:${login.password}`).toString("base64");
    const response = await fetch(new URL("auth/login", base), {
      headers: { authorization: `Basic ${basic}` },
      redirect: "manual",
      signal: AbortSignal.timeout(LIMITS.requestMs),
    }).catch(() => {
      throw new CiError(`${base} did not answer when the App tried to sign in`);
    });
    await response.body?.cancel();
    if (response.status === 401) throw new SignInRefused("The master refused the App's password");
    const cookies = response.headers.getSetCookie();
    return cookies.map((cookie) => cookie.split(";")[0]).join("; ");
  }
}

async function send({ base }: BuildLink, call: Call, cookie: string): Promise<StartResult> {
  const { path, method, params } = call;
  const response = await fetch(new URL(`api/v2/${path}`, base), {
    method: "POST",
    headers: { "content-type": "application/json", ...(cookie && { cookie }) },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    redirect: "manual",
    signal: AbortSignal.timeout(LIMITS.requestMs),
  }).catch(() => null);
  if (!response) return { state: "unknown" };

  const { status } = response;
  const { error } = answers.call.safeParse(await response.json().catch(() => null)).data ?? {};
  // A proxy may give up on a request that the master goes on to take.
  if (status >= 500 && !error) return { state: "unknown" };
  if (response.ok && !error) return { state: "requested" };
  // A redirect leads to somebody's sign-in page.
  if (status === 401 || status === 403 || (status >= 300 && status < 400))
    return { state: "refused", problem: "The master does not let the App start builds." };
  const said = error ? `: \`${JSON.stringify(error.message).replaceAll("`", "'")}\`` : "";
  return {
    state: "failed",
    problem: `The master rejected the build with status ${status}${said}.`,
  };
}
