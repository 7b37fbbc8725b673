export interface BuildNames {
  builder?: string;
  worker?: string;
  /** The top-level directories that the change touches. */
  projects?: string;
  url?: string;
}

/** A log as LLVM's bot presents it. */
export function llvmComment(log: string, names: BuildNames = {}): string {
  const { builder = "builder-1", worker = "worker-1", projects = "llvm" } = names;
  return [
    `LLVM Buildbot has detected a new failure on builder \`${builder}\` running on \`${worker}\` while building \`${projects}\` at step 7 "ninja check".`,
    `Full details are available at: ${names.url ?? "https://buildbot.example.org/#/builders/1/builds/1"}`,
    "<details>\n<summary>Here is the relevant piece of the build log for the reference</summary>",
    `\`\`\`\n${log.trimEnd()}\n\n\`\`\``,
    "</details>\n",
  ].join("\n\n");
}
