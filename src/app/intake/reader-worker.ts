import { parentPort, workerData } from "node:worker_threads";
import { READERS } from "./read-in-worker.js";

const read = READERS[workerData as keyof typeof READERS];
parentPort?.on("message", (input: [string]) => parentPort?.postMessage(read(...input)));
