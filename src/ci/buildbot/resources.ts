import { z } from "zod";
import { storableText } from "../../github/schemas.js";
import { BUILD_RESULTS, type BuildResult } from "../../verdict/build.js";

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
  .transform((pair) => storableText.min(1).safeParse(pair?.[0]).data ?? null);

/** `got_revision` is not among them: each Git step overwrites it, also for another repository. */
export const PROPERTIES = ["buildername", "workername", "revision"];

export const build = z.object({
  number: z.number(),
  buildrequestid: z.number(),
  complete: z.boolean(),
  complete_at: z.number().nullish(),
  results,
  properties: z.object({ buildername: property, workername: property, revision: property }),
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

export const sourceStamp = z.object({
  revision: z.string().nullish(),
  branch: storableText.nullish(),
  patch: z.object({}).nullable(),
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
export type SourceStamp = z.infer<typeof sourceStamp>;
export type ChangeResource = z.infer<typeof change>;

/** Null for anything but a SHA. A forced build may name a branch or a tag instead. */
export function toSha(revision: string | null | undefined): string | null {
  const text = revision?.trim().toLowerCase() ?? "";
  return SHA.test(text) ? text : null;
}

/** The commit that a build was asked to check out, if that alone is what it built. */
export function revisionOf({ properties }: BuildResource, stamps: SourceStamp[]): string | null {
  if (stamps.length > 1 || stamps[0]?.patch) return null;
  const named = new Set([toSha(stamps[0]?.revision), toSha(properties.revision)]);
  named.delete(null);
  return named.size === 1 ? ([...named][0] ?? null) : null;
}
