import { z } from "zod";
import type { Posted } from "../../decide/plan.js";
import type { ThreadRow } from "../../store/threads.js";
import { BLAMES } from "../../verdict/evidence.js";

export { digestOf } from "../../decide/plan.js";

export const postedSchema = z.object({
  comment: z
    .object({ id: z.number(), url: z.string(), digest: z.string(), blame: z.enum(BLAMES) })
    .nullable(),
  writtenAt: z.number(),
  edits: z.number(),
  hasNotified: z.boolean(),
  label: z.string().nullable(),
}) satisfies z.ZodType<Posted>;

const dryRunSchema = z.object({
  /** What would stand on the thread, including its label. Null if it would have no triage comment. */
  posted: postedSchema.nullable(),
  /** In the order in which they would have been posted. The key is `verdict`, `alert` or `reply ID`. */
  comments: z.array(z.object({ key: z.string(), body: z.string() })),
  reactions: z.array(z.object({ commentId: z.number(), reaction: z.enum(["+1", "confused"]) })),
});

export type DryRun = z.output<typeof dryRunSchema>;

/** What the App has put on a thread, or null if it never commented there. */
export function postedOf({ posted }: Pick<ThreadRow, "posted">): Posted | null {
  return posted === null ? null : postedSchema.parse(JSON.parse(posted));
}

/** What the executor would have put on a thread but for dry-run mode, or null if nothing. */
export function dryRunOf({ dry_run }: Pick<ThreadRow, "dry_run">): DryRun | null {
  return dry_run === null ? null : dryRunSchema.parse(JSON.parse(dry_run));
}
