import type { Config } from "../config/config.js";
import { describeProblem, parseConfig } from "../config/parse-config.js";
import { nameOf, readText } from "./read-input.js";

export async function readConfig(file: string): Promise<Config> {
  const { config, problems } = parseConfig(await readText(file));
  if (config) return config;
  throw new Error(`${nameOf(file)}: ${problems.slice(0, 3).map(describeProblem).join("; ")}`);
}
