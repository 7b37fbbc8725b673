import { randomUUID } from "node:crypto";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { constants, runInThisContext } from "node:vm";
import pLimit from "p-limit";
import type { CliInput, CliOutput, Env, Server } from "./start-app.js";

// Jest loads every module anew for each test file, which takes seconds for the whole App. So the
// built App is loaded by Node.js itself, outside Jest's sandbox, once for all the files of a worker.
const outside = runInThisContext("({ process, load: (url) => import(url) })", {
  importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
}) as { process: NodeJS.Process; load: (url: string) => Promise<unknown> };

async function loadBuilt<Module>(path: string): Promise<Module> {
  await outside.load(new URL("loopback-only.js", import.meta.url).href);
  return (await outside.load(new URL(`../../dist/${path}`, import.meta.url).href)) as Module;
}

/** Starts the server as `buildbot-triage serve` does, with its log going to `write`. */
export async function serveHere(env: Env, write: (text: string) => void): Promise<Server> {
  const { serve } = await loadBuilt<typeof import("../../src/server/serve.js")>("server/serve.js");
  const { readSettings, readCredentials } =
    await loadBuilt<typeof import("../../src/server/settings.js")>("server/settings.js");
  const { createLog, secretsHider } =
    await loadBuilt<typeof import("../../src/server/log.js")>("server/log.js");

  const settings = readSettings(env);
  const log = await withProcess({ stderr: { write, on: () => undefined } }, () =>
    createLog(settings.LOG_LEVEL, secretsHider(settings)),
  );
  const stop = await serve(settings, readCredentials(settings, env), log);
  let stopped: Promise<number> | undefined;
  return { stop: () => (stopped ??= stop().then(() => 0)) };
}

/** Runs the command line's own entry point, with the process's streams and settings swapped. */
export async function runCliHere(
  args: string[],
  { input, env, cwd }: CliInput,
): Promise<CliOutput> {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const output = Promise.all([text(stdout), text(stderr)]);
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  const argv = [process.execPath, "buildbot-triage", ...args];

  const code = await withProcess({ argv, env: { ...env }, stdin, stdout, stderr }, async () => {
    const [formerCwd, formerCode] = [outside.process.cwd(), outside.process.exitCode];
    outside.process.chdir(cwd);
    outside.process.exitCode = 0;
    try {
      // A new query makes Node.js run this one module again. What it imports stays loaded.
      await loadBuilt(`cli/main.js?${randomUUID()}`);
      return outside.process.exitCode;
    } finally {
      outside.process.chdir(formerCwd);
      outside.process.exitCode = formerCode;
    }
  });
  for (const stream of [stdout, stderr]) stream.end();
  const [printed, told] = await output;
  return { code, stdout: printed, stderr: told };
}

const oneAtATime = pLimit(1);

/** Replaces properties of the real `process` for as long as `work` takes. */
function withProcess<T>(replacements: object, work: () => T | Promise<T>): Promise<T> {
  return oneAtATime(async () => {
    const originals = Object.entries(Object.getOwnPropertyDescriptors(outside.process)).filter(
      ([name]) => name in replacements,
    );
    Object.defineProperties(outside.process, Object.getOwnPropertyDescriptors(replacements));
    try {
      return await work();
    } finally {
      Object.defineProperties(outside.process, Object.fromEntries(originals));
    }
  });
}
