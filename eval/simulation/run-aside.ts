// A replay takes over the clock, so each runs in a process of its own.
import { runScenario, type RunOrder } from "./run.js";
import { makeScenario } from "./scenario.js";

const { setup, seed, baseline, ...size } = JSON.parse(process.argv[2] ?? "") as RunOrder;
console.log(JSON.stringify(await runScenario(makeScenario(setup, seed, size), baseline)));
