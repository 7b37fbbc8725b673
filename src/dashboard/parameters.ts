import { z } from "zod";
import { BLAMES } from "../verdict/evidence.js";
import { MAX_DAYS } from "./queries/period.js";
import { Problem } from "./reply.js";

const DIGITS = /^\d+$/;
const WITHOUT_NUL = /^[^\0]*$/;

function wholeNumber(most: number) {
  const error = `must be a whole number from 1 to ${most}`;
  return z
    .string()
    .regex(DIGITS, error)
    .transform(Number)
    .pipe(z.number(error).min(1, error).max(most, error));
}

function textUpTo(most: number) {
  return z
    .string()
    .max(most, `must be at most ${most} characters`)
    .regex(WITHOUT_NUL, "must not hold a NUL character")
    .optional();
}

const text = textUpTo(500);

export const pagingSchema = z.object({
  page: wholeNumber(10_000).default(1),
  perPage: wholeNumber(100).default(25),
  asOf: z.iso
    .datetime("must be a time such as 2026-03-31T12:00:00Z")
    .transform((time) => new Date(time))
    .refine((time) => time.getTime() >= 0, "must be in 1970 or later")
    .optional(),
});

export const periodSchema = z.object({
  days: wholeNumber(MAX_DAYS).default(30),
  until: z.iso
    .date({ error: "must be a date such as 2026-03-31", abort: true })
    .refine((date) => date >= "1970", "must be in 1970 or later")
    .optional(),
});

const verdict = z.enum(BLAMES, `must be one of ${BLAMES.join(", ")}`).optional();

export const failureFilterSchema = z.object({
  incident: text,
  builder: text,
  worker: text,
  verdict,
});
export const threadFilterSchema = z.object({ incident: text, verdict });

export const flakeFilterSchema = z.object({ test: text, builder: text });

export const searchSchema = z.object({
  /** As long as a comment on GitHub. */
  q: textUpTo(65_536),
  repo: text,
  builder: text,
  worker: text,
  verdict,
});

/** A blank value counts as none, since that is how a form sends an empty field. */
export function readParameters<T extends z.ZodType>(schema: T, url: URL): z.output<T> {
  const given = [...url.searchParams].map(([name, value]) => [name, value.trim()]);
  const parsed = schema.safeParse(Object.fromEntries(given.filter(([, value]) => value !== "")));
  if (parsed.success) return parsed.data;
  const reasons = parsed.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`);
  throw new Problem(400, `The parameter ${reasons.join("; ")}.`);
}
