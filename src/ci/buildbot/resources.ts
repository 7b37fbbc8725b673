import { z } from "zod";

const RESULTS = [
  "success",
  "warnings",
  "failure",
  "skipped",
  "exception",
  "retry",
  "cancelled",
] as const;

export type Result = (typeof RESULTS)[number] | "running";

export function codeOf(result: (typeof RESULTS)[number]): number {
  return RESULTS.indexOf(result);
}

export function hasPassed({ results }: { results: Result }): boolean {
  return results === "success" || results === "warnings";
}

export function hasFailed({ results }: { results: Result }): boolean {
  return results === "failure" || results === "exception";
}

const results = z
  .number()
  .nullable()
  .transform((code): Result => (code === null ? "running" : (RESULTS[code] ?? "cancelled")));

/** A property is `[value, source]`, and its value may be any JSON. */
const property = z.tuple([z.unknown(), z.unknown()]).optional();

function textOf(pair: z.infer<typeof property>): string | null {
  return typeof pair?.[0] === "string" && pair[0] ? pair[0] : null;
}

export const properties = z
  .object({
    buildername: property,
    workername: property,
    revision: property,
    got_revision: property,
  })
  .transform((all) => ({
    builder: textOf(all.buildername),
    worker: textOf(all.workername),
    // What was checked out counts over what was asked for. Several codebases have no one revision.
    revision: textOf(all.got_revision ?? all.revision),
  }));

export const build = z.object({
  number: z.number(),
  buildrequestid: z.number(),
  complete: z.boolean(),
  results,
  properties,
});

export const step = z.object({
  number: z.number(),
  name: z.string(),
  state_string: z.string(),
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

export const sourceStamp = z.object({ ssid: z.number(), patch: z.object({}).nullable() });

export const change = z.object({
  changeid: z.number(),
  revision: z.string().nullable(),
  branch: z.string().nullable(),
  repository: z.string(),
  codebase: z.string(),
  comments: z.string(),
  files: z.array(z.string()),
  when_timestamp: z.number(),
});

export type BuildResource = z.infer<typeof build>;
export type Step = z.infer<typeof step>;
export type Log = z.infer<typeof log>;
export type SourceStamp = z.infer<typeof sourceStamp>;
export type Change = z.infer<typeof change>;
