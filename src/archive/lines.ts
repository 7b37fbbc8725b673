import { z } from "zod";
import { storableText as text } from "../github/schemas.js";
import { OUTCOME_KINDS } from "../history/incident.js";
import { actionSchema } from "../store/actions.js";
import * as builds from "../store/build-schemas.js";
import { maybe } from "../store/build-schemas.js";
import { markSchema, numberingSchema, threadNumberSchema } from "../store/schemas.js";
import { postedSchema } from "../app/sync/posted.js";

// The lines that `import` reads and `export` writes: records, and other facts named by `fact`.

export const REPOSITORY_NAME = /^[\w.-]{1,100}\/[\w.~-]{1,120}$/;

const repo = z.string().trim().regex(REPOSITORY_NAME, "Expected OWNER/REPO");
const number = threadNumberSchema;
const time = z
  .string()
  .trim()
  // As databases and `git log` print it.
  .overwrite((text) => text.replace(" ", "T").replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2"))
  .pipe(
    z.iso.datetime({
      offset: true,
      error: "Expected a time with its zone, such as 2026-03-01T12:00:00Z",
    }),
  )
  .transform(Date.parse);
const word = <const T extends string>(...words: [T, ...T[]]) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const sha = z.string().regex(/^[0-9a-f]{7,64}$/);

const optionalText = text.nullish().transform((it) => it ?? undefined);
const files = z.array(z.object({ path: text, patch: optionalText, movedTo: optionalText }));

const MOST_COMMITS = 5000;

export const recordSchema = z.object({
  repo,
  number,
  createdAt: time,
  body: text,
  type: maybe(word("pull", "issue", "build").pipe(z.enum(["pull", "issue"]))),
  title: maybe(text),
  author: maybe(text),
  url: maybe(text),
  source: maybe(word("reporter", "person")),
  commentId: maybe(z.union([z.number(), text.max(200)])),
  files: maybe(files),
  filesComplete: maybe(z.boolean()),
  mergedAt: maybe(time),
  /** What only an export knows. */
  stored: maybe(
    z.object({
      key: text,
      url: maybe(text),
      editedAt: time,
      mergeCommit: maybe(sha),
      relands: z.array(number),
      buildUrl: text.optional(),
    }),
  ),
});

const buildRecordSchema = z.object({
  repo,
  type: word("build"),
  url: text.trim().min(1).max(2000),
  createdAt: time,
  body: text,
  builder: maybe(text),
  worker: maybe(text),
  /** The range, oldest first. */
  commits: maybe(
    z
      .array(
        z.object({
          sha: text.trim().toLowerCase().min(1).max(200),
          title: maybe(text),
          author: maybe(text),
          number: maybe(number),
          files: maybe(files),
          filesComplete: maybe(z.boolean()),
        }),
      )
      .max(MOST_COMMITS),
  ),
});

const buildLine = {
  fact: z.literal("build"),
  repo,
  url: text,
  round: z.int(),
  header: builds.headerSchema,
  logs: builds.logsSchema,
};

export const factSchema = z.discriminatedUnion("fact", [
  z.object({
    fact: z.literal("repository"),
    repo,
    githubId: maybe(z.number()),
    installation: maybe(z.number()),
    isPrivate: maybe(z.boolean()),
    config: maybe(text),
    formerNames: z.array(text).optional(),
  }),
  z.object({
    fact: z.literal("thread"),
    repo,
    number,
    type: z.enum(["pull", "issue"]),
    url: text,
    isMuted: z.boolean(),
    numbering: numberingSchema,
    posted: maybe(postedSchema),
  }),
  z.object({
    fact: z.literal("outcome"),
    repo,
    kind: z.enum(OUTCOME_KINDS),
    number: maybe(number),
    commit: maybe(sha),
    at: time,
    byNumber: maybe(number),
    byCommit: maybe(text),
    url: text,
    paths: z.array(text).optional(),
  }),
  z.object({ fact: z.literal("mark"), repo, ...markSchema.shape, at: time, undoneBy: maybe(text) }),
  // A build's thread has no number, and is named by its URL.
  z.object({
    fact: z.literal("action"),
    repo,
    number: maybe(number),
    url: text,
    action: actionSchema,
  }),
  z.discriminatedUnion("version", [
    builds.unversionedFactsSchema.extend(buildLine),
    builds.versionedFactsSchema.extend(buildLine),
  ]),
]);

export type ThreadRecord = z.output<typeof recordSchema>;
export type BuildRecord = z.output<typeof buildRecordSchema>;
export type RecordLine = ThreadRecord | BuildRecord;
export type FactLine = z.output<typeof factSchema>;
export type WrittenLine = z.input<
  typeof recordSchema | typeof buildRecordSchema | typeof factSchema
>;

/** Its message says, in one line, what is wrong. */
export class MalformedLine extends Error {}

export function parseLine(line: string): RecordLine | FactLine {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (cause) {
    const hint = line.includes("\0")
      ? "save the file as UTF-8"
      : "each line must hold one whole object";
    throw new MalformedLine(`not JSON; ${hint}`, { cause });
  }
  const parsed = schemaFor(json).safeParse(json, {
    error: ({ input }) => (input === undefined ? "This is required" : undefined),
  });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    [path.join("."), message].filter(Boolean).join(": "),
  );
  throw new MalformedLine(problems.slice(0, 3).join("; "));
}

function schemaFor(json: unknown) {
  if (typeof json !== "object" || json === null) return recordSchema;
  if ("fact" in json && !("body" in json)) return factSchema;
  const isBuild = "type" in json && buildRecordSchema.shape.type.safeParse(json.type).success;
  return isBuild ? buildRecordSchema : recordSchema;
}
