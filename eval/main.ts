import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { measureCauses } from "./causes.js";
import { measureHistory } from "./history.js";
import { measureLogChunks } from "./logchunks.js";

const CASES = "llvm-cases.jsonl";
const LOG_CHUNKS = "logchunks.jsonl.gz";

const given = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? "");
const corpus = [given, join(given, "corpus"), join(given, "..")].find((folder) =>
  [CASES, LOG_CHUNKS].some((name) => existsSync(join(folder, name))),
);
if (process.argv[2] === undefined || corpus === undefined) {
  console.error(`Usage: npm run eval -- PATH, a folder that holds ${CASES} or ${LOG_CHUNKS}`);
  process.exit(2);
}

if (existsSync(join(corpus, CASES))) {
  measureCauses(corpus);
  await measureHistory(corpus);
}
if (existsSync(join(corpus, LOG_CHUNKS))) measureLogChunks(corpus);
