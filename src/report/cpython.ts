import { findBuildUrl, headOf, logBetween, unwrap, wrapped } from "./message-parts.js";
import { EMPTY_HEADER, type Layout } from "./report.js";

const HEADER = wrapped(
  String.raw`The buildbot (?:\*\*)?(?<builder>[^*]{1,200}?)(?:\*\*)? (?:\([^()]{1,40}\) )?has failed when building commit(?: \W{0,2}(?<commit>[0-9a-f]{7,64})\b)?`,
);
const RESULTS =
  /^[ \t>]*(?:Failed (?:sub)?tests:|Test leaking resources:|Summary of the results|<details>|```)/im;

/** CPython's comment. Its lists of failed tests stand outside the fence, so they count as log. */
export const cpython: Layout = (message) => {
  const head = headOf(message);
  const found = HEADER.exec(head);
  if (!found?.groups) return null;
  const rest = head.slice(found.index);
  const results = rest.search(RESULTS);
  return {
    header: { ...EMPTY_HEADER, builder: unwrap(found.groups.builder), url: findBuildUrl(rest) },
    owner: "CPython",
    commit: found.groups.commit?.toLowerCase(),
    ...logBetween(message, results < 0 ? head.length : found.index + results),
  };
};
