const ERROR_LINE = /\berror\b[:\]]|\bfail\b|\bfatal:|\bassertion\b/i;
const ERROR_WORD = /error|fail|fatal|exception|assert|abort|panic/i;

/** What a person would grep for: a line that reads as an error, or else any with such a word. */
function patternFor(lines: readonly string[]): RegExp {
  return lines.some((line) => ERROR_LINE.test(line)) ? ERROR_LINE : ERROR_WORD;
}

export function firstErrorLine(lines: readonly string[]): number {
  const pattern = patternFor(lines);
  return lines.findIndex((line) => pattern.test(line));
}

export function lastErrorLine(lines: readonly string[]): number {
  const pattern = patternFor(lines);
  return lines.findLastIndex((line) => pattern.test(line));
}
