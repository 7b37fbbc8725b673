import { DAY, MINUTE } from "../world/agenda.js";
import { faultsOf, type Build, type Commit, type Fault, type World } from "../world/world.js";
import type { Replay } from "./replay.js";

/** One reported pull request: the truth about it, and how the App's comments did. */
export interface Case {
  seed: number;
  scenario: string;
  /** Of its merge, from 1. The App starts with no history. */
  day: number;
  pull: number;
  /** It caused a failure of a build that was reported on it, or that the App watched. */
  isGuilty: boolean;
  /** The kind of its own fault, or else of the faults that it was reported for. */
  truth: string;
  /** Each comment and each edit of it shows one, and all are judged. */
  verdictsShown: number;
  wasWronglyCleared: boolean;
  isClearedInTheEnd: boolean;
  /** Null if it has no comment in the end. */
  isDecidedInTheEnd: boolean | null;
  /** Null for an innocent change, and for one that was mended before the App heard of its fault. */
  wasBlamedInTime: boolean | null;
  wasBlamed: boolean;
  wasWronglyBlamed: boolean;
}

/** A verdict as the comment's marker states it, for as long as that text stood. */
export interface Shown {
  blame: string;
  body: string;
  from: number;
  until: number;
}

/** A clearing that was right when it was written may stand this long after a new report. */
const TIME_TO_REACT = MINUTE;
const MARKER = /<!-- buildbot-triage: verdict ([\w-]+) -->$/;

/** Every pull request that heard of a failed build, and with a watched master every culprit too. */
export function judgeReplay(replay: Replay): Case[] {
  const { world, heard, scenario } = replay;
  const seen = scenario.isWatched ? firstSightings(world) : [];
  const commits = new Set([
    ...heard.map(({ commit }) => commit),
    ...seen.map(({ culprit }) => culprit),
  ]);
  return [...commits]
    .filter(({ pull, at }) => pull !== null && at < world.judgedUntil)
    .map((commit) =>
      judgeCase(
        replay,
        commit,
        seen.find(({ culprit }) => culprit === commit),
      ),
    );
}

export interface FirstSighting {
  fault: Fault;
  culprit: Commit;
  build: Build;
}

/** For each fault that a change brought in, the build that showed it first. */
export function firstSightings({ builds, end }: World): FirstSighting[] {
  const first = new Map<Fault, FirstSighting>();
  const regular = builds.filter(({ isForced, finishedAt }) => !isForced && finishedAt < end);
  for (const build of regular.sort((a, b) => a.finishedAt - b.finishedAt)) {
    for (const fault of faultsOf(build)) {
      const { culprit } = fault;
      if (culprit && !first.has(fault)) first.set(fault, { fault, culprit, build });
    }
  }
  return [...first.values()];
}

export function verdictsShownOn({ writings }: Replay, commit: Commit): Shown[] {
  const own = writings.filter((writing) => writing.commit === commit);
  return own.flatMap(({ id, at, body }, index) => {
    const blame = MARKER.exec(body ?? "")?.[1];
    const next = own.slice(index + 1).find((later) => later.id === id);
    return blame && body ? { blame, body, from: at, until: next?.at ?? Infinity } : [];
  });
}

/**
 * A comment speaks of the builds reported so far. Clearing a change of a flake is therefore right,
 * until a build that the change did break is reported too.
 */
function judgeCase(replay: Replay, commit: Commit, first?: FirstSighting): Case {
  const sightings = replay.heard
    .filter((each) => each.commit === commit)
    .flatMap(({ build, at }) => faultsOf(build).map((fault) => ({ fault, at })));
  const own = sightings.filter(({ fault }) => fault.culprit === commit);
  const guiltySince = Math.min(...own.map(({ at }) => at));
  const knownSince = Math.min(guiltySince, first?.build.finishedAt ?? Infinity);
  const fault = own[0]?.fault ?? first?.fault;
  const mendedAt = fault?.mendedBy?.at ?? Infinity;

  const shown = verdictsShownOn(replay, commit);
  const last = shown.find(({ until }) => until === Infinity);
  const blames = shown.filter(({ blame }) => blame === "this-change");
  const kinds = new Set(sightings.map(({ fault }) => describeOthersFault(fault)));
  return {
    seed: replay.world.options.seed,
    scenario: replay.scenario.name,
    day: Math.floor((commit.at - replay.world.start) / DAY) + 1,
    pull: commit.pull ?? 0,
    isGuilty: fault !== undefined,
    truth: fault?.kind ?? (kinds.size > 1 ? "several of these" : [...kinds].join()),
    verdictsShown: shown.length,
    wasWronglyCleared: shown.some(
      ({ blame, from, until }) =>
        blame === "not-this-change" && (from >= guiltySince || until > guiltySince + TIME_TO_REACT),
    ),
    isClearedInTheEnd: last?.blame === "not-this-change",
    isDecidedInTheEnd: last ? last.blame !== "unclear" : null,
    wasBlamedInTime:
      knownSince < mendedAt
        ? blames.some(({ from, until }) => from < mendedAt && until > guiltySince)
        : null,
    wasBlamed: blames.length > 0,
    wasWronglyBlamed: blames.some(({ from }) => from < guiltySince),
  };
}

function describeOthersFault({ origin, kind, chance }: Fault): string {
  if (origin !== "change") return kind;
  return chance < 1 ? "another change's race or flaky test" : "another change's breakage";
}

/** How many of the cases that a row is about are counted in it. */
export interface Share {
  count: number;
  of: number;
}

export function tally(cases: Case[]) {
  const share = (isAbout: (each: Case) => boolean, counts: (each: Case) => boolean): Share => {
    const about = cases.filter(isAbout);
    return { count: about.filter(counts).length, of: about.length };
  };
  return {
    guiltyCleared: share(
      (each) => each.isGuilty,
      (each) => each.wasWronglyCleared,
    ),
    innocentCleared: share(
      (each) => !each.isGuilty,
      (each) => each.isClearedInTheEnd,
    ),
    guiltyBlamed: share(
      (each) => each.wasBlamedInTime !== null,
      (each) => each.wasBlamedInTime === true,
    ),
    blameRight: share(
      (each) => each.wasBlamed,
      (each) => !each.wasWronglyBlamed,
    ),
    decided: share(
      (each) => each.isDecidedInTheEnd !== null,
      (each) => each.isDecidedInTheEnd === true,
    ),
  };
}

type Row = Exclude<keyof ReturnType<typeof tally>, "decided">;

const TARGETS: Record<Row, (share: number) => boolean> = {
  guiltyCleared: (share) => share === 0,
  innocentCleared: (share) => share >= 0.7,
  guiltyBlamed: (share) => share >= 0.7,
  blameRight: (share) => share >= 0.95,
};

/** A row with no cases is missed too. */
export function missedTargets(cases: Case[]): Row[] {
  const shares = tally(cases);
  const rows = Object.keys(TARGETS) as Row[];
  return rows.filter((row) => !TARGETS[row](shares[row].count / shares[row].of));
}
