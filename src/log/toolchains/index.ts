import type { Toolchain } from "../toolchain.js";
import { anyProgram } from "./any-program.js";
import { cCompilers } from "./c-compilers.js";
import { cRuntime } from "./c-runtime.js";
import { cmake } from "./cmake.js";
import { crashes } from "./crashes.js";
import { ctest } from "./ctest.js";
import { fileCheck } from "./filecheck.js";
import { githubActions } from "./github-actions.js";
import { gtest } from "./gtest.js";
import { linkers } from "./linkers.js";
import { lit } from "./lit/index.js";
import { llvmErrors } from "./llvm-errors.js";
import { machine } from "./machine.js";
import { ninja } from "./ninja.js";
import { python } from "./python.js";
import { regrtest } from "./regrtest.js";
import { sanitizers } from "./sanitizers.js";
import { sphinx } from "./sphinx.js";

/** The first parser to read a line has it, so narrow forms come before general ones. */
export const TOOLCHAINS: readonly Toolchain[] = [
  lit,
  fileCheck,
  gtest,
  ctest,
  sanitizers,
  // A runner that reads a failed test's whole report belongs above this line, so that a fault that
  // the test prints is not taken for the machine's.
  machine,
  llvmErrors,
  cRuntime,
  crashes,
  regrtest,
  python,
  cmake,
  sphinx,
  ninja,
  linkers,
  cCompilers,
  anyProgram,
  githubActions,
];
