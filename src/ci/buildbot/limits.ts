export const LIMITS = {
  /** For each master. */
  requestsAtOnce: 4,
  /** For each master. This bounds the memory that logs take. */
  buildsReadAtOnce: 2,
  requestMs: 15_000,
  answerBytes: 8_000_000,
  redirects: 3,

  /** Reading one build's logs stops after this long, or at `buildBytes`. */
  buildMs: 30_000,
  buildBytes: 50_000_000,
  logBytes: 25_000_000,
  testLogBytes: 500_000,
  testLogsPerStep: 20,
  stepsPerBuild: 10,
  linesPerRequest: 20_000,

  /** On each side of the reported build. */
  neighbours: 10,
  /** How many failed builds on each side have their logs read. */
  fingerprinted: 5,
  commits: 200,

  cacheBytes: 16_000_000,
};

export type Limits = typeof LIMITS;
