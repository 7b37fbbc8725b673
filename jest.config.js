const typeScriptModules = {
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: { "\\.ts$": ["ts-jest", { useESM: true, tsconfig: "tsconfig.check.json" }] },
};

export default {
  testTimeout: 60_000,
  projects: [
    {
      ...typeScriptModules,
      displayName: "local",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["<rootDir>/test/services/"],
    },
    {
      ...typeScriptModules,
      displayName: "services",
      testMatch: ["<rootDir>/test/services/**/*.test.ts"],
    },
  ],
};
