import { z } from "zod";
import { storableText } from "../../github/schemas.js";
import { BUILD_RESULTS, type BuildResult, type BuildStatus } from "../../verdict/build.js";

// What the App reads of Buildbot's REST resources.

const SHA = /^[0-9a-f]{7,64}$/;

/** Buildbot's codes count through `BUILD_RESULTS`. */
const results = z
  .number()
  .nullable()
  .transform((code): BuildResult =>
    code === null ? "running" : (BUILD_RESULTS.slice(0, -1)[code] ?? "cancelled"),
  );

/** A property is `[value, source]`, and its value may be any JSON. */
const property = z
  .tuple([z.unknown(), z.unknown()])
  .optional()
  .transform((pair) =>
    pair?.[0] && typeof pair[0] === "string" ? storableText.parse(pair[0]) : null,
  );

/** `got_revision` is not among them: each Git step overwrites it, also for another repository. */
const properties = z.object({
  buildername: property,
  workername: property,
  revision: property,
  branch: property,
  repository: property,
  scheduler: property,
  reason: z.tuple([z.unknown(), z.unknown()]).optional(),
  // GitHub's change hook sets the first for a pull request, and its poller the second.
  event: property,
  pullrequesturl: property,
});

export const PROPERTIES = Object.keys(properties.shape);

export const build = z.object({
  buildid: z.number(),
  builderid: z.number(),
  number: z.number(),
  buildrequestid: z.number(),
  complete: z.boolean(),
  complete_at: z.number().nullish(),
  results,
  properties,
});

export const builder = z.object({
  builderid: z.number(),
  tags: z.array(z.string()).default([]),
  /** Empty for a builder that is no longer configured. */
  masterids: z.array(z.number()).optional(),
});

export const worker = z.object({
  workerinfo: z.object({ admin: storableText.nullish().catch(null) }).nullish(),
});

export const step = z.object({
  number: z.number(),
  name: storableText,
  state_string: storableText,
  results,
});

export const log = z.object({
  logid: z.number(),
  name: z.string(),
  slug: z.string(),
  /** `s` has streams, `t` is text, `h` is HTML and `d` was deleted. */
  type: z.string(),
  num_lines: z.number(),
});

export const buildset = z.object({
  reason: z.string().nullish(),
  parent_buildid: z.number().nullish(),
  sourcestamps: z.array(
    z.object({
      revision: z.string().nullish(),
      branch: storableText.nullish(),
      repository: storableText.nullish(),
      patch: z.object({}).nullable(),
    }),
  ),
});

export const change = z.object({
  changeid: z.number(),
  revision: z.string().nullable(),
  author: storableText.nullish(),
  comments: storableText,
  files: z.array(storableText),
});

export type BuildResource = z.infer<typeof build>;
export type StepResource = z.infer<typeof step>;
export type LogResource = z.infer<typeof log>;
export type Buildset = z.infer<typeof buildset>;
export type ChangeResource = z.infer<typeof change>;

/** Null for anything but a SHA. A forced build may name a branch or a tag instead. */
export function toSha(revision: string | null | undefined): string | null {
  const text = revision?.trim().toLowerCase() ?? "";
  return SHA.test(text) ? text : null;
}

/** `base` is all before the `#` of the master's links. */
export function builderPage(base: string, builderId: number): string {
  return `${base}#/builders/${builderId}`;
}

export function toStatus(base: string, builderId: number, build: BuildResource): BuildStatus {
  const { number, complete, complete_at, results, properties } = build;
  const builderUrl = builderPage(base, builderId);
  return {
    url: `${builderUrl}/builds/${number}`,
    builderUrl,
    builder: properties.buildername,
    worker: properties.workername,
    number,
    result: complete ? results : "running",
    finishedAt: complete && complete_at ? complete_at * 1000 : null,
  };
}
