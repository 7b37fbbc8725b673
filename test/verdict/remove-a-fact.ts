import { decide } from "../../src/decide/decide.js";

const NO_FILES = { files: [], filesComplete: false };

const without = (list, index) => list.toSpliced(index, 1);

/** The facts without which a change would be cleared, although it is not with them. */
export function factsWhoseLossClears(facts) {
  const isCleared = (known) => decide({ ...known, catalogue: [] }).blame === "not-this-change";
  if (isCleared(facts)) return [];
  return [...withOneFactRemoved(facts)].flatMap(([name, lesser]) =>
    isCleared(lesser) ? `${name} of ${facts.thread.url}` : [],
  );
}

/**
 * Each way in which one fact could be known to be missing, as a name and the facts without it. What
 * the App never hears of is not among them: a revert, a title that says "Reland", or a whole master.
 */
function* withOneFactRemoved(facts) {
  const { change, reports, histories } = facts;
  yield ["the merge commit", { ...facts, mergeCommit: null }];
  yield ["the time of the merge", { ...facts, change: { ...change, mergedAt: null } }];
  yield ["the author", { ...facts, thread: { ...facts.thread, author: null } }];
  for (const [name, diff] of lesserDiffs(change)) yield [name, { ...facts, change: diff }];
  for (const [index, report] of reports.entries()) {
    for (const [name, lesser] of lesserReports(report))
      yield [name, { ...facts, reports: reports.with(index, lesser) }];
  }
  for (const [fingerprint, history] of Object.entries(histories)) {
    for (const [name, own] of lesserIncidents(history.own))
      yield [name, { ...facts, histories: { ...histories, [fingerprint]: { ...history, own } } }];
  }
}

function* lesserDiffs(diff) {
  yield ["all files", { ...diff, ...NO_FILES }];
  for (const [index, { path }] of diff.files.slice(0, 5).entries()) {
    yield ["a file", { ...diff, files: without(diff.files, index), filesComplete: false }];
    yield ["a patch", { ...diff, files: diff.files.with(index, { path }) }];
  }
}

function* lesserReports(report) {
  const { header, build } = report;
  for (const key of Object.keys(header ?? {}))
    yield [`the header's ${key}`, { ...report, header: { ...header, [key]: null } }];
  yield ["part of the log", { ...report, hasUnread: true }];
  if (!build) return;
  const withBuild = (lesser) => ({ ...report, build: { ...build, ...lesser } });
  yield ["a step's log", withBuild({ logsComplete: false })];
  yield ["the master's answer", withBuild({ timeline: null, isAwaited: true })];
  for (const [name, timeline] of build.timeline ? lesserTimelines(build.timeline) : [])
    yield [name, withBuild({ timeline })];
}

function* lesserTimelines(timeline) {
  const { commits, builds } = timeline;
  yield ["git history", { ...timeline, source: "master" }];
  for (const [index, commit] of commits.entries()) {
    if (!commit.filesComplete) continue;
    const lesser = commits.with(index, { ...commit, ...NO_FILES });
    yield ["another commit's files", { ...timeline, commits: lesser }];
  }
  for (const [index, build] of builds.slice(0, 10).entries()) {
    const withBuild = (lesser) => ({
      ...timeline,
      builds: builds.with(index, { ...build, ...lesser }),
    });
    yield ["another build's worker", withBuild({ worker: null })];
    if (build.outcome === "failed") yield ["another build's log", withBuild({ failures: null })];
  }
}

function* lesserIncidents(incident) {
  if (!incident) return;
  yield ["the incident", null];
  const { sightings } = incident;
  for (const [index, sighting] of sightings.slice(0, 5).entries()) {
    if (!sighting.suspected && sighting.thread.outcomes.length === 0)
      yield ["a sighting", { ...incident, sightings: without(sightings, index) }];
    for (const key of ["mergedAt", "builder", "buildUrl"]) {
      const lesser = sightings.with(index, { ...sighting, [key]: null });
      yield [`a sighting's ${key}`, { ...incident, sightings: lesser }];
    }
  }
}
