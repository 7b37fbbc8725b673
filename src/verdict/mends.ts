import { claimsIn, isAbout, type Claim } from "../history/claims.js";
import type { Commit } from "./timeline.js";

/** What a commit's message says that it does to any of the suspects. */
export function claimsAbout({ message, number }: Commit, suspects: Commit[]): Claim[] {
  return claimsIn(message, null, number).filter((claim) =>
    suspects.some((suspect) => isAbout(claim, suspect.number, suspect.sha)),
  );
}

export function isRevert({ message, number }: Commit, repository: string | null): boolean {
  return claimsIn(message, repository ?? "", number).some(({ kind }) => kind === "reverted");
}

export function saysItMends(commit: Commit, suspects: Commit[]): boolean {
  return claimsAbout(commit, suspects).some(({ kind }) => kind === "reverted" || kind === "fixed");
}

/** Many fixes name no culprit, but most go back to one of its files. */
export function seemsToMend(commit: Commit, suspects: Commit[]): boolean {
  const paths = new Set(commit.files.map(({ path }) => path));
  const sharesFile = ({ files }: Commit) => files.some(({ path }) => paths.has(path));
  return suspects.some(sharesFile) || saysItMends(commit, suspects);
}
