import type { Toolchain } from "../toolchain.js";
import { anyProgram } from "./any-program.js";
import { bazel } from "./bazel.js";
import { cCompilers } from "./c-compilers.js";
import { cRuntime } from "./c-runtime.js";
import { cargo } from "./cargo.js";
import { catch2 } from "./catch2.js";
import { cmake } from "./cmake.js";
import { crashes } from "./crashes.js";
import { ctest } from "./ctest.js";
import { dejagnu } from "./dejagnu.js";
import { docker } from "./docker.js";
import { fileCheck } from "./filecheck.js";
import { githubActions } from "./github-actions.js";
import { go } from "./go.js";
import { gtest } from "./gtest.js";
import { eslint } from "./javascript/eslint.js";
import { jest } from "./javascript/jest.js";
import { mocha } from "./javascript/mocha.js";
import { tsc } from "./javascript/tsc.js";
import { vitest } from "./javascript/vitest.js";
import { gradle } from "./jvm/gradle.js";
import { java } from "./jvm/java.js";
import { maven } from "./jvm/maven.js";
import { linkers } from "./linkers.js";
import { lit } from "./lit/index.js";
import { llvmErrors } from "./llvm-errors.js";
import { machine } from "./machine.js";
import { make } from "./make.js";
import { meson } from "./meson.js";
import { ninja } from "./ninja.js";
import { packages } from "./packages.js";
import { phpunit } from "./phpunit.js";
import { pytest } from "./pytest.js";
import { python } from "./python.js";
import { regrtest } from "./regrtest.js";
import { minitest, rspec } from "./ruby.js";
import { sanitizers } from "./sanitizers.js";
import { sphinx } from "./sphinx.js";
import { tap } from "./tap.js";
import { valgrind } from "./valgrind.js";
import { xctest } from "./xctest.js";

/** The first parser to read a line has it, so narrow forms come before general ones. */
export const TOOLCHAINS: readonly Toolchain[] = [
  lit,
  fileCheck,
  gtest,
  ctest,
  catch2,
  meson,
  make,
  dejagnu,
  bazel,
  xctest,
  rspec,
  minitest,
  phpunit,
  tap,
  packages,
  docker,
  eslint,
  pytest,
  cargo,
  go,
  vitest,
  jest,
  mocha,
  tsc,
  maven,
  gradle,
  java,
  sanitizers,
  valgrind,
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
