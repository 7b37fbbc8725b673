// Run as a child process, so that the peak memory is that of reading one log.
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { loadExplainer } from "./load-built.js";

const [file, checkout] = process.argv.slice(2);
const explain = await loadExplainer(checkout);
const start = performance.now();
explain(readFileSync(file, "utf8"));
const milliseconds = performance.now() - start;
const megabytes = process.resourceUsage().maxRSS / 1024;
process.stdout.write(JSON.stringify({ milliseconds, megabytes }));
