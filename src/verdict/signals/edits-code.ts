import { basename, dirname } from "node:path/posix";
import { callers, isUtilityFile } from "../../history/generic.js";
import { splitTestName } from "../../history/test-name.js";
import type { Failure, Location } from "../../log/failure.js";
import { componentOfPath, componentsReaching } from "../components.js";
import { isBareName, isFileOfTest, isInComponentOf, isSameFile } from "../match-path.js";
import type { Measured, Signal } from "./signal.js";

const TOP_FRAMES = 3;
/** Few repositories hold two files of a name with this many words. */
const DISTINCTIVE_NAME = /(?:[A-Z]+[a-z\d]+|[A-Z]{2,}(?![a-z])){3}|[a-z\d]+(?:_[a-z\d]+){2}/;

interface Place extends Location {
  rule: "edits-file" | "edits-frame";
  function: string | null;
}

/** The failing source file, then the files of the top meaningful frames. */
export function placesOf(failure: Failure): Place[] {
  const frames = callers(failure)
    .slice(0, TOP_FRAMES)
    .flatMap(({ file, ...frame }): Place[] =>
      file === null ? [] : [{ ...frame, file, rule: "edits-frame" }],
    );
  if (!failure.location) return frames;
  return [{ ...failure.location, function: failure.function, rule: "edits-file" }, ...frames];
}

/** The closest that the change comes to the failing code: its file, a namesake, its directory. */
export function editsCode(scene: Measured): Signal | null {
  const places = placesOf(scene.failure);
  const matches = places.flatMap((place) => matchPlace(place, places, scene) ?? []);
  const best = matches.find(({ rule }) => rule !== "edits-namesake") ?? matches[0];
  return editsTest(scene, best) ?? best ?? editsDirectory(places, scene);
}

function matchPlace(place: Place, places: Place[], scene: Measured) {
  const paths = scene.change.files.map(({ path }) => path);
  const { file, line, rule } = place;
  const exact = paths.find((path) => isSameFile(file, path));
  if (exact) return { rule, path: exact, line };

  const isSpelledOut = places.some((other) => other.file.endsWith(`/${file}`));
  if (!isBareName(file) || isSpelledOut) return null;
  const namesakes = paths.filter((path) => basename(path) === file && canReach(path, scene));
  const path = namesakes.find((each) => editsFunction(each, place, scene));
  if (path) return { rule, path, line };
  const [first] = namesakes;
  if (first === undefined) return null;
  const isSure = namesakes.length === 1 && DISTINCTIVE_NAME.test(file);
  return { rule: isSure ? rule : ("edits-namesake" as const), path: first, line };
}

function canReach(path: string, { components, failure }: Measured): boolean {
  const component = componentOfPath(components, path);
  if (component === null || failure.tests.length === 0) return true;
  return failure.tests.some((test) => componentsReaching(components, test)?.has(component) ?? true);
}

function editsFunction(path: string, place: Place, { change }: Measured): boolean {
  const name = place.function?.split("::").at(-1) ?? "";
  const patch = change.files.find((file) => file.path === path)?.patch;
  return name.length > 5 && (patch?.includes(`${name}(`) ?? false);
}

/** A check's location is its test, so that is one fact, and best told as the test. */
function editsTest(
  { change, failure, components }: Measured,
  code?: { path: string; rule: string },
) {
  const file = change.files.find(({ path }) =>
    failure.tests.some((test) => isFileOfTest(test, path, components)),
  );
  if (!file || (code && code.rule !== "edits-namesake" && code.path !== file.path)) return null;
  return { rule: "edits-test", path: file.path } satisfies Signal;
}

function editsDirectory(places: Place[], { change, failure, components }: Measured): Signal | null {
  const failing = places.find(({ file }) => !isBareName(file) && !isUtilityFile(file))?.file;
  for (const { path } of change.files) {
    const directory = dirname(path);
    // Sharing a top-level component says nothing.
    if (isBareName(directory)) continue;
    const holdsCode = failing && isSameFile(failing, `${directory}/${basename(failing)}`);
    // Test trees mirror the code: `Transforms/GVN/x.ll` tests `lib/Transforms/GVN`.
    const isTested = failure.tests.slice(0, 10).some((test) => {
      const area = dirname(splitTestName(test).path);
      const mirrors = !isBareName(area) && directory.endsWith(`/${area}`);
      return mirrors && isInComponentOf(test, path, components);
    });
    if (holdsCode || isTested) return { rule: "edits-directory", path, directory };
  }
  return null;
}
