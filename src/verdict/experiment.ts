import type { OtherBuild, Timeline } from "./timeline.js";

/** Builds that are run to settle one failure of one build. */
export interface Experiment {
  key: string;
  kind: "rebuild" | "bisect";
  /** Null when the config asked for it. */
  requestedBy: string | null;
  /** The command that asked for it, which may be delivered twice. */
  command: string | null;
  fingerprint: string;
  build: { url: string; builder: string | null };
  /** It was begun on the thread in hand, whose syncs therefore carry it on. */
  isOwn: boolean;
  /** Why a person has to start its builds. Null if the App starts them. */
  byHand: string | null;
  /** Oldest first. */
  runs: Run[];
  /** Null while it goes on. */
  ending: Ending | null;
}

/** One build of an experiment, from its request to its result. A rebuild names no revision. */
export type Run = { revision: string | null } & RunOutcome;

export type RunOutcome =
  | { state: "requested" }
  | { state: "finished"; trial: Trial }
  /** `refused` means that the App may not start builds there, although a person may. */
  | { state: "refused" | "failed"; problem: string };

/** A build that did not reach the failing step counts as failed, with unknown failures. */
export type Trial = Omit<OtherBuild, "otherBuilder" | "isTrial">;

export type Ending =
  | ProvenEnding
  /** The builds have run, and the comment tells what they show. */
  | { type: "done" }
  | { type: "dry-run"; revision: string | null }
  | { type: "stopped"; problem: string };

export interface ProvenEnding {
  type: "proven";
  sha: string;
  failedUrl: string;
  passedUrl: string;
}

/** A draft pull request that reverts the thread's own. */
export interface Revert {
  key: string;
  requestedBy: string | null;
  command: string | null;
  /** The failure that its text tells of. Null for all of the thread's. */
  fingerprint: string | null;
  /** Null until GitHub is called. */
  outcome: RevertOutcome | null;
}

export type RevertOutcome =
  /** GitHub was called, and it is not known what came of that. */
  | { type: "requested"; at: number; command: string | null; laterCommits: number }
  | { type: "drafted" | "already-open"; number: number; url: string; laterCommits: number }
  | { type: "dry-run" }
  /** `command` is how to revert it by hand. */
  | { type: "stopped"; problem: string; command: string | null };

/** It ended before it could do its work, so it may be asked for again. */
export function cameToNothing(ending: Ending | RevertOutcome | null): boolean {
  return ending?.type === "stopped" || ending?.type === "dry-run";
}

export function trialsOf({ runs }: Experiment): Trial[] {
  return runs.flatMap((run) => (run.state === "finished" ? run.trial : []));
}

/** A build's timeline, with the builds that were run to settle this failure or this build. */
export function withTrials(
  timeline: Timeline,
  own: Pick<Experiment, "fingerprint"> & { url: string | null; builder: string | null },
  experiments: Experiment[],
): Timeline {
  const builds = new Map(timeline.builds.map((build) => [build.url, build]));
  for (const experiment of experiments) {
    const { url, builder } = experiment.build;
    if (url !== own.url && experiment.fingerprint !== own.fingerprint) continue;
    const otherBuilder = builder === own.builder ? null : (builder ?? url);
    for (const trial of trialsOf(experiment)) {
      // A trial was judged by the steps that failed in its own build, which may be other steps.
      const listed = url === own.url ? undefined : builds.get(trial.url);
      builds.set(trial.url, { ...(listed ?? { ...trial, otherBuilder }), isTrial: true });
    }
  }
  return { ...timeline, builds: [...builds.values()] };
}

/**
 * The key of the next attempt at something. Two workers that know the same attempts arrive at the
 * same key, and only one of them can store it.
 */
export function nextKey(name: string, attempts: { key: string }[]): string {
  const ordinals = attempts.flatMap(({ key }) =>
    key.startsWith(`${name} `) ? Number(key.slice(name.length)) : [],
  );
  return `${name} ${Math.max(0, ...ordinals) + 1}`;
}
