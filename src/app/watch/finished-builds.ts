import { saveFinishedBuilds } from "../../store/finished-builds.js";
import type { Repository } from "../../store/repositories.js";
import type { FinishedBuild } from "../../verdict/build.js";
import type { Origin, Services } from "../services.js";

/**
 * Tells the App of builds of a branch that have finished, green or red, from any CI system that
 * `ciFor` knows. Their order does not matter, and neither does a repeat.
 */
export async function recordFinishedBuilds(
  services: Services,
  _origin: Origin,
  repository: Repository,
  builds: FinishedBuild[],
): Promise<void> {
  await saveFinishedBuilds(services.db, repository.id, builds);
}
