import { RE2JS } from "re2js";
import type { Failure } from "../log/failure.js";
import { checkExamples } from "./check-examples.js";
import { generalise } from "./generalise.js";
import { MAX_EXAMPLE_LENGTH } from "./limits.js";
import { patternProblem } from "./pattern-problem.js";
import type { Signature } from "./signature.js";

const MAX_TITLE_LENGTH = 120;
const ID_WORDS = 6;
const ID_WORD = /[a-z][a-z\d]{1,11}/g;
const HEADER = /\.(?:h|hpp|inc|def)$/;

/** A signature for this failure and its other sightings, for a person to finish. */
export function draftSignature(failure: Failure): Signature | null {
  const words = failure.message.trim();
  if (!failure.cause || words === "") return null;

  const message = generalise(words);
  const draft: Signature = {
    id: words.toLowerCase().match(ID_WORD)?.slice(0, ID_WORDS).join("-") ?? failure.kind,
    title: failure.summary.slice(0, MAX_TITLE_LENGTH).trim() || failure.kind,
    match: { message },
    explanation: "TODO: say what this usually means.",
    advice: "TODO: say what to do about it.",
    references: [],
  };
  const logs = exampleLogs(failure, failure.cause.text);
  const candidates = [...placesOf(failure), {}].flatMap((place) =>
    logs.map((log) => ({ ...draft, match: { message, ...place }, examples: { match: [log] } })),
  );
  return candidates.find((candidate) => checkExamples(candidate).length === 0) ?? draft;
}

/** Unrelated faults share messages such as a failed cast or a signal; the place tells them apart. */
function placesOf(failure: Failure): Signature["match"][] {
  const file = failure.location?.file.split("/").at(-1);
  const caller = callerOf(failure);
  const [test] = failure.tests;
  const places = [
    caller && { frame: `^${RE2JS.quote(caller)}$` },
    file && { file: `(^|/)${RE2JS.quote(file)}$` },
    test && failure.tests.length === 1 && { test: `${RE2JS.quote(test)}$` },
  ];
  return places.flatMap((place) =>
    place && !Object.values(place).some((pattern) => patternProblem(String(pattern)))
      ? [place]
      : [],
  );
}

/** A failure in a header belongs to whoever called into it. */
function callerOf({ location, frames, function: asserting }: Failure): string | undefined {
  if (location && !HEADER.test(location.file)) return undefined;
  return frames.find((frame) => frame.function !== asserting && !HEADER.test(frame.file ?? ""))
    ?.function;
}

/** Shortest first. Some causes are read as such only inside a failing test or command. */
function exampleLogs(failure: Failure, cause: string): string[] {
  const banner = `******************** TEST '${failure.tests[0] ?? "suite :: test"}' FAILED ********************`;
  const caller = callerOf(failure);
  const stack = caller ? [`${cause}\n #0 0x0000000000001000 ${caller}()`] : [];
  return [cause, ...stack, failure.context]
    .flatMap((log) => [log, `${banner}\n${log}`, `${log}\nprogram finished with exit code 1`])
    .map((log) => log.slice(0, MAX_EXAMPLE_LENGTH).trim());
}
