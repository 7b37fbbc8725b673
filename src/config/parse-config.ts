import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from "yaml";
import { z } from "zod";
import { checkExamples } from "../signatures/check-examples.js";
import { configSchema, modeNamed, MODES, type Config, type Mode } from "./config.js";

const LARGEST_CONFIG = 256 * 1024;

export const configProblemSchema = z.object({
  line: z.number(),
  /** Such as `signatures[0].match.message`. Null when the text is not even YAML. */
  key: z.string().nullable(),
  message: z.string(),
});
export type ConfigProblem = z.output<typeof configProblemSchema>;

export type ParsedConfig =
  { config: Config; problems: [] } | { config: null; problems: ConfigProblem[] };

type Path = readonly PropertyKey[];

export function parseConfig(text: string): ParsedConfig {
  const tooLarge = sizeProblem(text.length);
  if (tooLarge) return { config: null, problems: tooLarge };
  const { value, problemAt, syntaxProblems } = readYaml(text);
  if (syntaxProblems.length > 0) return { config: null, problems: syntaxProblems };

  const parsed = configSchema.safeParse(value ?? {});
  if (parsed.success) return { config: parsed.data, problems: [] };
  const problems = parsed.error.issues.flatMap(explainIssue).map(problemAt);
  return { config: null, problems: problems.sort((a, b) => a.line - b.line) };
}

/**
 * The text of the config that stands in for a broken one: the last good config, in the quieter of
 * the two modes. So a mistake can start a dry run, but never end one.
 */
export function fallbackFor(broken: string, lastGood: string | null): string | null {
  const current = parseConfig(lastGood ?? "").config?.mode;
  const asked = modeAskedFor(broken);
  if (current && MODES.indexOf(asked) <= MODES.indexOf(current)) return lastGood;
  const document = parseDocument(current ? tidy(lastGood ?? "") : "");
  if (!isMap(document.contents)) return `mode: ${current ? asked : "dry-run"}\n`;
  document.set("mode", asked);
  return document.toString();
}

/** It reads line by line, as the text may not be YAML. A mode that cannot be read is a dry run. */
function modeAskedFor(broken: string): Mode {
  // A file saved as UTF-16 arrives with a replacement character between its letters.
  const text = broken.replaceAll("\uFFFD", "").replace(/(?:^|\s)#.*/g, "");
  // GitHub gives no text for a file that is far too large.
  if (text.trim() === "" || /dry.?run/i.test(text)) return "dry-run";
  const values = text.matchAll(/(?:^|[{,])[ \t"'-]*modes?\b[ \t"':=]*([^,}"'\r\n]*)/gim);
  const modes = [...values].map(([, value = ""]) => modeNamed(value) ?? "dry-run");
  if (/on.?demand/i.test(text)) modes.push("on-demand");
  return MODES.findLast((mode) => modes.includes(mode)) ?? "comment";
}

/** Mends `Mode: x` and `mode:x`, which YAML takes for another key and for no key. Lines stay put. */
function tidy(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^mode[ \t]*:[ \t]*/gim, "mode: ");
}

export function sizeProblem(size: number): ConfigProblem[] | null {
  const message = `The file is over the limit of ${LARGEST_CONFIG / 1024} KB`;
  return size > LARGEST_CONFIG ? [{ line: 1, key: null, message }] : null;
}

/** What only a full check looks at: the signatures' examples, and the ids that are switched off. */
export function checkConfig(text: string, config: Config, builtInIds: string[]): ConfigProblem[] {
  const failedExamples = config.signatures.flatMap((signature, index) =>
    checkExamples(signature).map(({ path, message }) => ({
      path: ["signatures", index, ...path],
      message,
    })),
  );
  const unknownIds = config.disabledSignatures.flatMap((id, index) =>
    builtInIds.includes(id)
      ? []
      : { path: ["disabledSignatures", index], message: `No built-in signature is named ${id}` },
  );
  return [...failedExamples, ...unknownIds].map(readYaml(text).problemAt);
}

export function describeProblem({ line, key, message }: ConfigProblem): string {
  return `line ${line}${key === null ? "" : `, ${key}`}: ${message}`;
}

function readYaml(text: string) {
  const lineCounter = new LineCounter();
  const document = parseDocument(tidy(text), {
    lineCounter,
    prettyErrors: false,
  });
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const problemAt = ({ path, message }: { path: Path; message: string }): ConfigProblem => ({
    line: lineAt(offsetOf(document, path)),
    key: path.length > 0 ? keyOf(path) : null,
    message,
  });
  const syntaxProblems = document.errors
    .slice(0, 1)
    .map(({ pos, message }): ConfigProblem => ({ line: lineAt(pos[0]), key: null, message }));
  try {
    return { value: document.toJS() as unknown, problemAt, syntaxProblems };
  } catch (error) {
    // Aliases are resolved only now, and one may be unknown or expand without end.
    const problem = problemAt({ path: [], message: (error as Error).message });
    return { value: null, problemAt, syntaxProblems: [...syntaxProblems, problem] };
  }
}

function explainIssue(issue: z.core.$ZodIssue): { path: Path; message: string }[] {
  if (issue.code !== "unrecognized_keys") return [issue];
  return issue.keys.map((key) => ({ path: [...issue.path, key], message: "There is no such key" }));
}

/** Where the path's last key stands, or the nearest one above it that is there. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const [parentPath, last] = [path.slice(0, -1), path.at(-1)];
  const parent = document.getIn(parentPath, true);
  const node: unknown = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === last)?.key
    : isSeq(parent) && parent.items[Number(last)];
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, parentPath);
}

function keyOf(path: Path): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return steps.join("").slice(1);
}
