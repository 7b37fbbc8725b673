import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// A folder may import only from the layers before its own.
const pureLayers = [
  ["projects"],
  ["log", "report"],
  ["signatures", "history"],
  ["verdict"],
  ["config", "commands"],
  ["comment"],
  ["decide"],
];
const layers = [
  ...pureLayers,
  ["git"],
  ["github"],
  ["ci", "store"],
  ["queue"],
  ["app"],
  ["archive"],
  ["dashboard"],
  ["server"],
  ["cli"],
];

const outsideWorld = {
  regex:
    "^(probot|@octokit/|kysely|pg|better-sqlite3|pino|node:(?!crypto$|path$|path/posix$|util$))",
  message: "This folder is pure: I/O stays at the edge.",
};
const clock = {
  selector:
    "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']",
  message: "This folder is pure: take the time as an argument.",
};

const importDirection = layers.flatMap((layer, depth) =>
  layer.map((folder) => {
    const isPure = depth < pureLayers.length;
    const forbidden = layers
      .slice(depth)
      .flat()
      .filter((other) => other !== folder);
    const upwards = {
      regex: `^(\\.\\./)+(${[...forbidden, "test"].join("|")})/`,
      message: "Imports point one way: from entry points, to app/, to the rest.",
    };
    return {
      files: [`src/${folder}/**`],
      rules: {
        "no-restricted-imports": [
          "error",
          { patterns: isPure ? [upwards, outsideWorld] : [upwards] },
        ],
        ...(isPure && {
          "no-restricted-syntax": ["error", clock],
          "no-restricted-globals": ["error", "process", "fetch", "console", "setTimeout"],
        }),
      },
    };
  }),
);

export default defineConfig(
  { ignores: ["dist", "coverage", "data"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      // `return sendText(…)` is how a handler answers early.
      "@typescript-eslint/no-confusing-void-expression": "off",
      "max-lines": ["error", { max: 250, skipBlankLines: true, skipComments: true }],
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  importDirection,
);
