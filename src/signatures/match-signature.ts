import type { Failure } from "../log/failure.js";
import { compilePattern } from "./compile-pattern.js";
import { MAX_CAPTURE_LENGTH, MAX_TEXT_LENGTH } from "./limits.js";
import { PATTERN_FIELDS, type PatternField, type Signature } from "./signature.js";

export interface SignatureMatch {
  signature: Signature;
  captures: Record<string, string>;
}

type Texts = Record<PatternField, string>;

/** The most specific signature that matches; of equals, the earliest. */
export function matchSignature(
  failure: Failure,
  signatures: readonly Signature[],
  where: { builder: string | null; isLlvm: boolean },
): SignatureMatch | null {
  const texts = textsOf(failure, where.builder);
  let best: (SignatureMatch & { specificity: number }) | null = null;
  for (const signature of signatures) {
    const { kind } = signature.match;
    if (signature.scope === "llvm" && !where.isLlvm) continue;
    if (kind && !(Array.isArray(kind) ? kind : [kind]).includes(failure.kind)) continue;
    const found = tryPatterns(signature.match, texts);
    if (found && found.specificity > (best?.specificity ?? 0)) best = { signature, ...found };
  }
  return best && { signature: best.signature, captures: best.captures };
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

/** Specificity counts the conditions, and the letters of the failure that they spell out. */
function tryPatterns(conditions: Signature["match"], texts: Texts) {
  const captures: Record<string, string> = {};
  let specificity = conditions.kind ? 1 : 0;
  for (const field of PATTERN_FIELDS) {
    const source = conditions[field];
    if (source === undefined) continue;
    if (texts[field] === "") return null;

    const { regex, words } = compilePattern(source);
    // Unlike test(), find() builds no DFA, which may keep megabytes for each cached pattern.
    const matcher = regex.matcher(texts[field]);
    if (!matcher.find()) return null;

    const matched = matcher.group()?.toLowerCase() ?? "";
    specificity += 1 + words.filter((word) => matched.includes(word)).join("").length;
    for (const [name, value] of Object.entries(matcher.getNamedGroups())) {
      captures[name] = value?.slice(0, MAX_CAPTURE_LENGTH) ?? captures[name] ?? "…";
    }
  }
  return { captures, specificity };
}
