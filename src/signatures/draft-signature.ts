import { RE2JS } from "re2js";
import type { Failure } from "../log/failure.js";
import { checkExamples } from "./check-examples.js";
import { MAX_EXAMPLE_LENGTH } from "./limits.js";
import { patternProblem } from "./pattern-problem.js";
import type { Signature } from "./signature.js";

const MAX_MESSAGE_LENGTH = 300;
const MAX_TITLE_LENGTH = 80;
const ID_WORDS = 6;

const TOKEN = /\s+|[^\s'"`‘’()[\]<>,;=]+|./gsu;
const PATH = /^(?:[A-Za-z]:|~|\.{1,2})?[\\/][^\\/]+[\\/]|[\\/].*\.\w/;
const NUMBER = /(\b0x[\da-fA-F]+\b|\b(?=[a-f]*\d)[\da-f]{6,}\b|\b\d+(?:\.\d+)*|(?<=\bt)\d+\b)/;
const DECIMAL = /^\d{1,5}$/;
const ID_WORD = /[a-z][a-z\d]+/g;

/** A signature for this failure and its other sightings, for a person to finish. */
export function draftSignature(failure: Failure): Signature | null {
  const { cause } = failure;
  const words = failure.message.trim();
  if (!cause || words === "") return null;

  const draft: Signature = {
    id: idOf(words),
    title: failure.summary.slice(0, MAX_TITLE_LENGTH).trim() || failure.kind,
    match: { message: patternOf(words), ...placeOf(failure) },
    explanation: "TODO: say what this usually means.",
    advice: "TODO: say what to do about it.",
    references: [],
  };
  const withExamples = exampleLogs(failure, cause.text).map((log) => ({
    ...draft,
    examples: { match: [log] },
  }));
  return withExamples.find((candidate) => checkExamples(candidate).length === 0) ?? draft;
}

function idOf(message: string): string {
  const words = message.toLowerCase().match(ID_WORD) ?? ["new", "signature"];
  return words
    .slice(0, ID_WORDS)
    .map((word) => word.slice(0, 12))
    .join("-");
}

function patternOf(message: string): string {
  const pieces = (message.slice(0, MAX_MESSAGE_LENGTH).match(TOKEN) ?? []).map(generalise);
  while (pieces.length > 1 && patternProblem(pieces.join(""))) pieces.pop();
  return pieces.join("");
}

function generalise(token: string): string {
  if (token.trim() === "") return token === " " ? " " : "\\s+";
  if (PATH.test(token) || token.length > 100) return "\\S+";
  return token
    .split(NUMBER)
    .map((piece, index) => {
      if (index % 2 === 0) return RE2JS.quote(piece);
      return DECIMAL.test(piece) ? "\\d+" : "[\\w.]+";
    })
    .join("");
}

/** Many unrelated faults share a message such as a failed cast; the file tells them apart. */
function placeOf({ location }: Failure): { file?: string } {
  const name = location?.file.split("/").at(-1);
  const file = name && `(^|/)${RE2JS.quote(name)}$`;
  return file && !patternProblem(file) ? { file } : {};
}

/** Shortest first. Some causes are only read as such inside a failing test or command. */
function exampleLogs(failure: Failure, cause: string): string[] {
  const test = failure.tests[0] ?? "suite :: test";
  const banner = `******************** TEST '${test}' FAILED ********************`;
  return [cause, failure.context]
    .flatMap((log) => [log, `${banner}\n${log}`])
    .map((log) => log.slice(0, MAX_EXAMPLE_LENGTH).trim());
}
