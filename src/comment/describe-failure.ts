import { basename } from "node:path/posix";
import type { Failure, Location } from "../log/failure.js";
import type { ReportFacts } from "../verdict/scene.js";
import { code, concat, link, md, own, type Phrase } from "./markdown.js";
import type { Entry } from "./triage.js";
import { capitalised, counted, listed, testName } from "./words.js";

const PATH = /(?<![^\s'"(])(?:[A-Za-z]:)?[^\s:'"(),]+/g;

/** What happened, as a clause: "`llc` crashed". */
export function whatHappened({ kind, tool, tests, location, workerFault }: Failure): Phrase {
  const subject = tests.length > 1 ? counted(tests.length, "test") : md`a test`;
  switch (kind) {
    case "crash":
      return md`${tool ? code(tool) : tests.length > 0 ? subject : md`a program`} crashed`;
    case "sanitizer":
      return md`a sanitizer reported an error`;
    case "timeout":
      return md`${tests.length > 0 ? subject : md`a step`} timed out`;
    case "test-mismatch":
      return md`${subject} failed`;
    case "compile-error":
      return location
        ? md`${code(basename(location.file))} does not compile`
        : md`compiling failed`;
    case "link-error":
      return md`linking failed`;
    case "runtime-error":
      return md`${tool ? code(tool) : md`a program`} reported an error`;
    case "unexpected-pass":
      return md`${subject} passed unexpectedly`;
    case "configure-error":
      return md`the build's set-up failed`;
    case "infrastructure":
      return workerFault ? md`the worker failed` : md`the build's environment failed`;
    case "unknown":
      return md`${tests.length > 0 ? subject : md`the build`} failed`;
  }
}

/** "In pass `X`, test `y.ll`, on builder." Empty when the log says none of it. */
export function whereItHappened({ failure: { pass, tests, targets }, reports }: Entry): Phrase {
  const plural = (items: string[]) => own(items.length > 1 ? "s" : "");
  const subject =
    tests.length > 0
      ? md`test${plural(tests)} ${listed(tests.slice(0, 500).map(testName))}`
      : md`target${plural(targets)} ${listed(
          targets.map((target) => code(basename(target))),
          2,
        )}`;
  const inside = [
    ...(pass ? [md`pass ${code(pass)}`] : []),
    ...(tests.length + targets.length > 0 ? [subject] : []),
  ];
  const parts = [
    ...inside.map((part, index) => (index === 0 ? md`in ${part}` : part)),
    ...sources(reports),
  ];
  if (parts.length === 0) return [];
  return capitalised(md`${concat(parts, ", ")}.`);
}

/** A cause holds three lines, and a link often misses more symbols than that. */
export function otherSymbols({ kind, symbols, cause }: Failure): Phrase {
  const others = symbols.filter((symbol) => !cause?.text.includes(symbol));
  if (kind !== "link-error" || symbols.length < 2 || others.length === 0) return [];
  return md`The same goes for ${listed(others.map(code))}.`;
}

/** A worker's directories would push the message out of sight. */
export function withShortPath(text: string, location: Location | null): string {
  if (!location?.file.includes("/")) return text;
  const shorten = (path: string) =>
    path.replaceAll("\\", "/").endsWith(`/${location.file}`) ? location.file : path;
  return text.replace(PATH, shorten);
}

export function logUrlOf({ logUrl, header, url }: ReportFacts): string | null {
  return logUrl ?? header?.url ?? url;
}

/** The builders that showed it, each linked to its log. */
export function sources(reports: ReportFacts[]): Phrase[] {
  const builders = new Map(
    reports.flatMap((report) => {
      const builder = report.header?.builder;
      return builder ? [[builder, link(code(builder), logUrlOf(report))] as const] : [];
    }),
  );
  const [first] = reports;
  const isPasted = reports.every(({ source }) => source === "person");
  const origin = link(
    own(isPasted ? "a log posted here" : "this log"),
    first ? logUrlOf(first) : null,
  );
  return [
    ...(builders.size > 0 ? [md`on ${listed([...builders.values()], 10)}`] : []),
    ...((isPasted || builders.size === 0) && first?.url ? [md`from ${origin}`] : []),
  ];
}
