import { createHash } from "node:crypto";
import { z } from "zod";
import { statedBlame } from "../../comment/markers.js";
import type { Comment } from "../../github/schemas.js";
import type { ThreadRow } from "../../store/threads.js";
import { BLAMES } from "../../verdict/evidence.js";

/** What the App has put on a thread. */
export const postedSchema = z.object({
  /** Null once a maintainer has deleted it. */
  comment: z
    .object({ id: z.number(), url: z.string(), digest: z.string(), blame: z.enum(BLAMES) })
    .nullable(),
  writtenAt: z.number(),
  edits: z.number(),
  /** The author has been notified that the change is to blame. */
  hasNotified: z.boolean(),
  label: z.string().nullable(),
});

export type Posted = z.output<typeof postedSchema>;

export const NOTHING_POSTED: Posted = {
  comment: null,
  writtenAt: 0,
  edits: 0,
  hasNotified: false,
  label: null,
};

export function postedOf({ posted }: Pick<ThreadRow, "posted">): Posted | null {
  return JSON.parse(posted ?? "null") as Posted | null;
}

export function noteComment(
  { id, url }: Pick<Comment, "id" | "url">,
  body: string,
): NonNullable<Posted["comment"]> {
  return { id, url, digest: digestOf(body), blame: statedBlame(body) ?? "unclear" };
}

export function digestOf(body: string): string {
  return createHash("sha256").update(body).digest("base64url");
}
