import { claimsIn, isAbout } from "../history/claims.js";
import type { Commit } from "./timeline.js";

/** Its message says that it reverts or fixes one of the suspects. */
export function saysItMends({ message, number }: Commit, suspects: Commit[]): boolean {
  return claimsIn(message, null, number).some(
    (claim) =>
      claim.kind !== "relanded" && suspects.some((each) => isAbout(claim, each.number, each.sha)),
  );
}

/** Many fixes name no culprit, but most go back to one of its files. */
export function seemsToMend(commit: Commit, suspects: Commit[]): boolean {
  const paths = new Set(commit.files.map(({ path }) => path));
  const sharesFile = ({ files }: Commit) => files.some(({ path }) => paths.has(path));
  return suspects.some(sharesFile) || saysItMends(commit, suspects);
}
