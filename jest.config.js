import { availableParallelism } from "node:os";

const typeScriptModules = {
  testEnvironment: "<rootDir>/test/support/environment.js",
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: { "\\.ts$": "<rootDir>/test/support/transform.js" },
};

const suite = (displayName, folder, ignored = []) => ({
  ...typeScriptModules,
  displayName,
  testMatch: [`<rootDir>/${folder}/**/*.test.ts`],
  testPathIgnorePatterns: ignored.map((each) => `<rootDir>/${each}/`),
});

export default {
  testTimeout: 60_000,
  // More workers than cores, as many tests only wait for a timer.
  maxWorkers: availableParallelism() + 1,
  projects: [
    suite("local", "test", ["test/slow", "test/services"]),
    suite("slow", "test/slow"),
    suite("services", "test/services"),
  ],
};
