/** One expression that matches what any of these does, so that long ones can be written in parts. */
export function anyPattern(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** The same, where each alternative is given a name. */
export function anyOf(patterns: Record<string, RegExp>, flags = ""): RegExp {
  const sources = Object.values(patterns).map((pattern) => pattern.source);
  return new RegExp(sources.join("|"), flags);
}

/** What the alternative that matched has captured. */
export function firstGroup(match: RegExpExecArray | null): string | undefined {
  return match?.slice(1).find(Boolean);
}
