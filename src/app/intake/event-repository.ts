import { Refused } from "../../github/errors.js";
import type { RepositoryEvent } from "../../github/events.js";
import {
  ensureRepository,
  findByGitHubId,
  updateRepository,
  type Repository,
} from "../../store/repositories.js";
import { remoteOf, type Origin, type Services } from "../services.js";

type Described = RepositoryEvent["repository"] & { installation: number };

/**
 * The stored repository that an event is about, or null if it has left. An event may be older than a
 * rename, a transfer or a change of visibility, as jobs wait and are retried. So where it contradicts
 * what is stored, GitHub is asked.
 */
export async function repositoryOfEvent(
  services: Services,
  { installation }: Origin,
  event: RepositoryEvent,
): Promise<Repository | null> {
  const { db } = services;
  const described = { ...event.repository, installation };
  const action = event.type === "repository" ? event.action : null;
  const known = described.githubId ? await findByGitHubId(db, described.githubId) : undefined;
  if (!known || action === "deleted") return ensureRepository(db, described);

  if (action === "transferred" && known.installation !== null) {
    // It has followed the transfer already, and this may be the old owner's installation.
    if (known.name === described.name) return known;
    // That installation's word of a transfer is the last that the App may hear.
    if (known.installation === installation) {
      if (known.is_private === 0) await updateRepository(db, known.id, { is_private: null });
      return null;
    }
  }
  return contradicts(described, known)
    ? followGitHub(services, described)
    : ensureRepository(db, described);
}

function contradicts({ name, isPrivate }: Described, known: Repository): boolean {
  return name !== known.name || (isPrivate !== null && known.is_private !== Number(isPrivate));
}

async function followGitHub(services: Services, described: Described) {
  const { db } = services;
  const seen = await remoteOf(services, described)
    .identity()
    .catch((error: unknown) => {
      if (error instanceof Refused) return null;
      throw error;
    });
  // The App may have been uninstalled meanwhile.
  const known = await findByGitHubId(db, described.githubId ?? 0);
  if (!known) return null;
  // An installation belongs to one owner, so a former owner's event has nothing to tell.
  if (seen?.githubId !== known.github_id || ownerOf(seen.name) !== ownerOf(described.name))
    return known;
  // `ensureRepository` never reopens a private repository, but this is GitHub's own word.
  if (seen.isPrivate === false) await updateRepository(db, known.id, { is_private: 0 });
  return ensureRepository(db, { ...seen, installation: described.installation });
}

function ownerOf(name: string): string | undefined {
  return name.toLowerCase().split("/")[0];
}
