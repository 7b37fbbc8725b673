import { z } from "zod";
import type { Numbered } from "../decide/facts.js";
import type { ResultEvidence, ResultSuspect } from "../decide/result.js";
import type { Streak, StreakFailure, StreakReview } from "../decide/streak.js";
import { storableText } from "../github/schemas.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { MARK_KINDS, type Anchor, type Mark } from "../history/mark.js";
import { KINDS, WORKER_FAULTS } from "../log/failure.js";
import { PROJECT_IDS } from "../projects/project.js";
import { LOG_STATES, type Header, type Premerge } from "../report/report.js";
import { BUILD_RESULTS, type BuildSummary, type FinishedBuild } from "../verdict/build.js";
import type { Change } from "../verdict/change.js";
import { BLAMES } from "../verdict/evidence.js";
import type { Reading } from "../verdict/scene.js";
import { diffSchema, maybe } from "./build-schemas.js";

// The shapes of the JSON columns. Those of builds and actions are beside their tables' code.

/** A schema for every key of a type, so that none can be forgotten and then dropped on reading. */
type Shape<T> = { [Key in keyof T]-?: z.ZodType<T[Key]> };

const text = z.string();
const optionalText = text.nullable();
const optionalNumber = z.number().nullable();
const location = z.object({ file: text, line: optionalNumber }).nullable();

export const textsSchema = z.array(text);

const streakFailure = {
  fingerprint: text,
  generic: z.boolean(),
  kind: z.enum(KINDS),
  summary: text,
  cause: z.object({ line: z.number(), text }).nullable(),
  location,
  tests: textsSchema,
  targets: textsSchema,
  workerFault: z.enum(WORKER_FAULTS).nullable(),
} satisfies Shape<StreakFailure>;

export const failureSchema = z.object({
  ...streakFailure,
  message: text,
  context: text,
  function: optionalText,
  frames: z.array(z.object({ function: text, file: optionalText, line: optionalNumber })),
  symbols: textsSchema,
  details: textsSchema.optional(),
  tool: optionalText,
  pass: optionalText,
  command: optionalText,
  reproduce: optionalText,
  certain: z.boolean(),
  testFiles: z.array(z.object({ test: text, file: text })).optional(),
  project: z.enum(PROJECT_IDS).optional(),
} satisfies Shape<Fingerprinted>);

const header = z.object({
  builder: optionalText,
  worker: optionalText,
  projects: textsSchema.nullable(),
  step: optionalNumber,
  stepName: optionalText,
  url: optionalText,
} satisfies Shape<Header>);

const premerge = z.object({
  head: optionalText,
  hasPassed: z.boolean(),
  log: z.enum(LOG_STATES),
} satisfies Shape<Premerge>);

export const readingSchema = z.object({
  header: header.nullable(),
  owner: optionalText,
  commit: text.optional(),
  isOneCommit: z.boolean().optional(),
  premerge: premerge.optional(),
  failures: z.array(failureSchema),
  hasUnread: z.boolean(),
  logUrl: optionalText,
  passages: z.record(text, text).optional(),
  documentNames: textsSchema.nullish(),
} satisfies Shape<Omit<Reading, "ahead">>);

export const changeSchema = z.object({
  ...diffSchema.shape,
  relands: z.array(z.number()),
  mergedAt: optionalNumber,
  head: text.optional(),
} satisfies Shape<Change>);

// `export` writes marks and numberings too, and `import` reads them with these same schemas.

export const anchorSchema = z.object({
  report: storableText,
  cause: maybe(storableText),
  test: maybe(storableText),
} satisfies Shape<Anchor>);

export const numberingSchema = z.array(
  z.object({ fingerprint: storableText, anchor: anchorSchema } satisfies Shape<Numbered>),
);

export const threadNumberSchema = z.int32().positive();

export const markSchema = z.object({
  key: storableText,
  kind: z.enum(MARK_KINDS),
  number: threadNumberSchema,
  author: storableText,
  note: maybe(storableText),
  at: z.number(),
  url: storableText,
  anchor: maybe(anchorSchema),
  worker: maybe(storableText),
  other: maybe(
    z.object({
      number: maybe(threadNumberSchema),
      commit: storableText.optional(),
      url: storableText,
      anchor: maybe(anchorSchema),
    }),
  ),
} satisfies Shape<Mark>);

const build = z.object({
  url: text,
  builderUrl: text,
  builder: optionalText,
  worker: optionalText,
  number: z.number(),
  result: z.enum(BUILD_RESULTS),
  finishedAt: optionalNumber,
  revision: optionalText,
  branch: optionalText,
  isTrial: z.boolean().optional(),
} satisfies Shape<BuildSummary>);

export const finishedBuildSchema = z.object({
  ...build.shape,
  isLive: z.boolean(),
  isSilent: z.boolean(),
} satisfies Shape<FinishedBuild>);

const evidence = z.object({
  points: z.enum(["towards", "away"]),
  text,
  rule: text,
  url: optionalText,
  location,
} satisfies Shape<ResultEvidence>);

const suspect = z.object({
  sha: text,
  number: optionalNumber,
  title: optionalText,
  author: optionalText,
  url: optionalText,
  filesComplete: z.boolean(),
  blame: z.enum(BLAMES),
  evidence: z.array(evidence),
} satisfies Shape<ResultSuspect>);

const review = z.object({
  first: z.object({ number: z.number(), url: text, finishedAt: optionalNumber }),
  suspects: z.array(suspect),
  isRangeWhole: z.boolean(),
  isRepeatable: z.boolean(),
  outlastsOthers: z.boolean().optional(),
  signature: optionalText,
  isSettled: z.boolean(),
} satisfies Shape<StreakReview>);

export const streakSchema = z.object({
  failure: z.object(streakFailure),
  steps: textsSchema,
  notHiddenBy: textsSchema.optional(),
  opened: build,
  last: build,
  end: build.nullable(),
  hiddenBy: build.nullable(),
  formerCause: optionalText,
  isReplaced: z.boolean(),
  isAttached: z.boolean(),
  isLive: z.boolean(),
  isSilent: z.boolean(),
  review: review.nullable(),
} satisfies Shape<Streak>);
