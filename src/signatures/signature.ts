import { z } from "zod";
import { KINDS } from "../log/failure.js";
import { compilePattern, patternProblem } from "./compile-pattern.js";
import { MAX_EXAMPLE_LENGTH, MAX_EXAMPLES } from "./limits.js";

export const PATTERN_FIELDS = ["builder", "file", "test", "frame", "message"] as const;
export type PatternField = (typeof PATTERN_FIELDS)[number];

const KEBAB_CASE = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const WEB_PROTOCOL = /^https?$/;
const CODE_SPAN = /`[^`]*`/g;
const PLACEHOLDER = /(?<=\{)[A-Za-z_]\w*(?=\})/g;

const text = (maxLength: number) =>
  z
    .string({ error: ({ input }) => (input === undefined ? "This is required" : "Expected text") })
    .trim()
    .min(1, "This is empty")
    .max(maxLength, `This is over the limit of ${maxLength} characters`);

const pattern = z
  .string("Expected a pattern as text; put it in single quotes")
  // YAML's block scalars end in a newline that nobody means to match.
  .overwrite((source) => (source.endsWith("\n") ? source.trimEnd() : source))
  .superRefine((source, context) => {
    const message = patternProblem(source);
    if (message) context.addIssue({ code: "custom", message, continue: false });
  })
  .optional();

const kind = z.enum(KINDS);

const match = z
  .strictObject({
    message: pattern.describe("Tried on the failure's cause and the lines that belong to it"),
    file: pattern.describe("Tried on the source file in which the failure lies"),
    frame: pattern.describe("Tried on the running pass and the functions on the stack"),
    test: pattern.describe("Tried on the names of the failing tests"),
    builder: pattern.describe("Tried on the builder's name"),
    kind: z
      .union([kind, z.array(kind).min(1)], `Expected one or a list of: ${KINDS.join(", ")}`)
      .optional()
      .describe("The kind of failure, or a list of kinds"),
  })
  .refine((conditions) => PATTERN_FIELDS.some((field) => conditions[field] !== undefined), {
    error: `Give at least one of: ${PATTERN_FIELDS.join(", ")}`,
    when: ({ issues }) => issues.length === 0,
  });

const reference = z.strictObject({
  url: z.url({ protocol: WEB_PROTOCOL, error: "Expected an http or https URL" }).max(500),
  note: text(200).describe("What the reader will find there"),
});

const log = text(MAX_EXAMPLE_LENGTH);
const examples = z
  .array(
    z.union(
      [log, z.strictObject({ log, builder: text(200).optional() })],
      "Expected a log's text, or the keys log and builder",
    ),
  )
  .max(MAX_EXAMPLES, `At most ${MAX_EXAMPLES} examples are allowed`)
  .optional();

const fields = z.strictObject({
  id: text(80)
    .regex(KEBAB_CASE, "Use lower-case letters, digits and hyphens, as in stale-module-cache")
    .describe("A stable name, by which the signature is listed or switched off"),
  title: text(120).describe("The fault in a few words"),
  scope: z.literal("llvm").optional().describe("Apply only to LLVM and its forks"),
  match: match.describe("Conditions that must all hold. Patterns are in RE2 syntax"),
  explanation: text(1000).describe(
    "What it usually means. {name} inserts the capture (?P<name>...), and backticks make code",
  ),
  advice: text(1000).optional().describe("What to do, written like the explanation"),
  references: z
    .array(reference)
    .max(10, "At most 10 references are allowed")
    .default([])
    .describe("Past incidents and documentation"),
  examples: z
    .strictObject({
      match: examples.describe("Logs that the signature must match"),
      noMatch: examples.describe("Logs that it must not match"),
    })
    .optional()
    .describe("Run by buildbot-triage signatures check"),
});

export const signatureSchema = fields
  .superRefine((signature, context) => {
    const captures = PATTERN_FIELDS.flatMap((field) => captureNames(signature.match[field]));
    for (const key of ["explanation", "advice"] as const) {
      // Braces in a code span may be the code's own, as in CMake's ${name}.
      const names = new Set(signature[key]?.replace(CODE_SPAN, "").match(PLACEHOLDER));
      for (const name of names) {
        if (captures.includes(name)) continue;
        const message = `No pattern captures {${name}}; add (?P<${name}>...) to one`;
        context.addIssue({ code: "custom", path: [key], message });
      }
    }
  })
  .describe("A known failure, with what it means and what to do");

export type Signature = z.output<typeof signatureSchema>;

function captureNames(source: string | undefined): string[] {
  return source === undefined ? [] : Object.keys(compilePattern(source).regex.namedGroups());
}
