import { RE2JS } from "re2js";
import type { Failure } from "../log/failure.js";
import { checkExamples } from "./check-examples.js";
import { MAX_EXAMPLE_LENGTH } from "./limits.js";
import { patternProblem } from "./compile-pattern.js";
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

/** Well inside the limits on a pattern's length and program size. */
const MAX_LENGTH = 400;
const MAX_TOKEN_LENGTH = 100;

const TOKEN = /\s+|[^\s'"`‘’()[\]<>,;=]+|./gsu;
const QUOTE = /^['"`‘’]$/;
const DIRECTORY = /^(?:[A-Za-z]:|~|\.{1,2})?[\\/].*[\\/]|^.*[\\/](?=.*\.\w)/;
const NUMBER = /(\b0x[\da-fA-F]+\b|\b(?=[a-f]*\d)[\da-f]{6,}\b|(?<=\b|_|\bt)\d+(?:\.\d+)*)/;
const DECIMAL = /^\d{1,5}$/;

/** A pattern for a message, and for the same with other directories, numbers and quotes. */
function generalise(message: string): string {
  let pattern = "";
  for (const [token] of message.matchAll(TOKEN)) {
    const longer = pattern + patternOf(token);
    if (longer.length > MAX_LENGTH) break;
    pattern = longer;
  }
  return pattern;
}

function patternOf(token: string): string {
  if (token.trim() === "") return token === " " ? " " : "\\s+";
  if (QUOTE.test(token)) return ".";
  const name = token.replace(DIRECTORY, "");
  if (name.length > MAX_TOKEN_LENGTH) return "\\S+";
  const pieces = name.split(NUMBER).map((piece, index) => {
    if (index % 2 === 0) return RE2JS.quote(piece);
    return DECIMAL.test(piece) ? "\\d+" : "[\\w.]+";
  });
  return (name === token ? "" : "\\S*") + pieces.join("");
}
