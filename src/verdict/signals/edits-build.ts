// A build says that a package, a target or a module is missing. Such names are often plain words,
// so they count only in the files that list or define them.
import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import { isBuildFile } from "../match-path.js";
import type { Edits } from "./read-edits.js";
import type { Link } from "./signal.js";

const MANIFEST =
  /(?:requirements|constraints)[^/]*\.(?:txt|in)$|(?:Docker|Container|Gem|Pip)file[^/]*$|\.(?:toml|cfg|ya?ml|sh|kts)$/;
const MISSING_TARGET =
  /(?:links to(?::| target)|dependency target|unknown target|No rule to make target) ["'`]?([\w:.+-]+)|(?:cannot find|unable to find library|library not found for) -l([\w.+-]+)/;
const DEFINED_TARGET =
  /^\s*(?:add_\w*(?:library|executable|target|tool)\(\s*|name = ")([\w:.+-]+)/i;
const MISSING_MODULE = /(?:No module named|Cannot find module) '(?:\.{1,2}\/)*([\w./-]+)'/;
const MODULE_ENDING = /(?:\/(?:__init__|index))?\.(?:py|[cm]?[jt]sx?|json)$/;

export function linkBuild(edits: Edits, failure: Failure): Link[] {
  const { kind, message, symbols } = failure;
  const target = MISSING_TARGET.exec(message)?.slice(1).find(Boolean);
  const packages = kind === "configure-error" ? symbols : [];
  return [
    ...(target ? linkTarget(target, edits) : []),
    ...packages.flatMap((name) => linkListing(name, edits)),
    ...linkModule(message, edits),
  ];
}

function linkTarget(name: string, edits: Edits): Link[] {
  const definitions = linesOfBuild(edits).filter(
    ({ text }) => DEFINED_TARGET.exec(text)?.[1] === name,
  );
  const [edit] = definitions;
  if (!edit) return linkListing(name, edits);
  if (definitions.some(({ type }) => type === "add")) return [];
  const signal = { rule: "edits-symbol", edit, name } as const;
  return [{ signal, measure: "removal", value: 1, fact: `removal ${name}` }];
}

/** The patch asks for the missing thing, and so has written the line that fails. */
function linkListing(name: string, edits: Edits): Link[] {
  const asWord = new RegExp(String.raw`(?<![\w-])${name.replace(/\W/g, "\\$&")}(?![\w-])`);
  const edit = linesOfBuild(edits).find(({ type, text }) => type === "add" && asWord.test(text));
  if (!edit) return [];
  const signal = { rule: "edits-symbol", edit, name } as const;
  return [{ signal, measure: "quote", value: 1, fact: `add ${name}` }];
}

/** The patch deletes the file of a module that Python or Node.js cannot find. */
function linkModule(message: string, { files }: Edits): Link[] {
  const name = MISSING_MODULE.exec(message)?.[1]?.replace(MODULE_ENDING, "");
  if (!name) return [];
  const ending = `/${message.includes("No module named") ? name.replaceAll(".", "/") : name}`;
  const { path } =
    files.find(
      ({ path, status }) =>
        status === "deleted" && `/${path.replace(MODULE_ENDING, "")}`.endsWith(ending),
    ) ?? {};
  if (!path) return [];
  return [
    {
      signal: { rule: "removes-file", path },
      measure: "removal",
      value: 1,
      fact: `removal ${path}`,
    },
  ];
}

function linesOfBuild({ files }: Edits): EditedLine[] {
  return files.flatMap(({ path, edits }) =>
    isBuildFile(path) || MANIFEST.test(path) ? edits : [],
  );
}
