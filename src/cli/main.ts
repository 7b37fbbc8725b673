#!/usr/bin/env node
import { CommanderError } from "commander";
import { config as loadEnvFile } from "dotenv";
import { createProgram } from "./program.js";
import { complain } from "./terminal.js";

const WRONG_USAGE = 2;

loadEnvFile({ quiet: true });
// A reader that has seen enough, such as `head`, is no reason for a stack trace.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : 1),
);

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else complain(error);
}
