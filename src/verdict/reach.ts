import { basename } from "node:path/posix";
import { denoise } from "../log/denoise.js";
import type { Kind } from "../log/failure.js";
import type { Diff } from "./change.js";
import { componentOfPath, componentOfTest, componentsReaching } from "./components.js";
import { findDocumentNames, isChangelog, isDocs, isNamed } from "./documents.js";
import type { Grounds } from "./evidence.js";
import { knownFiles, type Known } from "./known.js";
import type { Circumstances, Scene } from "./scene.js";

type OutOfReach = Extract<Grounds, { rule: "out-of-reach" }>;

const DOCS_WORK =
  /(?<![a-z])(?:docs?|document(?:ation|ed)|man(?:ual|pages?))(?![a-z])|doc-?tests?|docutils|sphinx|doxygen|rustdoc|asciidoc|pandoc|mkdocs|mdbook|docusaurus|jekyll|hugo|markdown|readme|spell|linkcheck|\.(?:rst|md|adoc)\b/i;

/** `TestDocsUpToDate`, but not `Docker` or `XmlDocument`. */
const DOCS_IN_NAME = /[a-z](?:Docs?|Document(?:ation|ed)|Manual)(?![a-z])|\bDocs?[A-Z]/;

/** A project's components share one CMake cache and one output tree, which these can set up. */
const SHARED_CMAKE = /^[^/]+\/CMakeLists\.txt$|\.cmake(?:\.in)?$/;

const ABOUT_VERSION = /(?<![a-zA-Z])(?:version|VERSION)|Version/;

const OF_CODE: Kind[] = ["compile-error", "link-error", "crash", "sanitizer"];

/** Nothing that the change touches goes into what failed. */
export function outOfReach(scene: Scene): OutOfReach | null {
  const { change, report, failure, thread, sha } = scene;
  const known = knownFiles(change);
  if (known) {
    // A check of the docs may hide behind a failure that shows neither its tool nor its test.
    // A docs build can hang or die like any other, and then only its builder's name tells.
    const isTold = Boolean(report.header?.builder) || OF_CODE.includes(failure.kind);
    const isUnderstood = isTold && failure.cause !== null && failure.certain;
    return isUnderstood || failure.tests.length > 0 ? reachOf(known, scene) : null;
  }
  // The report's list speaks of the change that it was posted on, not of every suspect.
  const isReported = thread !== null || sha === null;
  const directories = isReported ? (report.header?.projects ?? []) : [];
  if (directories.length === 0) return null;
  // A listed directory touches each component inside it, as it does not say which.
  const nested = Object.values(scene.components)
    .flatMap(({ paths }) => paths)
    .filter((path) => directories.some((directory) => path.startsWith(`${directory}/`)));
  return acrossMap([...change.files.map(({ path }) => path), ...directories, ...nested], scene);
}

/** False only where that is sure: a change whose files are not known can reach anything. */
export function canReach(diff: Diff, circumstances: Circumstances): boolean {
  const known = knownFiles(diff);
  return known === null || reachOf(known, circumstances) === null;
}

function reachOf({ files }: Known<Diff>, circumstances: Circumstances): OutOfReach | null {
  const paths = files.map(({ path }) => path);
  const docs = paths.filter(isDocs);
  if (docs.length > 0 && readsDocs(docs, circumstances)) return null;
  const code = paths.filter((path) => !isDocs(path));
  return code.length > 0
    ? acrossMap(code, circumstances)
    : { rule: "out-of-reach", touched: [], tested: [] };
}

/** Docs reach only a docs build, a doctest, or a check whose log names them. */
function readsDocs(docs: string[], { failure, report }: Circumstances): boolean {
  const { tests, targets, tool, command, location, context, cause } = failure;
  const { builder, stepName } = report.header ?? {};
  const names = [builder, stepName, tool, command, location?.file, ...tests, ...targets];
  const passage = report.passages?.[failure.fingerprint];
  if (docs.some(isChangelog) && ABOUT_VERSION.test([...tests, cause?.text, passage].join()))
    return true;
  const text = [...names, cause?.text, context, passage].join("\n");
  const lists = [findDocumentNames(text), report.documentNames ?? null];
  if (DOCS_WORK.test(text) || tests.some((test) => DOCS_IN_NAME.test(test))) return true;
  return docs.some((path) => lists.some((list) => isNamed(path, list)));
}

function acrossMap(paths: string[], circumstances: Circumstances): OutOfReach | null {
  const { components, failure, report } = circumstances;
  const owners = paths.map((path) => partOf(path, circumstances));
  const touched = [...new Set(owners)].filter((name) => name !== null);
  if (owners.includes(null) || failure.tests.length === 0) return null;

  const reachesTests = failure.tests.some((test) => {
    const reaching = componentsReaching(components, test);
    reaching?.add(testsOf(componentOfTest(components, test)));
    return reaching === null || touched.some((name) => reaching.has(name));
  });
  const builder = report.header?.builder ?? null;
  const isInCompiler = touched.some((name) => {
    const builders = components[name]?.bootstrapsOn;
    return builders !== undefined && (builder === null || builders.test(builder));
  });
  if (reachesTests || isInCompiler || isShownAtWork(touched, circumstances)) return null;

  const tested = failure.tests.flatMap((test) => componentOfTest(components, test) ?? []);
  return { rule: "out-of-reach", touched, tested: [...new Set(tested)] };
}

/** A component, or only its test cases, which reach no other component that does not name them. */
function partOf(path: string, { components, failure }: Circumstances): string | null {
  const owner = SHARED_CMAKE.test(path) ? null : componentOfPath(components, path);
  if (owner === null || !components[owner]?.testCases?.test(path)) return owner;
  const { command, context, location } = failure;
  const isRead = [command, context, location?.file].join().includes(basename(path));
  return command === null || isRead ? owner : testsOf(owner);
}

function testsOf(component: string | null): string {
  return `${component ?? ""}/test`;
}

/** The log outranks the map. */
function isShownAtWork(touched: string[], { components, failure }: Circumstances): boolean {
  const { location, frames, message } = failure;
  const words = denoise(message).toLowerCase().split(/\W+/);
  const owners = [location, ...frames].map((place) =>
    componentOfPath(components, place?.file ?? ""),
  );
  return touched.some(
    (name) =>
      owners.includes(name) ||
      words.includes(name.toLowerCase()) ||
      frames.some((frame) => frame.function.startsWith(`${name}::`)),
  );
}
