import { sql, type RawBuilder } from "kysely";
import { configOf } from "../../app/repository-config.js";
import { describeAdvice, describeSignature } from "../../comment/describe-signature.js";
import { paragraph, render, type Phrase } from "../../comment/markdown.js";
import { signatureSets } from "../../config/config.js";
import type { Fingerprinted } from "../../history/fingerprint.js";
import { DAY, type Incident } from "../../history/incident.js";
import { hasRecurred, resolutionsOf } from "../../history/resolutions.js";
import { testKey } from "../../history/subjects.js";
import { matchSignature } from "../../signatures/match-signature.js";
import type { Signature } from "../../signatures/signature.js";
import { ownHistoryOf } from "../../store/history.js";
import { marksOnIncidents } from "../../store/marks.js";
import { prepared, type Slot } from "../../store/prepared.js";
import type { Repository } from "../../store/repositories.js";
import { failureSchema, readingSchema } from "../../store/schemas.js";
import type { Database } from "../../store/tables.js";
import { BLAMES } from "../../verdict/evidence.js";
import { isAmong, membersOf } from "./joins.js";
import {
  bigint,
  dayOf,
  sumVerdicts,
  countFailures,
  UNINDEXED_TIME,
  VERDICT_COUNTS,
  type Day,
  type Verdicts,
} from "./period.js";
import { describeMark, describeOutcome, listSightings, type Paging } from "./sightings.js";

export type ShownIncident = NonNullable<Awaited<ReturnType<typeof findIncident>>>;

interface Totals {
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
  const ids = await membersOf(db, repository.id, fingerprint);
  const members = await db
    .selectFrom("incidents")
    .select(["fingerprint", "summary", "example"])
    .where(isAmong(ids, "id"))
    .execute();
  const named = members.find((member) => member.fingerprint === fingerprint);
  if (!named) return null;

  const fingerprints = members.map((member) => member.fingerprint);
  const marks = await marksOnIncidents(db, repository.id, fingerprints);
  const isMember = isAmong(ids);
  const own = sql`from failures where repository_id = ${repository.id} and ${isMember}`;
  // To name every verdict leaves nothing out, but lets an index alone answer.
  const byVerdict = sql`${own} and blame in (${sql.join(BLAMES)})`;
  const { rows } = await sql<Totals>`
    select (select max(signature) ${own}) as signature,
      (select min(created_at) from failures where ${isMember}) as earliest,
      (select max(created_at) from failures where ${isMember}) as latest,
      (select count(distinct thread_id) ${byVerdict}) as threads
  `.execute(db);
  const [totals] = rows;
  if (!totals?.threads) return null;

  const failure = failureSchema.parse(JSON.parse(named.example));
  const { kind, summary, generic, cause, location, frames, reproduce } = failure;
  const view = { repositoryId: repository.id, number: null, at: totals.latest };
  const { own: incident } = await ownHistoryOf(db, view, failure);
  const timeline = await loadTimeline(db, byVerdict, totals.earliest, totals.latest);
  const steps = [...timeline.builders, ...timeline.otherBuilders].flatMap((it) => it.steps);
  const signatures = signatureSets(configOf(repository), catalogue).flat();
  return {
    ...{ fingerprint, kind, summary, location, frames, reproduce },
    ...(await testsAndTargetsOf(db, ids, fingerprints)),
    cause: cause?.text ?? null,
    isGeneric: generic,
    signature: explain(totals.signature, failure, signatures),
    verdicts: sumVerdicts(steps.map(({ verdicts }) => verdicts)),
    threads: totals.threads,
    firstSeenAt: new Date(totals.earliest),
    lastSeenAt: new Date(totals.latest),
    joined: members
      .filter((member) => member !== named)
      .map((member) => ({ fingerprint: member.fingerprint, summary: member.summary })),
    marks: marks.map(describeMark),
    // One thread's fix says nothing of the unrelated faults that share a generic fingerprint.
    resolutions: incident && !generic ? describeResolutions(incident) : [],
    timeline,
    sightings: await listSightings(db, isMember, paging),
  };
}

const MOST_READINGS = 100;

/** One for each set of subjects that the sightings show, the commonest first. */
const selectReadings = prepared(
  (_db, incidents: Slot<number[]>) => sql<{ reading: string }>`
    select reading from reports join (
      select min(report_id) as report_id, count(*) as sightings from failures
      where incident_id in (${sql.join(incidents)})
      group by incident_id, subjects order by 2 desc, 1 limit ${sql.lit(MOST_READINGS)}
    ) as kinds on report_id = reports.id order by sightings desc, reports.id`,
);

/** Those of all sightings. Only a report's reading has their full names. */
async function testsAndTargetsOf(db: Database, ids: number[], fingerprints: string[]) {
  const rows = await selectReadings(db, ids);
  const failures = rows
    .flatMap(({ reading }) => readingSchema.parse(JSON.parse(reading)).failures)
    .filter(({ fingerprint }) => fingerprints.includes(fingerprint));
  const tests = failures.flatMap(({ tests }) =>
    tests.map((test) => [testKey(test), test] as const),
  );
  return {
    tests: [...new Map(tests).values()],
    targets: [...new Set(failures.flatMap(({ targets }) => targets))],
    mayHaveMoreTests: rows.length === MOST_READINGS,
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
    hasRecurred: hasRecurred(resolution, incident),
  }));
}

const MAX_STEPS = 48;
const MAX_BUILDERS = 12;

export type IncidentTimeline = Awaited<ReturnType<typeof loadTimeline>>;

/** Sightings from the first to the last. The builders that had the most come first. */
async function loadTimeline(
  db: Database,
  source: RawBuilder<unknown>,
  first: number,
  last: number,
) {
  const start = Date.parse(dayOf(first));
  const daysPerStep = Math.ceil((last + 1 - start) / DAY / MAX_STEPS);
  const step = daysPerStep * DAY;
  const { rows } = await sql<Verdicts & { builder: string | null; step: number }>`
    select builder, (created_at - ${bigint(start)}) / ${bigint(step)} as step, ${VERDICT_COUNTS}
    ${source} and ${UNINDEXED_TIME} between ${bigint(first)} and ${bigint(last)}
    group by 1, 2 order by 1, 2
  `.execute(db);

  const dates = Array.from({ length: Math.ceil((last + 1 - start) / step) }, (_, index) =>
    dayOf(start + index * step),
  );
  const byBuilder = new Map<string | null, Day[]>();
  for (const row of rows) {
    const steps = byBuilder.get(row.builder) ?? [];
    steps.push({ date: dates[row.step] ?? "", verdicts: sumVerdicts([row]) });
    byBuilder.set(row.builder, steps);
  }
  const builders = [...byBuilder]
    .map(([name, steps]) => ({
      name,
      failures: countFailures(sumVerdicts(steps.map((it) => it.verdicts))),
      steps,
    }))
    .sort((a, b) => b.failures - a.failures);
  return {
    from: dayOf(first),
    until: dayOf(last),
    daysPerStep,
    builders: builders.slice(0, MAX_BUILDERS),
    otherBuilders: builders.slice(MAX_BUILDERS),
    moreBuilders: Math.max(0, builders.length - MAX_BUILDERS),
  };
}
