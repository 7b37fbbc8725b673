// Run as a child process, so that the peak memory is that of reading one log.
import { readFileSync } from "node:fs";
import { explainText } from "../src/decide/explain-text.js";
import { loadCatalogue } from "../src/app/load-catalogue.js";

const catalogue = loadCatalogue();
const start = performance.now();
explainText(readFileSync(process.argv[2] ?? 0, "utf8"), { catalogue });
const milliseconds = performance.now() - start;
console.log(JSON.stringify({ milliseconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
