import type { SignatureMatch } from "../signatures/match-signature.js";
import { code, concat, link, md, prose, type Phrase } from "./markdown.js";
import { listed, sentences } from "./words.js";

const CODE_SPAN = /(`[^`]+`)/;
const PLACEHOLDER = /\{([A-Za-z_]\w*)\}/;

export function describeSignature({ signature, captures }: SignatureMatch): Phrase {
  const links = signature.references.map(({ url, note }) => link(prose(note), url));
  const references = links.length > 0 ? md`See ${listed(links.slice(0, 3))}.` : [];
  return sentences([fillIn(signature.explanation, captures), references]);
}

export function describeAdvice({ signature, captures }: SignatureMatch): Phrase {
  return fillIn(signature.advice ?? "", captures);
}

/** A capture is log text, so it always lands in a code span. */
function fillIn(template: string, captures: Record<string, string>): Phrase {
  const valueOf = (name: string) =>
    (Object.hasOwn(captures, name) ? captures[name] : null) ?? `{${name}}`;
  const pieces = template.split(CODE_SPAN).map((piece, index) => {
    const parts = piece.split(PLACEHOLDER);
    if (index % 2 === 0)
      return concat(parts.map((part, at) => (at % 2 ? code(valueOf(part)) : prose(part))));
    return code(
      parts
        .map((part, at) => (at % 2 ? valueOf(part) : part))
        .join("")
        .slice(1, -1),
    );
  });
  return concat(pieces);
}
