import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from "yaml";
import type { z } from "zod";
import { checkExamples } from "../signatures/check-examples.js";
import { configSchema, type Config } from "./config.js";

const LARGEST_CONFIG = 256 * 1024;

export interface ConfigProblem {
  line: number;
  /** Such as `signatures[0].match.message`. Null when the text is not even YAML. */
  key: string | null;
  message: string;
}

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

/** A config of just the mode that a broken one asks for, so that a typo cannot end a dry run. */
export function salvageMode(text: string): string | null {
  const line = /^mode:.*/m.exec(text)?.[0];
  return line !== undefined && parseConfig(line).config ? line : null;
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
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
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
