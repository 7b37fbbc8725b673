/** One expression from several, so that each alternative can have its own line and name. */
export function anyOf(patterns: Record<string, RegExp>, flags = ""): RegExp {
  const sources = Object.values(patterns).map((pattern) => pattern.source);
  return new RegExp(sources.join("|"), flags);
}
