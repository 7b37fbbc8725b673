// The benchmarks and evaluations import `src/`, for its types. This has them run `dist/`, which is
// what users run. tsx would add a call to each closure, to keep its name.
import { register } from "node:module";
import { URL } from "node:url";
import { isMainThread } from "node:worker_threads";

const [SOURCE, BUILD] = ["src", "dist"].map((name) => new URL(`../${name}/`, import.meta.url).href);

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  const url = specifier.startsWith(".") ? new URL(specifier, context.parentURL).href : "";
  return next(url.startsWith(SOURCE) ? BUILD + url.slice(SOURCE.length) : specifier, context);
}
