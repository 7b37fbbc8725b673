const GAP = " … ";
const SPLIT_WORD_AT_END = /[^\s]{1,200}$/;
const SPLIT_WORD_AT_START = /^[^\s]{1,200}/;

/**
 * Drops the middle, as a long line has its location first and its message last. Words at the cut
 * go too: half a token would no longer be recognised as a secret.
 */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor((length - GAP.length) / 2);
  const margin = Math.min(200, Math.floor(half / 2));
  const headEnd = text.slice(half - margin, half).replace(SPLIT_WORD_AT_END, "");
  const tailStart = text.slice(-half, margin - half).replace(SPLIT_WORD_AT_START, "");
  const head = text.slice(0, half - margin) + headEnd;
  return head.trimEnd() + GAP + (tailStart + text.slice(margin - half)).trimStart();
}
