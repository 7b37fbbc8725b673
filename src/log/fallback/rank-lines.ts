const ERROR_LINE = /\b(?:error|fatal|exception)\b[:!]/i;

export function likeliestCause(lines: readonly string[]): { index: number; score: number } | null {
  const index = lines.findLastIndex((line) => ERROR_LINE.test(line));
  return index < 0 ? null : { index, score: 1 };
}
