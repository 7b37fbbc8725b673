import { Refused } from "../github/errors.js";
import { listRepositories, updateRepository, type Repository } from "../store/repositories.js";
import { flag } from "../store/tables.js";
import { remoteOf, type Services } from "./services.js";

/**
 * Asks GitHub whether a repository is private, and stores the answer. A repository that the App can
 * no longer see becomes unknown, which the dashboard hides too.
 */
async function refreshVisibility(services: Services, repository: Repository) {
  const seen = await remoteOf(services, repository)
    .identity()
    .catch((error: unknown) => {
      if (error instanceof Refused) return null;
      throw error;
    });
  // Another repository may have taken its name.
  const isSame = seen !== null && seen.githubId === (repository.github_id ?? seen.githubId);
  const is_private = isSame ? flag(seen.isPrivate !== false) : null;
  if (is_private !== repository.is_private)
    await updateRepository(services.db, repository.id, { is_private });
}

/**
 * Once a repository has been transferred to an owner without the App, no webhook says that it has
 * turned private. So the server asks about each one from time to time.
 */
export async function refreshAllVisibility(services: Services, signal: AbortSignal) {
  for (const repository of await listRepositories(services.db)) {
    if (signal.aborted) return;
    if (repository.is_private === 1 || repository.installation === null) continue;
    // One installation's rate limit must not keep the others from being checked.
    await refreshVisibility(services, repository).catch((error: unknown) =>
      services.log.info(`Cannot check whether ${repository.name} is public. ${String(error)}`),
    );
  }
}
