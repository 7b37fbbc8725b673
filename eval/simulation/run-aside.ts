// A replay takes over the clock, so each runs in a process of its own.
import { keepHeapSmall } from "../../src/cli/tune-v8.js";
import type { RunOrder } from "./run.js";

const { setup, seed, baseline, database, ...size } = JSON.parse(process.argv[2] ?? "") as RunOrder;
if (database) keepHeapSmall();
const { runScenario } = await import("./run.js");
const { makeScenario } = await import("./scenario.js");

const scenario = makeScenario(setup, seed, size);
if (database) scenario.env.DATABASE_URL = database;
console.log(JSON.stringify(await runScenario(scenario, baseline)));
