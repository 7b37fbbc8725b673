import { DAY, HOUR, MINUTE, SECOND } from "./agenda.js";

/**
 * How often each thing happens. The shares of builders are those of LLVM's master, and the rest are
 * estimates. They were fixed before any verdict was seen: change one to be truer, never to score.
 * A pair is a range whose order of magnitude is drawn evenly.
 */
export const MIX = {
  commits: {
    kinds: { code: 80, "tests only": 8, "docs only": 4, "comments only": 2, "Bazel port": 6 },
    pushedDirectly: 0.15,
    inTwoComponents: 0.12,
    treeWide: 0.003,
    /** GitHub withholds one file's patch, or gives no diff at all. */
    lacksPatch: 0.03,
    lacksDiff: 0.01,
    /** Reverted for a reason that no builder shows. */
    revertedAnyway: 0.015,
  },

  breakages: {
    /** The share of changes that break at least one builder. */
    rate: 0.06,
    kinds: {
      "compile error in an edited file": 15,
      "renamed member breaks a caller": 8,
      "dropped include breaks another file": 5,
      "link error": 7,
      "configure error": 2,
      "shared CMake module": 1,
      "bad download address": 1,
      "compiler runs out of memory": 1,
      "its own test fails": 17,
      "untouched test of its area": 10,
      "assertion in an edited file": 6,
      "sanitizer report": 4,
      "distant test, no textual link": 9,
      "test that was already flaky": 2,
      "endless loop": 2,
      "unknown tool": 3,
      race: 4,
      "adds a flaky test": 3,
    },
    /** Of the builders that could show it. Tests before the merge catch most that would hit all. */
    shareOfBuilders: [0.04, 1],
    onOneWorkerOnly: 0.1,
    intermittentChance: [0.05, 0.5],
  },

  mends: {
    kinds: {
      revert: 35,
      "unnamed revert": 3,
      "named fix": 27,
      "silent fix": 20,
      "test update": 15,
    },
    /** From the end of the first build that shows the fault. */
    delay: [15 * MINUTE, 12 * HOUR],
    testUpdateDelay: [5 * MINUTE, HOUR],
    /** An intermittent fault must first show this often. */
    intermittentSightings: [2, 30],
    relanded: 0.6,
    relandDelay: [2 * HOUR, 5 * DAY],
    relandedUnderAnotherTitle: 0.3,
    relandedStillBroken: 0.25,
  },

  flakes: {
    count: 30,
    chance: [0.001, 0.03],
    shareOfBuilders: [0.1, 1],
    /** The share that somebody fixes within four weeks. */
    fixed: 0.25,
  },

  workers: {
    meanTimeBetweenFaults: 25 * DAY,
    kinds: { "full disk": 35, network: 30, "out of memory": 12, "hung step": 13, "broken GPU": 10 },
    faultLasts: [20 * MINUTE, DAY],
    faultChance: [0.2, 1],
    lostInBuild: 0.003,
    /** A failed step's log also holds a disk or network error that did no harm. */
    harmlessError: 0.04,
  },

  builders: {
    batch: 175 / 199,
    severalWorkers: 36 / 199,
    secondCheckout: 41 / 199,
    optionalStep: 128 / 199,
    /** Of the builders with a step that cannot fail the build, those where it always fails. */
    optionalStepBroken: 0.08,
    annotated: 0.2,
  },

  /** The share of first reports to which a maintainer answers, truthfully, with a command. */
  marks: { flaky: 0.03, "infra worker": 0.05, unrelated: 0.01, caused: 0.02 },

  webhooks: {
    kinds: { prompt: 90, late: 8, redelivered: 2 },
    delays: {
      prompt: [SECOND, 5 * SECOND],
      late: [10 * SECOND, 10 * MINUTE],
      redelivered: [10 * MINUTE, 6 * HOUR],
    },
    repeated: 0.01,
  },

  checks: {
    openPullsPerDay: 100,
    /** More changes are broken before their merge than after it. */
    brokenRate: 0.2,
    /** The share of an open pull request's failed runs whose failed jobs somebody runs again. */
    rerun: 0.3,
  },

  master: { meanTimeBetweenOutages: 7 * DAY, outageLasts: [5 * MINUTE, 3 * HOUR] },
} as const;
