import { abort } from "./abort.js";
import { assertion } from "./assertion.js";
import { buildGraph } from "./build-graph.js";
import { cmake } from "./cmake.js";
import { comparison } from "./comparison.js";
import { compiler } from "./compiler.js";
import { exitStatus } from "./exit-status.js";
import { fatalError } from "./fatal-error.js";
import { fileCheck } from "./filecheck.js";
import { gtest } from "./gtest.js";
import { linker } from "./linker.js";
import type { Parser } from "./parser.js";
import { plainError } from "./plain-error.js";
import { python } from "./python.js";
import { regrtest } from "./regrtest.js";
import { runtime } from "./runtime.js";
import { sanitizer } from "./sanitizer.js";
import { signal } from "./signal.js";
import { sphinx } from "./sphinx.js";
import { stackDump } from "./stack-dump.js";
import { timeout } from "./timeout.js";
import { verifier } from "./verifier.js";
import { verify } from "./verify.js";
import { worker } from "./worker.js";

/** The first to read a line has it, so narrow forms come before the general ones that contain them. */
export const PARSERS: readonly Parser[] = [
  fileCheck,
  verify,
  comparison,
  gtest,
  sanitizer,
  worker,
  timeout,
  verifier,
  fatalError,
  assertion,
  abort,
  stackDump,
  signal,
  regrtest,
  python,
  cmake,
  sphinx,
  buildGraph,
  linker,
  compiler,
  runtime,
  plainError,
  exitStatus,
];
