import { resolve } from "node:path";
import { Command } from "commander";
import { measureSimulation, VERDICTS } from "./measure.js";
import { printCases } from "./print-case.js";

const options = new Command("npm run eval:simulation --")
  .description("Replays simulated projects through the App, and judges every comment shown.")
  .option("--seed <number>", "the first world", Number, 1)
  .option(
    "--verdicts <count>",
    "add worlds until this many pull requests are judged",
    Number,
    VERDICTS,
  )
  .option("--baseline <folder>", "also replay release 6d15055, from a built checkout of it")
  .option("--undecided", "also list the cases that were not decided")
  .option("--case <seed:pull,pull…>", "print these pull requests' stories instead")
  .option("--facts", "with --case, also print the facts behind each comment")
  .parse()
  .opts<{
    seed: number;
    verdicts: number;
    baseline?: string;
    undecided?: boolean;
    case?: string;
    facts?: boolean;
  }>();

if (options.case === undefined) {
  const holdsTargets = await measureSimulation({
    firstSeed: options.seed,
    verdicts: options.verdicts,
    baseline: options.baseline && resolve(process.env.INIT_CWD ?? ".", options.baseline),
    listsUndecided: options.undecided,
  });
  process.exitCode = holdsTargets ? 0 : 1;
} else {
  const [seed = NaN, ...pulls] = options.case.split(/[:,]/).map(Number);
  await printCases(seed, pulls, options.facts ?? false);
}
