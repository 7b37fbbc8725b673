import { MINUTE } from "../world/agenda.js";
import { faultsOf, type Comment, type Commit, type Fault } from "../world/world.js";
import type { Replay } from "./replay.js";

/** One reported pull request: the truth about it, and how the App's comments did. */
export interface Case {
  seed: number;
  pull: number;
  /** It caused a failure of a build that was reported on it. */
  isGuilty: boolean;
  /** The kind of its own fault, or else of the faults that it was reported for. */
  truth: string;
  wasWronglyCleared: boolean;
  isClearedInTheEnd: boolean;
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

export function judgeReplay(replay: Replay): Case[] {
  const reported = new Set(replay.world.comments.map(({ commit }) => commit));
  return [...reported].map((commit) => judgeCase(replay, commit));
}

export function reportsOn({ world }: Replay, commit: Commit): Comment[] {
  return world.comments.filter((comment) => comment.commit === commit);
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
function judgeCase(replay: Replay, commit: Commit): Case {
  const sightings = reportsOn(replay, commit).flatMap((report) =>
    (report.build ? faultsOf(report.build) : []).map((fault) => ({ fault, report })),
  );
  const own = sightings.filter(({ fault }) => fault.culprit === commit);
  const guiltySince = Math.min(...own.map(({ report }) => replay.heardAt.get(report) ?? Infinity));
  const fault = own[0]?.fault;
  const mendedAt = fault?.mendedBy?.at ?? Infinity;

  const shown = verdictsShownOn(replay, commit);
  const blames = shown.filter(({ blame }) => blame === "this-change");
  const kinds = new Set(sightings.map(({ fault }) => describeOthersFault(fault)));
  return {
    seed: replay.world.options.seed,
    pull: commit.pull ?? 0,
    isGuilty: fault !== undefined,
    truth: fault?.kind ?? (kinds.size > 1 ? "several of these" : [...kinds].join()),
    wasWronglyCleared: shown.some(
      ({ blame, from, until }) =>
        blame === "not-this-change" && (from >= guiltySince || until > guiltySince + TIME_TO_REACT),
    ),
    isClearedInTheEnd: shown.some(
      ({ blame, until }) => blame === "not-this-change" && until === Infinity,
    ),
    wasBlamedInTime:
      guiltySince < mendedAt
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
  };
}

type Row = keyof ReturnType<typeof tally>;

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
