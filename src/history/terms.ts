import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { denoise } from "../log/denoise.js";
import type { Failure, Frame } from "../log/failure.js";
import { isFrame, readFrames } from "../log/stack-frames.js";
import { Log } from "../log/text/log.js";
import { anyPattern } from "../log/text/patterns.js";
import { demangledName } from "./demangle.js";
import { callers, hasGenericMessage, isBugClass } from "./generic.js";
import { isShard, splitTestName } from "./subjects.js";

// The text-level view of a failure. It asks of the parsers only roughly where the failure is, so two
// logs that were read differently still share their terms.

/** A name from the code, one or two plain words, or the addresses of two neighbouring frames. */
export interface Term {
  type: "name" | "words" | "addresses";
  /** As the log spells it. Letter case does not tell terms apart. */
  text: string;
  /** About 1 for a name in the cause's own line. */
  weight: number;
}

/** Terms are indexed by number, which keeps the index small and the log's words out of it. */
export interface NumberedTerm extends Term {
  id: number;
}

interface Weighed {
  text: string;
  weight: number;
}

const MOST_TERMS = 48;
const MOST_TESTS = 4;
/** A name of this length weighs 1. Longer names are rarer, so they weigh more, up to a point. */
const TYPICAL_NAME = 14;
const HEAVIEST_NAME = 2;
const LONGEST_NAME = 80;
/** A plain word counts alone from this length on, as it is then likely to be a term of art. */
const LONG_WORD = 8;
const WEIGHTS = { test: 1.5, command: 0.5, word: 0.6, pair: 0.4, genericMessage: 0.2 };
/** A line's weight halves at this distance from the cause, and a frame's at this depth. */
const HALVING_DISTANCE = 4;
const HALVING_DEPTH = 1;
const DEEPEST_FRAME = 6;

