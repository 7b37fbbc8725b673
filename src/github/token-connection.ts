import { Octokit } from "@octokit/rest";
import { Connection, fetchWithTimeout } from "./connection.js";

const quiet = () => undefined;

/** The command line's way to GitHub. Public repositories can be read without a token. */
export function tokenConnection(baseUrl: string, token: string | null): Connection {
  return new Connection(
    new Octokit({
      baseUrl,
      auth: token ?? undefined,
      userAgent: "buildbot-triage",
      request: { fetch: fetchWithTimeout },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    }),
  );
}
