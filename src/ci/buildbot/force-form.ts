import { z } from "zod";

// Each master designs its own form for forcing a build, and describes it to its web page.

const field = z.object({
  name: z.string(),
  fullName: z.string().nullish(),
  type: z.string(),
  choices: z.array(z.unknown()).optional(),
  get fields() {
    return z.array(field).optional();
  },
});

const scheduler = z.object({
  name: z.string(),
  enabled: z.boolean().default(true),
  all_fields: z.array(field),
});

export const forceSchedulers = z.object({ forceschedulers: z.array(scheduler) });

type Field = z.infer<typeof field>;

/** Fills in the fields that the form lets a person set. Null if the revision is not one of them. */
export function forceParams(
  { enabled, all_fields }: z.infer<typeof scheduler>,
  values: Record<string, string | null | undefined>,
): Record<string, string> | null {
  const filled = all_fields.flatMap(leavesOf).flatMap(({ name, fullName, type, choices }) => {
    const value = Object.hasOwn(values, name) ? values[name] : null;
    const isAllowed = type !== "fixed" && (choices?.includes(value) ?? true);
    return value && isAllowed ? { name, key: fullName ?? name, value } : [];
  });
  // With several codebases, nothing says which of them the revision belongs to.
  const takesRevision = filled.filter(({ name }) => name === "revision").length === 1;
  if (!enabled || !takesRevision) return null;
  return Object.fromEntries(filled.map(({ key, value }) => [key, value]));
}

function leavesOf(parent: Field): Field[] {
  return parent.fields?.flatMap(leavesOf) ?? [parent];
}
