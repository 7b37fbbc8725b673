import type { Failure, Kind } from "../log/failure.js";
import { compilePattern, hasLiterals, type Pattern } from "./compile-pattern.js";
import { MAX_CAPTURE_LENGTH, MAX_STEPS, MAX_TEXT_LENGTH } from "./limits.js";
import { PATTERN_FIELDS, type PatternField, type Signature } from "./signature.js";

export interface SignatureMatch {
  signature: Signature;
  captures: Record<string, string>;
}

interface Condition {
  pattern: Pattern;
  text: string;
}

/** A signature, with the literals without which each of its patterns cannot match. */
interface Screened {
  signature: Signature;
  needs: { field: PatternField; source: string; literals: Pattern["literals"] }[];
}

type Texts = Record<PatternField, string>;

/** The most specific signature that matches; of equals, the earliest. */
export function matchSignature(
  failure: Failure,
  signatures: readonly Signature[],
  where: { builder: string | null; isLlvm: boolean },
): SignatureMatch | null {
  const texts = textsOf(failure, where.builder);
  const candidates: { signature: Signature; conditions: Condition[] }[] = [];
  for (const { signature, needs } of signaturesFor(failure.kind, signatures)) {
    if (needs.some(({ field, literals }) => !texts[field] || !hasLiterals(texts[field], literals)))
      continue;
    if (signature.scope === "llvm" && !where.isLlvm) continue;
    const conditions = needs.map(({ field, source }) => ({
      pattern: compilePattern(source),
      text: texts[field],
    }));
    candidates.push({ signature, conditions });
  }

  // Where many costly patterns are left, each sees less of its text, which starts with the cause.
  const size = candidates
    .flatMap(({ conditions }) => conditions)
    .reduce((sum, { pattern }) => sum + pattern.regex.programSize(), 0);
  const reach = Math.floor(MAX_STEPS / size);

  let best: SignatureMatch | null = null;
  let bestSpecificity = 0;
  for (const { signature, conditions } of candidates) {
    const found = tryConditions(conditions, reach);
    if (!found) continue;
    const specificity = found.specificity + (signature.match.kind ? 1 : 0);
    if (specificity <= bestSpecificity) continue;
    best = { signature, captures: found.captures };
    bestSpecificity = specificity;
  }
  return best;
}

function textsOf(failure: Failure, builder: string | null): Texts {
  const cause = failure.cause?.text ?? "";
  return {
    builder: oneALine([builder]),
    file: oneALine([failure.location?.file]),
    test: oneALine(failure.tests),
    frame: oneALine([failure.pass, failure.function, ...failure.frames.map((at) => at.function)]),
    message: oneALine([
      failure.message,
      failure.context.startsWith(cause) ? null : cause,
      failure.context,
    ]),
  };
}

function oneALine(parts: readonly (string | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n").slice(0, MAX_TEXT_LENGTH);
}

// Each failure is tried against the same lists.
const byList = new WeakMap<readonly Signature[], Partial<Record<Kind, Screened[]>>>();

function signaturesFor(kind: Kind, signatures: readonly Signature[]): Screened[] {
  const byKind = byList.get(signatures) ?? {};
  byList.set(signatures, byKind);
  return (byKind[kind] ??= signatures
    .filter(({ match }) => [match.kind ?? kind].flat().includes(kind))
    .map(screen));
}

function screen(signature: Signature): Screened {
  const needs = PATTERN_FIELDS.flatMap((field) => {
    const source = signature.match[field];
    return source === undefined ? [] : { field, source, literals: compilePattern(source).literals };
  });
  return { signature, needs };
}

/** Specificity counts the conditions, and the letters of the failure that they spell out. */
function tryConditions(conditions: Condition[], reach: number) {
  const captures: Record<string, string> = {};
  let specificity = conditions.length;
  for (const { pattern, text } of conditions) {
    // Unlike test(), find() builds no DFA, which may keep megabytes for each cached pattern.
    const matcher = pattern.regex.matcher(text.slice(0, reach));
    if (!matcher.find()) return null;

    const matched = matcher.group()?.toLowerCase() ?? "";
    specificity += pattern.words.filter((word) => matched.includes(word)).join("").length;
    for (const [name, value] of Object.entries(matcher.getNamedGroups())) {
      captures[name] = value?.slice(0, MAX_CAPTURE_LENGTH) ?? captures[name] ?? "…";
    }
  }
  return { captures, specificity };
}
