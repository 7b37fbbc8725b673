import { BuildbotClient } from "../../../src/ci/buildbot/buildbot-client.js";
import type { Limits } from "../../../src/ci/buildbot/connection.js";
import { parseMasters } from "../../../src/ci/buildbot/masters.js";

const FAILED_TEST = /(?<=^FAIL: ).*?(?= \(|$)/gm;

/** A client whose digest keeps the whole log, and takes failed tests' names for fingerprints. */
export function clientFor(masters: string, limits?: Partial<Limits>): BuildbotClient {
  const digest = async (text: string) => ({
    text,
    failures: (text.match(FAILED_TEST) ?? []).map((test) => ({
      fingerprint: test,
      kind: "test-mismatch" as const,
      tests: [test],
      targets: [],
    })),
  });
  return new BuildbotClient({ masters: parseMasters(masters), digest, limits });
}
