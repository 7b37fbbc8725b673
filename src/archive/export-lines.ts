import { allActions } from "../store/actions.js";
import { findBuild } from "../store/builds.js";
import { allMarks } from "../store/marks.js";
import { inSnapshot } from "../store/open-database.js";
import { allOutcomes } from "../store/outcomes.js";
import { allReports, isBuildKey } from "../store/reports.js";
import { formerNamesOf, listRepositories, type Repository } from "../store/repositories.js";
import { numberingSchema } from "../store/schemas.js";
import type { Database } from "../store/tables.js";
import { getChange, getThread, isOnGitHub, threadsWithState } from "../store/threads.js";
import { postedOf } from "../app/sync/posted.js";
import { toBuildLine } from "./build-lines.js";
import type { WrittenLine } from "./lines.js";

const iso = (time: number) => new Date(time).toISOString();

/** From one snapshot, as a backup must be whole whatever the server writes meanwhile. */
export function exportLines(
  db: Database,
  write: (line: WrittenLine) => Promise<void>,
): Promise<void> {
  return inSnapshot(db, async (on) => {
    for (const repository of await listRepositories(on)) {
      for await (const line of exportRepository(on, repository)) await write(line);
    }
  });
}

/** Records keep the order in which they were stored, each after what had been said by its time. */
async function* exportRepository(
  db: Database,
  repository: Repository,
): AsyncGenerator<WrittenLine> {
  const {
    id,
    name: repo,
    github_id: githubId,
    installation,
    is_private,
    config_text: config,
  } = repository;
  // An import hides the records of a repository that is neither, so what was hidden stays hidden.
  const isPublic = is_private === 0 && !repository.has_hidden_records;
  const isPrivate = isPublic || is_private === 1 ? !isPublic : null;
  const formerNames = await formerNamesOf(db, id);
  yield {
    ...{ fact: "repository", repo, githubId, installation, isPrivate, config },
    ...(formerNames.length > 0 && { formerNames }),
  };

  const facts = [
    ...(await allOutcomes(db, id)).map((outcome) => ({
      fact: "outcome" as const,
      repo,
      ...outcome,
    })),
    ...(await allMarks(db, id)).map(({ fingerprint, otherFingerprint, ...mark }) => ({
      fact: "mark" as const,
      repo,
      ...mark,
    })),
  ].sort((a, b) => a.at - b.at);
  const factsBefore = (time: number) => {
    const later = facts.findIndex(({ at }) => at >= time);
    return facts
      .splice(0, later < 0 ? facts.length : later)
      .map((fact) => ({ ...fact, at: iso(fact.at) }));
  };

  for await (const report of allReports(db, id)) {
    const thread = await getThread(db, report.thread_id);
    if (!thread) continue;
    yield* factsBefore(report.created_at);
    const build = await findBuild(db, id, report.build_url);
    if (build) yield toBuildLine(repo, build);

    if (!isOnGitHub(thread)) {
      const createdAt = iso(report.created_at);
      yield { repo, type: "build", url: thread.url, createdAt, body: report.body };
      continue;
    }

    const { number, type, title, author, url, merge_commit: mergeCommit } = thread;
    const {
      files,
      filesComplete,
      relands = [],
      mergedAt = null,
    } = (await getChange(db, thread.id)) ?? {};
    yield {
      ...{ repo, number, type, title, author, files, filesComplete, url },
      source: report.source,
      commentId: /^comment (.*)/.exec(report.key)?.[1],
      createdAt: iso(report.created_at),
      mergedAt: mergedAt === null ? null : iso(mergedAt),
      body: report.body,
      stored: {
        key: report.key,
        url: report.url,
        editedAt: iso(report.edited_at),
        mergeCommit,
        relands,
        ...(isBuildKey(report.key) && { buildUrl: report.build_url ?? undefined }),
      },
    };
  }
  yield* factsBefore(Infinity);

  for (const { threadId, ...action } of await allActions(db, id)) {
    const thread = await getThread(db, threadId);
    if (thread) yield { fact: "action", repo, number: thread.number, url: thread.url, action };
  }

  for (const thread of await threadsWithState(db, id)) {
    const { number, type, url } = thread;
    const numbering = numberingSchema.parse(JSON.parse(thread.numbering));
    yield {
      fact: "thread",
      repo,
      number,
      type,
      url,
      isMuted: thread.is_muted === 1,
      numbering,
      posted: postedOf(thread),
    };
  }
}
