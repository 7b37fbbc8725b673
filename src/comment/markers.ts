import { BLAMES, type Blame } from "../verdict/evidence.js";
import { render, type Block } from "./markdown.js";

/** Which of the App's comments this is: the triage, its one alert, or the reply to a command. */
export type Marker = `verdict ${Blame}` | "alert" | "workers" | `reply ${number}`;

/** Only the last line counts, which no quoted log can be. */
const MARKER = /<!-- buildbot-triage: ([\w -]{1,40}) -->\s*$/;

export function renderMarked(blocks: Block[], marker: Marker): string {
  return render([...blocks, { type: "html", value: `<!-- buildbot-triage: ${marker} -->` }]).trim();
}

export function markerOf(body: string): string | null {
  return MARKER.exec(body.slice(-200))?.[1] ?? null;
}

/** The verdict that a triage comment states. Null for any other comment. */
export function statedBlame(body: string): Blame | null {
  return BLAMES.find((blame) => markerOf(body) === `verdict ${blame}`) ?? null;
}
