// A prototype often spans several lines, and a patch may edit one that does not hold the name.
import type { EditedLine } from "../change.js";
import type { EditedFile, Edits } from "./read-edits.js";
import { declares, shapeOf } from "./syntax.js";

const MOST_USES = 200;
/** Of one prototype, with its removed and its added lines. */
const MOST_LINES = 24;
/** These end as a type does, and yet a call follows. */
const BEFORE_CALL = /=|\b(?:if|while|for)\b|<<|\s>\s/;
/** `int (*read)(…)` declares `read` as `int read(…)` does. */
const POINTER = /\(\s*\*\s*(\w+)\s*\)\s*(?=\()/;

type Line = EditedLine | (EditedFile["context"][number] & { type?: undefined });

interface Prototype {
  shape: string;
  /** The first of its lines that the patch edits, on either side. */
  edit: EditedLine;
}

/** The edits to those prototypes of a function that a use may have fitted, and that are gone. */
export function findLostPrototypes(name: string, { files }: Edits): EditedLine[] {
  // Had the called function gone altogether, the error would say that it is missing.
  const remains = ({ type, text }: Line) => type !== "del" && text.includes(name);
  const patches = files
    .filter((file) => !file.isDocumentation)
    .filter(({ edits, context }) => edits.some(remains) || context.some(remains))
    .map(inPatchOrder);
  const [before = [], after = []] = (["del", "add"] as const).map((side) =>
    patches.flatMap((lines) => readPrototypes(name, lines, side)),
  );
  const kept = new Set(after.map(({ shape }) => shape));
  return before.filter(({ shape }) => !kept.has(shape)).map(({ edit }) => edit);
}

function inPatchOrder({ edits, cosmeticEdits, context }: EditedFile): Line[] {
  const oldLineOf = (line: Line) => (line.type === "del" ? line.line : Number.MAX_SAFE_INTEGER);
  const lines: Line[] = [...edits, ...cosmeticEdits, ...context];
  return lines.sort((a, b) => a.newLine - b.newLine || oldLineOf(a) - oldLineOf(b));
}

/** The edited prototypes, as they read with the removed lines or with the added ones. */
function readPrototypes(name: string, lines: Line[], side: EditedLine["type"]): Prototype[] {
  const isOnSide = ({ type = side }: Line) => type === side;
  const textOf = ({ text }: Line) => text.replace(POINTER, " $1");
  const naming = [...lines.entries()].filter(
    ([, line]) => isOnSide(line) && line.text.includes(name),
  );
  return naming.slice(0, MOST_USES).flatMap(([at, line]) => {
    const text = textOf(line);
    const before = text.slice(0, text.indexOf(`${name}(`));
    if (!text.includes(`${name}(`) || !declares(text, name) || BEFORE_CALL.test(before)) return [];
    // Some styles put the return type on a line of its own.
    const above = before === "" ? lines.slice(0, at).findLastIndex(isOnSide) : -1;
    const start = /[\w*&>]$/.test(lines[above]?.text.trimEnd() ?? "") ? above : at;
    const span = lines.slice(start, endOfParameters(lines, at, isOnSide));
    const edit = span.find((each): each is EditedLine => each.type !== undefined);
    const whole = span.filter(isOnSide).map(textOf).join(" ").replace(/\s+/g, " ");
    return edit ? { shape: shapeOf(whole, name), edit } : [];
  });
}

/** The index after the line that closes the parameters, or else after the hunk. */
function endOfParameters(lines: Line[], start: number, isOnSide: (line: Line) => boolean): number {
  let [depth, last] = [0, lines[start]?.newLine ?? 0];
  for (const [offset, line] of lines.slice(start, start + MOST_LINES).entries()) {
    if (line.newLine > last + 1) return start + offset;
    last = line.newLine;
    if (!isOnSide(line)) continue;
    depth += line.text.split("(").length - line.text.split(")").length;
    if (depth <= 0) return start + offset + 1;
  }
  return start + MOST_LINES;
}
