import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DERIVATION_VERSION } from "../../src/decide/read-report.js";

export const FOLDER = fileURLToPath(new URL("../fixtures/release-6d15055/", import.meta.url));

/** Until the version is raised, reports must read exactly as they did in the release. */
export const READS_AS_RELEASED = DERIVATION_VERSION === 1;

const MASTER_URL = "http://127.0.0.1:18010/buildbot/";
/** The files were made an hour before this time. Moving it to now makes every queued job due. */
const AGE = Date.now() - Date.parse("2026-12-27T13:00:00Z");

/** Reads a frozen file as if the release's server had stopped an hour ago. */
export function readFrozen(name, masterUrl = MASTER_URL) {
  return readFileSync(FOLDER + name, "utf8")
    .replaceAll(MASTER_URL, masterUrl)
    .replace(/\b17983\d{8}\b/g, (time) => String(Number(time) + AGE))
    .replace(/202[67]-12-27 [\d:.]+\+00/g, (time) => new Date(Date.parse(time) + AGE).toJSON());
}

export function parseLines(text) {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Lists whose order means nothing, so that new items may come anywhere in them. */
const UNORDERED = /\.(?:evidence|similar|timeline\.builders)$/;
/** Sentences for people, which a release may reword. */
const PROSE = /\.(?:comment|comment\.body|evidence\.\d+\.text|reason|summary|advice|explanation)$/;

/**
 * Lists each value of the release that `now` has lost or changed. Keys may be added, and so may
 * items at the end of a list. A value whose path matches `mayChange` only has to keep its type.
 */
export function findLosses(released, now, mayChange = null, path = "") {
  const lost = [`${path}: ${JSON.stringify(released)} is now ${JSON.stringify(now)}`];
  if (typeof released !== typeof now || Array.isArray(released) !== Array.isArray(now)) return lost;
  if (typeof released !== "object" || released === null || now === null) {
    return released === now || (typeof now === "string" && mayChange?.test(path)) ? [] : lost;
  }
  const isUnordered = Array.isArray(now) && UNORDERED.test(path);
  return Object.entries(released).flatMap(([key, value]) => {
    const lossesIn = (item) => findLosses(value, item, mayChange, `${path}.${key}`);
    const hasMoved = isUnordered && now.some((item) => lossesIn(item).length === 0);
    return hasMoved ? [] : lossesIn(now[key]);
  });
}

/** The same for printed JSON, in which prose may change, and fingerprints with a new version. */
export function findLossesInOutput(released, now) {
  const mayChange = READS_AS_RELEASED ? PROSE : new RegExp(`${PROSE.source}|\\.fingerprint$`);
  return findLosses(released, now, mayChange);
}

/** Lists the release's export lines that no line of `now` holds in full. */
export function findLostLines(released, now) {
  const mayChange = READS_AS_RELEASED ? null : /\.numbering\.\d+\.fingerprint$/;
  const lines = parseLines(now);
  return parseLines(released).filter(
    (line) => !lines.some((each) => findLosses(line, each, mayChange).length === 0),
  );
}
