import { sql } from "kysely";
import { describeAdvice, describeSignature } from "../../comment/describe-signature.js";
import { paragraph, render, type Phrase } from "../../comment/markdown.js";
import { signatureSets } from "../../config/apply-config.js";
import type { Fingerprinted } from "../../history/fingerprint.js";
import type { Incident } from "../../history/incident.js";
import { resolutionsOf } from "../../history/resolutions.js";
import { matchSignature } from "../../signatures/match-signature.js";
import type { Signature } from "../../signatures/signature.js";
import { historyOf, joinedIncidents } from "../../store/history.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { configOf } from "../../app/repository-config.js";
import { describeMark, describeOutcome } from "./describe-stored.js";
import type { Paging } from "./paging.js";
import { sightingsWhere } from "./sightings.js";
import { timelineOf } from "./timeline.js";
import { sumOf, VERDICT_COUNTS, type Verdicts } from "./verdicts.js";

export type ShownIncident = NonNullable<Awaited<ReturnType<typeof findIncident>>>;

interface Totals extends Verdicts {
  threads: number;
  earliest: number;
  latest: number;
  signature: string | null;
}

/** With all the incidents that maintainers joined to it. */
export async function findIncident(
  { db, catalogue }: { db: Database; catalogue: readonly Signature[] },
  repository: Repository,
  fingerprint: string,
  paging: Paging,
) {
  const { fingerprints, marks } = await joinedIncidents(db, repository.id, fingerprint);
  const members = await db
    .selectFrom("incidents")
    .select(["id", "fingerprint", "summary", "example"])
    .where("repository_id", "=", repository.id)
    .where("fingerprint", "in", fingerprints)
    .execute();
  const named = members.find((member) => member.fingerprint === fingerprint);
  if (!named) return null;

  const ids = members.map(({ id }) => id);
  const isMember = sql<boolean>`incident_id in (${sql.join(ids)})`;
  const { rows } = await sql<Totals>`
    select ${VERDICT_COUNTS}, count(distinct thread_id) as threads, max(signature) as signature,
      min(created_at) as earliest, max(created_at) as latest
    from failures where ${isMember}
  `.execute(db);
  const [totals] = rows;
  if (!totals?.threads) return null;

  const failure = JSON.parse(named.example) as Fingerprinted;
  const { kind, summary, generic, cause, location, tests, targets, frames, reproduce } = failure;
  const view = { repositoryId: repository.id, number: null, at: totals.latest };
  const { own } = await historyOf(db, view, failure);
  const signatures = signatureSets(configOf(repository), catalogue).flat();
  return {
    ...{ fingerprint, kind, summary, location, tests, targets, frames, reproduce },
    cause: cause?.text ?? null,
    isGeneric: generic,
    signature: explain(totals.signature, failure, signatures),
    verdicts: sumOf([totals]),
    threads: totals.threads,
    firstSeenAt: new Date(totals.earliest),
    lastSeenAt: new Date(totals.latest),
    joined: members
      .filter((member) => member !== named)
      .map((member) => ({ fingerprint: member.fingerprint, summary: member.summary })),
    marks: marks.map(describeMark),
    // One thread's fix says nothing of the unrelated faults that share a generic fingerprint.
    resolutions: own && !generic ? describeResolutions(own) : [],
    timeline: await timelineOf(db, ids, totals.earliest, totals.latest),
    sightings: await sightingsWhere(db, isMember, paging),
  };
}

/** The texts are Markdown, as in the comment. They are null once the signature has been removed. */
function explain(id: string | null, failure: Fingerprinted, signatures: Signature[]) {
  if (id === null) return null;
  const signature = signatures.find((each) => each.id === id);
  if (!signature) return { id, title: null, explanation: null, advice: null };
  const anywhere = { ...signature, match: { ...signature.match, builder: undefined } };
  const match = matchSignature(failure, [anywhere], { builder: null, isLlvm: true });
  const filled = { signature, captures: match?.captures ?? {} };
  const markdown = (phrase: Phrase) => render([paragraph(phrase)]).trim() || null;
  return {
    id,
    title: signature.title,
    explanation: markdown(describeSignature(filled)),
    advice: markdown(describeAdvice(filled)),
  };
}

function describeResolutions(incident: Incident) {
  return resolutionsOf(incident).map((resolution) => ({
    ...describeOutcome(resolution),
    thread: resolution.thread,
    // A slow builder's report on the mended thread is no recurrence.
    hasRecurred: incident.sightings.some(
      ({ at, thread }) => at > resolution.at && thread.number !== resolution.thread,
    ),
  }));
}
