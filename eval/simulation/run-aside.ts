// A replay takes over the clock, so each runs in a process of its own.
import { runScenario } from "./run.js";
import { makeScenario, type Setup } from "./scenario.js";

const [setup, seed, baseline] = process.argv.slice(2);
console.log(
  JSON.stringify(await runScenario(makeScenario(setup as Setup, Number(seed)), baseline)),
);
