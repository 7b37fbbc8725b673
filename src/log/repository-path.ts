import { posix } from "node:path";
import type { Project } from "../projects/project.js";

const LEADING_DOTS = /^(?:\.\.?\/)+/;

/** Relative to the repository where the project's root can be recognised in it, or else whole. */
export function repositoryPath(path: string, project: Project | null): string {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(LEADING_DOTS, "");
  for (const root of project?.roots ?? []) {
    const match = root.exec(normal);
    if (match) return normal.slice(match.index + match[0].length);
  }
  return normal;
}
