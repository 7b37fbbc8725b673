const ERROR_LIKE = /error|fail|fatal|exception|assert|abort|panic/i;

export function firstErrorLine(lines: readonly string[]): number {
  return lines.findIndex((line) => ERROR_LIKE.test(line));
}

export function lastErrorLine(lines: readonly string[]): number {
  return lines.findLastIndex((line) => ERROR_LIKE.test(line));
}
