import { denoise } from "../log/denoise.js";
import { maskSecrets } from "../log/mask-secrets.js";
import { isFrame, readFrames } from "../log/stack-frames.js";
import { Log } from "../log/text/log.js";
import type { Fingerprinted } from "./fingerprint.js";
import { hasGenericMessage } from "./generic.js";
import { anyOrderTokens, PATH_DEPTH, phraseTokens } from "./search-tokens.js";
import { testKey } from "./subjects.js";

/** One way to read a query. A sighting matches if it has all the tokens of any one alternative. */
export interface Attempt {
  alternatives: string[][];
  /** The last token of an alternative need only begin one of the sighting's. */
  isPrefix?: boolean;
  /** It finds more than was asked for, which the reader should be told. */
  isLoose?: boolean;
}

export interface ThreadReference {
  repository: string | null;
  number: number;
}

const MOST_FAILURES = 10;
const SHORTEST_PREFIX = 3;

const THREAD =
  /^(?:(?:(?:PR|pull request|issue) ?#?|GH-|(?<repository>[\w.-]+\/[\w.-]+)?#)|https?:\/\/[^/]+\/(?:repos\/)?(?<inUrl>[\w.-]+\/[\w.-]+)\/(?:pull|issues|threads)\/)(?<number>\d{1,9})(?:[/?#]\S*)?$/i;
const INCIDENT = /(?:^|\/incidents\/)([\da-f]{16})(?:[/?#]\S*)?$/gim;
const QUOTED = /^["'`‘“„«]+(.*?)["'`’”“»]+[.,]?$/;
const LIT_TEST = /(?:^|['"`‘“]|: )((?:[^:'"`‘“]+ :: )+[^\s'"`’”]*[/.][^\s'"`’”]+)/;
const LONE_PATH = /^(?!\w+:\/\/)(?:[A-Za-z]:)?[^\s:]*[/\\][^\s:]*(?=(?::\d+)*:?$)/;
/** A test's name is its path from here on. */
const TEST_ROOT = /^(?:.*\/)?tests?\/(?=.*\/)/;
/** All that `denoise` leaves of a hash or an address, which would match any other. */
const LONE_PLACEHOLDER = /^[A-Z]+$/;
const BUILT_FILE = /\.(?:o|obj|exe|tmp)$/;

export function threadNamedBy(query: string): ThreadReference | null {
  const { repository, inUrl, number } = THREAD.exec(query)?.groups ?? {};
  return number ? { repository: repository ?? inUrl ?? null, number: Number(number) } : null;
}

/**
 * The ways to read what somebody typed or pasted, most exact first. `failures` are those that the
 * query shows when it is read as a log.
 */
export function attemptsFor(query: string, failures: Fingerprinted[]): Attempt[] {
  const log = Log.of(maskSecrets(query));
  const lines = log.texts(log.start, log.end).filter((line) => line.trim() !== "");
  const text = lines.join("\n").trim().replace(QUOTED, "$1");
  const path = LONE_PATH.exec(text)?.[0];
  const attempts = path
    ? attemptsForPath(path)
    : attemptsForText(text, failures.slice(0, MOST_FAILURES));
  return attempts
    .map((each) => ({ ...each, alternatives: distinct(each.alternatives) }))
    .filter(({ alternatives }) => alternatives.length > 0);
}

function attemptsForText(text: string, failures: Fingerprinted[]): Attempt[] {
  const isOneLine = !text.includes("\n");
  const denoised = denoise(text);
  const phrases = [text, denoised.replace(LONE_PLACEHOLDER, "")].map(phraseTokens);
  const incidents = [
    ...Array.from(text.matchAll(INCIDENT), ([, id = ""]) => id),
    ...failures.map(({ fingerprint }) => fingerprint),
  ].map(phraseTokens);
  const tests = [LIT_TEST.exec(text)?.[1], ...failures.map(({ tests: [first] }) => first)].map(
    (test) => phraseTokens(testKey(test ?? "").replace(/^[^:]*:/, "")),
  );
  const frames = isOneLine && isFrame(text) ? readFrames(Log.of(text), 0).frames : [];
  const functions = frames.map((frame) => phraseTokens(frame.function));
  // A check's complaint is worded alike in every test, so it means nothing without its place.
  const messages = failures
    .filter((failure) => failure.kind !== "test-mismatch" && !hasGenericMessage(failure))
    .map(({ message }) => phraseTokens(denoise(message)));
  return [
    // A log is asked about for its cause, but a line that names a test for that test.
    { alternatives: [...phrases, ...incidents, ...functions, ...(isOneLine ? tests : [])] },
    ...(isOneLine ? [startsOf(phrases)] : []),
    { alternatives: [...messages, ...(isOneLine ? [] : tests)], isLoose: true },
    {
      alternatives: isOneLine && text.includes(" ") ? [anyOrderTokens(denoised)] : [],
      isLoose: true,
    },
  ];
}

/** Another checkout has other directories above the file, so ever fewer of them are asked for. */
function attemptsForPath(path: string): Attempt[] {
  const plain = path.replaceAll("\\", "/").replace(BUILT_FILE, "");
  const fromRoot = plain.replace(TEST_ROOT, "");
  const parts = fromRoot.split("/").filter((part) => part !== "");
  const ending = (depth: number) => [phraseTokens(parts.slice(-depth).join("/"))];
  return [
    { alternatives: ending(PATH_DEPTH) },
    startsOf(ending(PATH_DEPTH)),
    { alternatives: parts.length > 2 ? ending(2) : [], isLoose: true },
    { alternatives: parts.at(-1)?.includes(".") ? ending(1) : [], isLoose: true },
  ];
}

/** The last word may have been cut short. */
function startsOf(phrases: string[][]): Attempt {
  const isLongEnough = (tokens: string[]) => (tokens.at(-1)?.length ?? 0) >= SHORTEST_PREFIX;
  return { alternatives: phrases.filter(isLongEnough), isPrefix: true };
}

function distinct(alternatives: string[][]): string[][] {
  const byText = new Map(alternatives.map((tokens) => [tokens.join(" "), tokens]));
  return [...byText.values()].filter((tokens) => tokens.length > 0);
}
