import { transformSync } from "esbuild";

/** Strips the types for Jest. `npm run typecheck` is what checks them. */
export default {
  process: (source, path) =>
    transformSync(source, {
      loader: "ts",
      target: "node20",
      sourcefile: path,
      sourcemap: true,
      tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    }),
};