/** What tools print around any failure. */
const BOILERPLATE = anyPattern(
  /PLEASE (?:submit a bug|ATTACH)|^Stack dump|^(?:Command Output|Exit Code|Script|Input file|Check file)\b/,
  /^ninja: build stopped|^\d+ (?:errors?|warnings?)\b|^compilation terminated|^-dump-input=/,
  /command failed (?:with exit|due to signal)|ld returned \d+ exit|^SUMMARY: \w+Sanitizer|^(?:READ|WRITE) of size|^0x\w+ is located|allocated by thread|^freed by thread|^Shadow byte|^(?:=>)?0x\w+:(?:[ [\]]+\w\w){8}|command had no output/,
  /^# (?:\.-+command|RUN: at line \d+$)|note: (?:scanning from here|possible intended match)/,
  /^(?:Testing Time|Total Discovered|Failed Tests|Passed|Failed|Skipped|Unsupported|Expectedly Failed) *[:(]/,
  /^(?:clang version|Target:|Thread model:|InstalledDir:|-- Testing: )|'Function Pass Manager'/,
  /^(?:Error: )?Process completed with exit code|command timed out|^Traceback \(most recent/,
);
const STOCK_PHRASE =
  /expected string not found in input|Expected equality of these values|Program arguments|executed command|RUN: at line|Running pass|on (?:function|module)\b/g;
const COMPILER_FLAG = /(?<!\S)[-/](?:[DILWfgmOo]|isystem|std|M[DTF])\S*/g;
/** Where an assertion names its function, with types that are no part of the fault. */
const SIGNATURE = /\([^()]*\)(?: const)?(?: \[.*\])?(?=: Assertion )/;
const PLACEHOLDER = /\b(?:ADDR|HASH|HOST|TIME|TMP|DURATION)\b/g;
const TOKEN = /[\p{L}_~?][\p{L}\p{N}_@]*(?:[.+-]+[\p{L}\p{N}_]+)*/gu;
const FILE_NAME = /\.[a-z][a-z\d]{0,4}$/;
const OBJECT_SUFFIX = /(?<=\.\w+)\.(?:o|tmp|d)$/;
const CODE_LIKE = /[_.+\d-]|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u;
const STOP_WORDS = new Set(
  `a an and are as at be been by for from has have in is it of on or that the this to was were with
  error errors fatal fail failed failure note warning assertion test tests file line function
  const void int bool char unsigned long auto static virtual class struct std anonymous`.split(
    /\s+/,
  ),
);

const FRAME_ADDRESS = /0x[\da-f]{3,}([\da-f]{3})\b/i;
const RUNTIME_FRAME =
  /\blib(?:c|pthread|system_\w+|\w+san)\.|\/(?:sysdeps|nptl|stdlib|assert|signal|csu|libsanitizer)\/|\b(?:abort|raise|_+restore_rt|_sigtramp)\b/;
/** A signal handler and the C library take up at most this many frames at the top of a stack. */
const HANDLER_DEPTH = 10;

/** The terms that say most about a failure, weightiest first. `passage` is the log around it. */
export function termsOf(failure: Failure, passage = failure.context): NumberedTerm[] {
  const lines = passage.split("\n");
  const tests = failure.tests.filter((test) => !isShard(test)).slice(0, MOST_TESTS);
  const weight = hasGenericMessage(failure) || isBugClass(failure) ? WEIGHTS.genericMessage : 1;
  const found = [
    ...termsOfLines([{ text: failure.cause ? failure.message : "", weight }]),
    ...termsOfLines(weighLines(lines, failure, weight)),
    ...tests.flatMap((test) =>
      termsOfLines([{ text: splitTestName(test).path, weight: WEIGHTS.test }]),
    ),
    ...termsOfLines([{ text: failure.command ?? "", weight: WEIGHTS.command }]),
    ...termsOfFrames(callers({ ...failure, frames: framesOf(failure, lines) })),
    ...termsOfAddresses(lines),
  ];
  const best = new Map<string, NumberedTerm>();
  for (const { type, text, weight } of found.sort((a, b) => b.weight - a.weight)) {
    const key = text.toLowerCase();
    if (best.size === MOST_TERMS || best.has(key)) continue;
    best.set(key, { type, text, weight, id: Number.parseInt(hash("sha1", key).slice(0, 12), 16) });
  }
  return [...best.values()];
}

/** The nearer to the cause, the more a line weighs. Frames are weighed apart, by their depth. */
function weighLines(lines: string[], { cause }: Failure, causeWeight: number): Weighed[] {
  const openings = cause?.text.split("\n").map((text) => text.slice(0, LONGEST_NAME)) ?? [];
  const isCause = (text: string) => openings.some((opening) => opening && text.startsWith(opening));
  const prose = lines.filter((text) => isCause(text) || !BOILERPLATE.test(text.trim()));
  const at = prose.findIndex(isCause);
  const distanceOf = (index: number) => (at < 0 ? HALVING_DISTANCE / 2 : Math.abs(index - at));
  return prose.map((text, index) => ({
    text: isFrame(text) || BOILERPLATE.test(text.trim()) ? "" : text,
    weight: isCause(text) ? causeWeight : HALVING_DISTANCE / (HALVING_DISTANCE + distanceOf(index)),
  }));
}

/** Words pair up across lines, as mail and issues wrap them anywhere. */
function termsOfLines(lines: Weighed[]): Term[] {
  const terms: Term[] = [];
  let previous: string | undefined;
  for (const { text, weight } of lines) {
    for (const token of tokensByLine.memo(text)) {
      const byLength = weight * Math.min(HEAVIEST_NAME, token.length / TYPICAL_NAME);
      if (CODE_LIKE.test(token)) terms.push({ type: "name", text: token, weight: byLength });
      else if (token.length >= LONG_WORD)
        terms.push({ type: "words", text: token, weight: byLength * WEIGHTS.word });
      if (previous !== undefined)
        terms.push({ type: "words", text: `${previous} ${token}`, weight: weight * WEIGHTS.pair });
      previous = token;
    }
  }
  return terms;
}

/** A failure's lines are read when it is indexed, and again for each look-up. */
const tokensByLine = new LRUCache<string, string[]>({ max: 500, memoMethod: tokensOf });

function tokensOf(line: string): string[] {
  if (line === "") return [];
  const plain = line.replace(COMPILER_FLAG, "").replace(STOCK_PHRASE, "").replace(SIGNATURE, "");
  return (denoise(plain).replace(PLACEHOLDER, " ").match(TOKEN) ?? [])
    .flatMap((token) => demangledName(token)?.split("::") ?? token.replace(OBJECT_SUFFIX, ""))
    .flatMap((token) => (FILE_NAME.test(token) ? token : token.split(".")))
    .filter((token) => token.length > 1 && token.length <= LONGEST_NAME && /\D/.test(token))
    .filter((token) => !STOP_WORDS.has(token.toLowerCase()));
}

/** A quoted stack may lack the line by which a parser knows that it is one. */
function framesOf({ frames }: Failure, lines: string[]): Frame[] {
  const start = lines.findIndex(isFrame);
  return frames.length > 0 || start < 0
    ? frames
    : readFrames(Log.of(lines.join("\n")), start).frames;
}

function termsOfFrames(frames: Frame[]): Term[] {
  return frames.slice(0, DEEPEST_FRAME).flatMap((frame, depth) => {
    const file = frame.file?.split(/[/\\]/).at(-1) ?? "";
    return termsOfLines([{ text: `${frame.function} ${file}`, weight: weighDepth(depth) }]);
  });
}

/**
 * A program is loaded at a page boundary, so the last three digits of a frame's address are the same
 * in every run of one binary. They join a stack without symbols to the same stack with them.
 */
function termsOfAddresses(lines: string[]): Term[] {
  const start = lines.findIndex(isFrame);
  const end = lines.findIndex((text, index) => index > start && !isFrame(text));
  const stack = start < 0 ? [] : lines.slice(start, end < 0 ? undefined : end);
  const isOwn = (text: string) => !RUNTIME_FRAME.test(text);
  // The C library also starts the program, with one frame below it.
  const lastOfHandler = stack
    .slice(0, HANDLER_DEPTH)
    .findLastIndex((text, index) => !isOwn(text) && stack.slice(index).filter(isOwn).length > 1);
  const offsets = stack
    .slice(lastOfHandler + 1)
    .filter(isOwn)
    .flatMap((text) => FRAME_ADDRESS.exec(text)?.[1] ?? [])
    .slice(0, DEEPEST_FRAME);
  // Each term holds the frames above it too, as all stacks of one program end alike.
  return offsets.slice(1).map((_, depth) => ({
    type: "addresses",
    text: `@${offsets.slice(0, depth + 2).join(" ")}`,
    weight: depth < 2 ? HEAVIEST_NAME : weighDepth(depth),
  }));
}

function weighDepth(depth: number): number {
  return HALVING_DEPTH / (HALVING_DEPTH + depth);
}
