import { resolve } from "node:path";
import { Command, Option } from "commander";
import { measureSimulation, type MeasureOptions } from "./measure.js";
import { printCases } from "./print-case.js";
import { makeScenario, SETUPS } from "./scenario.js";

const options = new Command("npm run eval:simulation --")
  .description("Replays simulated projects through the App, and judges every comment shown.")
  .addOption(
    new Option("--setup <name>", "how the App is set up").choices(SETUPS).default("comments"),
  )
  .option("--seed <number>", "the first world", Number)
  .option("--worlds <count>", "how many worlds to replay", Number)
  .option("--days <count>", "how long each world lasts", Number)
  .option(
    "--baseline <folder>",
    "also replay release 6d15055, from a built checkout of it",
    (path) => resolve(process.env.INIT_CWD ?? ".", path),
  )
  .option("--undecided", "also list the cases that were not decided")
  .option("--case <seed:pull,pull…>", "print these pull requests' stories instead")
  .option("--facts", "with --case, also print the facts behind each comment")
  .parse()
  .opts<MeasureOptions & { case?: string; facts?: boolean }>();

if (options.case === undefined) {
  process.exitCode = (await measureSimulation(options)) ? 0 : 1;
} else {
  const [seed = NaN, ...pulls] = options.case.split(/[:,]/).map(Number);
  await printCases(
    makeScenario(options.setup, seed, { days: options.days }),
    pulls,
    options.facts ?? false,
  );
}
