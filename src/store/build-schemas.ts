import { z } from "zod";
import { storableText as text } from "../github/schemas.js";
import { KINDS } from "../log/failure.js";
import { BUILD_RESULTS } from "../verdict/build.js";

// A build as it is stored, and as `export` writes it.

/** Raise this when stored facts about builds can no longer be trusted, and must be read again. */
export const BUILD_FACTS_VERSION = 2;

export const maybe = <T extends z.ZodType>(schema: T) =>
  schema.nullish().transform((value) => value ?? null);

export const filesSchema = z.array(
  z.object({ path: text, patch: text.optional(), movedTo: text.optional() }),
);

export const diffSchema = z.object({ files: filesSchema, filesComplete: z.boolean() });

const commitSchema = diffSchema.extend({
  sha: text,
  message: text,
  author: maybe(text),
  number: maybe(z.int32()),
  url: maybe(text),
  committedAt: maybe(z.int()),
});

const failuresSchema = z.array(
  z.object({
    fingerprint: text,
    kind: z.enum(KINDS),
    tests: z.array(text),
    targets: z.array(text),
    details: z.array(text).optional(),
  }),
);

export const otherBuildSchema = z.object({
  number: z.number(),
  url: text,
  otherBuilder: maybe(text),
  worker: maybe(text),
  revision: text,
  finishedAt: z.number(),
  outcome: z.enum(["passed", "failed"]),
  failedOtherStep: z.boolean().optional(),
  failures: maybe(failuresSchema),
  isTrial: z.boolean().optional(),
});

export const timelineSchema = z.object({
  source: z.enum(["git", "master", "given"]),
  commits: z.array(commitSchema),
  builds: z.array(otherBuildSchema),
  isCrowded: z.boolean().optional(),
});

export const headerSchema = z.object({
  builder: maybe(text),
  worker: maybe(text),
  step: maybe(z.number()),
  stepName: maybe(text),
});

export const logsSchema = z.array(z.object({ stepName: text, url: text, text: z.string() }));

const neighbourSchema = z.object({
  number: z.number(),
  url: text,
  outcome: z.enum(["passed", "failed"]),
  fingerprints: maybe(z.array(text)),
});
const laterCommitSchema = z.object({ revision: text, message: z.string(), files: z.array(text) });

/** Facts without a version. Their revision may be another build's, or another repository's. */
export const unversionedFactsSchema = z.object({
  version: z.undefined().optional(),
  revision: maybe(text),
  logsComplete: z.boolean(),
  before: z.array(neighbourSchema),
  after: z.array(neighbourSchema.extend({ commits: maybe(z.array(laterCommitSchema)) })),
});

export const versionedFactsSchema = z.object({
  version: z.literal(BUILD_FACTS_VERSION),
  /** The derivation that made the timeline's fingerprints. */
  fingerprintVersion: z.int(),
  revision: maybe(text),
  logsComplete: z.boolean(),
  isAwaited: z.boolean(),
  /** The failed steps that cannot fail the build. */
  harmlessSteps: z.array(text),
  timeline: maybe(timelineSchema),
});

export const storedFactsSchema = z.union([
  /** Commits from git are shared by many builds, so a row holds only their SHAs. */
  versionedFactsSchema.extend({ shas: z.array(z.string()) }),
  unversionedFactsSchema,
]);

export type UnversionedFacts = z.output<typeof unversionedFactsSchema>;
export type VersionedFacts = z.output<typeof versionedFactsSchema>;
export type BuildFacts = UnversionedFacts | VersionedFacts;

export const stepsSchema = z.array(
  z.object({ number: z.number(), name: text, result: z.enum(BUILD_RESULTS), description: text }),
);

/** What failed in a build, for each set of steps that was read. */
export const stepFailuresSchema = z.object({
  fingerprintVersion: z.int(),
  bySteps: z.record(z.string(), failuresSchema),
});
