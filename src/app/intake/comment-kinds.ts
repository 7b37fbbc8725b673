import { mayHoldCommand } from "../../commands/parse-commands.js";
import { markerOf } from "../../comment/markers.js";
import type { Comment } from "../../github/schemas.js";

// Quick looks, which call nobody.

export function looksLikeOurs({ isBot, body }: Comment): boolean {
  return isBot && markerOf(body) !== null;
}

export function looksLikeCommand({ isBot, body }: Comment): boolean {
  return !isBot && mayHoldCommand(body);
}
