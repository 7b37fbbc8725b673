import { denoise } from "../../log/denoise.js";
import { componentOfPath, componentOfTest, componentsReaching } from "../components.js";
import type { Rule } from "../evidence.js";
import type { Scene } from "../scene.js";

/** By the component map, nothing that the change touches goes into the failing tests. */
export const outOfReach: Rule = (scene) => {
  const { components, failure, report } = scene;
  const touched = touchedComponents(scene);
  if (touched === null || failure.tests.length === 0) return null;

  const reaches = failure.tests.some((test) => {
    const reaching = componentsReaching(components, test);
    return reaching === null || touched.some((name) => reaching.has(name));
  });
  if (reaches) return null;
  const builder = report.header?.builder ?? "";
  const isInCompiler = touched.some((name) => components[name]?.bootstrapsOn?.test(builder));
  // The log outranks the map: it may show the touched code at work.
  const isInLog = [failure.location, ...failure.frames].some((place) =>
    touched.includes(componentOfPath(components, place?.file ?? "") ?? ""),
  );
  const isOnStack = failure.frames.some((frame) =>
    touched.some((name) => frame.function.startsWith(`${name}::`)),
  );
  const words = denoise(failure.message).toLowerCase().split(/\W+/);
  const isInMessage = touched.some((name) => words.includes(name.toLowerCase()));
  if (isInCompiler || isInLog || isOnStack || isInMessage) return null;

  const tested = failure.tests.flatMap((test) => componentOfTest(components, test) ?? []);
  return { rule: "out-of-reach", touched, tested: [...new Set(tested)] };
};

/** Null when they are not all known, or not all on the map. */
function touchedComponents({ change, report, components }: Scene): string[] | null {
  const listed = report.header?.projects ?? [];
  if (!change.filesComplete && listed.length === 0) return null;

  const paths = change.files.map(({ path }) => path);
  const hasFiles = (directory: string) => paths.some((path) => path.startsWith(`${directory}/`));
  const directories = listed.filter((each) => !(change.filesComplete && hasFiles(each)));
  // A listed directory touches each component inside it, as it does not say which.
  const nested = Object.keys(components).filter((name) =>
    components[name]?.paths.some((path) => directories.some((each) => path.startsWith(`${each}/`))),
  );
  const owners = [...paths, ...directories].map((path) => componentOfPath(components, path));
  const known = owners.filter((name) => name !== null);
  if (known.length === 0 || known.length < owners.length) return null;
  return [...new Set([...known, ...nested])];
}
