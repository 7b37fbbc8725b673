import parseDiff from "parse-diff";

export interface ChangedFile {
  path: string;
  /** Its hunks in unified form. GitHub leaves them out for large and binary files. */
  patch?: string;
}

/** What a commit or a pull request edits. Without its files, `filesComplete` is false. */
export interface Diff {
  files: ChangedFile[];
  filesComplete: boolean;
}

/** What is known of a pull request. */
export interface Change extends Diff {
  /** The pull requests that it says it relands. */
  relands: number[];
  mergedAt: number | null;
}

export const UNKNOWN_CHANGE: Change = {
  files: [],
  filesComplete: false,
  relands: [],
  mergedAt: null,
};

export interface EditedLine {
  path: string;
  type: "add" | "del";
  line: number;
  text: string;
}

export function editedLines({ files }: Diff): EditedLine[] {
  return files.flatMap(({ path, patch }) =>
    parseDiff(patch)
      .flatMap(({ chunks }) => chunks.flatMap(({ changes }) => changes))
      .flatMap((edit) =>
        edit.type === "normal"
          ? []
          : { path, type: edit.type, line: edit.ln, text: edit.content.slice(1) },
      ),
  );
}

/** A renamed file counts under both of its names. */
export function filesOfDiff(diff: string): ChangedFile[] {
  return parseDiff(diff.replaceAll("\r\n", "\n")).flatMap(({ from, to, chunks }) => {
    const lines = chunks.flatMap((chunk) => [chunk, ...chunk.changes]);
    const patch = lines.map(({ content }) => content).join("\n");
    const paths = [...new Set([to, from])].filter((path) => path !== undefined);
    return paths
      .filter((path) => path !== "/dev/null")
      .map((path, index) => (index === 0 ? { path, patch } : { path }));
  });
}
