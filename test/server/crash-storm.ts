import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { markerOf } from "../../src/comment/markers.js";
import { waitFor } from "../support/github/index.js";
import { report, SOURCE } from "./deployment.js";

const PULLS = 250;
const KILLS = 5;
/** The seed fixes the pauses and the moments of the kills. Set STORM_SEED to try others. */
const SEED = Number(process.env.STORM_SEED ?? 1);
/** Each makes a failure of its own, so that the comment shows whether its report was read. */
const NAMES = ["Width", "Height"];

const draw = (numRuns, max) => fc.sample(fc.noBias(fc.nat(max)), { seed: SEED, numRuns });

/** Sends 500 reports while it kills replicas at random moments, and checks what came of them. */
export async function surviveCrashStorm(deployment) {
  const { github, replicas } = deployment;
  const repos = ["a", "b", "c", "d", "e"].map((owner) => github.addRepo(`${owner}/compiler`));
  const pulls = Array.from({ length: PULLS }, (_, index) =>
    repos[index % 5].addPull({ files: [SOURCE] }),
  );
  const all = pulls.flatMap((pull) => NAMES.map((name) => ({ pull, name })));
  const pauses = draw(all.length, 40);
  const unsent = all.map((each, index) => ({ ...each, pause: pauses[index] }));
  const perRound = all.length / KILLS;
  const accepted = [];

  const send = async (reports) => {
    for (let next; (next = reports.shift());) {
      const status = await next.pull.comment("llvm-ci", report("builder-1", next.name));
      if (status === 202) accepted.push(next);
      await sleep(status === 202 ? next.pause : 250);
    }
  };
  for (const [round, killWhenLeft] of draw(KILLS, perRound - 1).entries()) {
    const reports = unsent.splice(0, perRound);
    const victim = replicas[round % replicas.length];
    const crash = async () => {
      await waitFor(() => reports.length <= killWhenLeft);
      await victim.kill();
      await victim.restart();
    };
    await Promise.all([crash(), ...[1, 2, 3, 4].map(() => send(reports))]);
  }
  await deployment.drained();

  const isAnswered = ({ pull, name }) => pull.appComments[0]?.body.includes(name);
  expect(accepted.length).toBeGreaterThan(PULLS / 2);
  expect(accepted.filter((each) => !isAnswered(each)).map(({ pull }) => pull.url)).toEqual([]);

  // The rest were refused, and come again because the App asks for them.
  await waitFor(() => all.every(isAnswered), { timeoutMs: 60_000, what: "every report's answer" });
  await deployment.drained();

  // A thread's second report may turn its verdict, which earns the one alert.
  const kinds = pulls.map(({ appComments }) =>
    appComments.map(({ body }) => markerOf(body)).join(),
  );
  expect(kinds.filter((each) => !/^verdict [\w-]+(?:,alert)?$/.test(each))).toEqual([]);
}
