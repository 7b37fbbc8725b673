import { maskSecrets } from "../mask-secrets.js";
import { clip } from "../text/clip.js";

// Also the marks that reorder text on screen, and halves of characters that a cut left.
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cs}\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

/** Log text as it may be stored and shown: masked, printable and bounded. */
export function safeText(text: string, length: number): string {
  return clip(maskSecrets(text.replace(INVISIBLE, "")), length).replace(INVISIBLE, "");
}
