import { parentPort, workerData } from "node:worker_threads";
import { READERS } from "./read-aside.js";

const { name, input } = workerData as { name: keyof typeof READERS; input: [string] };
parentPort?.postMessage(READERS[name](...input));
