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
 * The stored repository that an event is about, or null if the event says that it has left. An
 * event may be older than a rename or a change of visibility, as jobs wait and are retried. So one
 * that contradicts what is stored is believed only if GitHub still says the same.
 */
export async function repositoryOfEvent(
  services: Services,
  { installation }: Origin,
  event: RepositoryEvent,
): Promise<Repository | null> {
  const { db } = services;
  const described = { ...event.repository, installation };
  const known = described.githubId ? await findByGitHubId(db, described.githubId) : undefined;
  if (!known || !contradicts(described, known)) return ensureRepository(db, described);

  if (isTransferAway(event, installation, known)) {
    if (known.is_private === 0) await updateRepository(db, known.id, { is_private: null });
    return null;
  }
  if (!(await isStillTrue(services, described))) return known;
  // `ensureRepository` never reopens a private repository, but this is GitHub's own word.
  if (described.isPrivate === false) await updateRepository(db, known.id, { is_private: 0 });
  return ensureRepository(db, described);
}

function contradicts({ name, isPrivate }: Described, known: Repository): boolean {
  return name !== known.name || (isPrivate !== null && known.is_private !== Number(isPrivate));
}

/** A transfer that the old owner's installation tells of is the last that the App will hear. */
function isTransferAway(event: RepositoryEvent, installation: number, known: Repository): boolean {
  if (event.type !== "repository" || event.action !== "transferred") return false;
  // Under its new name, it has already followed the transfer and this is a redelivery.
  return known.installation === installation && known.name !== event.repository.name;
}

async function isStillTrue(services: Services, described: Described): Promise<boolean> {
  try {
    const { githubId, name, isPrivate } = await remoteOf(services, described).identity();
    return (
      githubId === described.githubId &&
      name === described.name &&
      isPrivate === (described.isPrivate ?? isPrivate)
    );
  } catch (error) {
    // Without an answer, it is safe to believe only what hides the repository.
    if (error instanceof Refused) return described.isPrivate === true;
    throw error;
  }
}
