import { z } from "zod";
import type { ChangedFile } from "../verdict/change.js";
import { storableText } from "./schemas.js";

/** GitHub lists no more files than this of a pull request or a commit. */
export const MOST_LISTED_FILES = 3000;

const listSchema = z.array(
  z.object({
    filename: storableText,
    status: z.string().optional(),
    previous_filename: storableText.optional(),
    patch: storableText.optional(),
  }),
);

/** Once the patches come to `room` characters, the other files count by their paths. */
export function readListedFiles(listed: unknown[], room: number): ChangedFile[] {
  return listSchema.parse(listed).flatMap(({ filename, status, previous_filename, patch }) => {
    room -= patch?.length ?? 0;
    const file = { path: filename, patch: room >= 0 ? patch : undefined };
    if (previous_filename === undefined || status === "copied") return file;
    return [file, { path: previous_filename, movedTo: filename }];
  });
}
