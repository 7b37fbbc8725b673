import { BuildbotClient } from "../../../src/buildbot/buildbot-client.js";
import type { Limits } from "../../../src/buildbot/limits.js";
import { parseMasters } from "../../../src/buildbot/masters.js";

const FAILED_TEST = /(?<=^FAIL: ).*?(?= \(|$)/gm;

/** A client whose digest keeps the whole log, and takes failed tests' names for fingerprints. */
export function clientFor(masters: string, limits?: Partial<Limits>): BuildbotClient {
  const digest = async (text: string) => ({ text, fingerprints: text.match(FAILED_TEST) ?? [] });
  return new BuildbotClient({ masters: parseMasters(masters), digest, limits });
}
