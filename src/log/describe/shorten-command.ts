import { repositoryPath } from "../repository-path.js";
import { clip } from "../text/clip.js";

const MAX_LENGTH = 400;
const WRAPPING = /^\s*(?:: && |cd \S+ && )| && :$/g;
const ABSOLUTE_PATH =
  /(?<=^|[\s='"]|\s-[ILF])(?:[A-Za-z]:[\\/]|\/(?!\w+:)|\.\.\/)[^\s'"]*[\\/][^\s'"]*/g;
const PROGRAM = /\/bin\/([^/]+)$/;
const BULKY_FLAGS =
  /(?: (?:-(?:I|L|isystem|MT|MF|Xlinker) ?\S+|-[DW]\S+|-MD|\/[ID]\S+|\S+\.(?:a|so[\w.]*|lib)(?= |$)))+/g;

/** A command for people to read: programs by name, paths from the repository, no bulk. */
export function shortenCommand(command: string): string {
  const short = command
    .replace(WRAPPING, "")
    .replace(/\s+/g, " ")
    .replace(ABSOLUTE_PATH, shortenPath)
    .trim();
  if (short.length <= MAX_LENGTH) return short;
  return clip(short.replace(BULKY_FLAGS, " …"), MAX_LENGTH);
}

function shortenPath(path: string): string {
  const relative = repositoryPath(path);
  const isOutside = /^(?:\/|[A-Za-z]:)/.test(relative);
  if (!isOutside || relative.startsWith("/dev/")) return relative;
  return PROGRAM.exec(relative)?.[1] ?? `…/${relative.split("/").slice(-2).join("/")}`;
}
