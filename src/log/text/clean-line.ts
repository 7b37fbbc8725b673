import { clip } from "./clip.js";

export interface Line {
  /** Without prefixes and gutters. */
  text: string;
  /** `output` stood behind lit's `# |` gutter; `quoted` is input that FileCheck dumped. */
  origin: "log" | "output" | "quoted";
}

const MAX_LINE_LENGTH = 4000;

const PREFIXES = {
  byteOrderMark: /\uFEFF/,
  mailQuote: />{1,2}(?: |$)/,
  timestamp: /\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/,
  syslogTime: /[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?: |$)/,
  actionsAnnotation: /##\[error\]/,
  nixPackage: /[a-z][\w.+-]{1,60}>(?: |$)/,
  editorTask: /\[(?:build|cmake|ctest)\](?: |$)/,
  msbuildNode: / {0,5}\d{1,3}>(?!>)/,
  dockerStep: /#\d+ \d+\.\d+ /,
  rpmBuild: /DEBUG(?: util\.py:\d+)?: {1,2}/,
};
const PREFIX = new RegExp(
  `^(?:${Object.values(PREFIXES)
    .map((prefix) => prefix.source)
    .join("|")})+`,
);
const LIT_GUTTER = /^ {0,8}# \|(?: |$)/;
const FILECHECK_GUTTER = /^ {3,}\d+:(?: |$)/;

export function cleanLine(raw: string): Line {
  const trimmed = raw.trimEnd();
  // A terminal shows only what follows the last carriage return.
  const shown = trimmed.includes("\r") ? trimmed.slice(trimmed.lastIndexOf("\r") + 1) : trimmed;
  const text = clip(shown, MAX_LINE_LENGTH).replace(PREFIX, "");
  const output = text.replace(LIT_GUTTER, "");
  const quoted = output.replace(FILECHECK_GUTTER, "");
  if (quoted.length < output.length) return { text: quoted, origin: "quoted" };
  return { text: output, origin: output.length < text.length ? "output" : "log" };
}
