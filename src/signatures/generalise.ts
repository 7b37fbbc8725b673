import { RE2JS } from "re2js";

/** Well inside the limits on a pattern's length and program size. */
const MAX_LENGTH = 400;
const MAX_TOKEN_LENGTH = 100;

const TOKEN = /\s+|[^\s'"`‘’()[\]<>,;=]+|./gsu;
const QUOTE = /^['"`‘’]$/;
const DIRECTORY = /^(?:[A-Za-z]:|~|\.{1,2})?[\\/].*[\\/]|^.*[\\/](?=.*\.\w)/;
const NUMBER = /(\b0x[\da-fA-F]+\b|\b(?=[a-f]*\d)[\da-f]{6,}\b|(?<=\b|_|\bt)\d+(?:\.\d+)*)/;
const DECIMAL = /^\d{1,5}$/;

/** A pattern for a message, and for the same with other directories, numbers and quotes. */
export function generalise(message: string): string {
  let pattern = "";
  for (const [token] of message.matchAll(TOKEN)) {
    const longer = pattern + patternOf(token);
    if (longer.length > MAX_LENGTH) break;
    pattern = longer;
  }
  return pattern;
}

function patternOf(token: string): string {
  if (token.trim() === "") return token === " " ? " " : "\\s+";
  if (QUOTE.test(token)) return ".";
  const name = token.replace(DIRECTORY, "");
  if (name.length > MAX_TOKEN_LENGTH) return "\\S+";
  const pieces = name.split(NUMBER).map((piece, index) => {
    if (index % 2 === 0) return RE2JS.quote(piece);
    return DECIMAL.test(piece) ? "\\d+" : "[\\w.]+";
  });
  return (name === token ? "" : "\\S*") + pieces.join("");
}
