import type { Outcome, Thread } from "../history/incident.js";
import { splitTestName } from "../history/subjects.js";
import type { Commit, OtherBuild } from "../verdict/timeline.js";
import { code, concat, link, md, own, type Phrase } from "./markdown.js";

/** "a, b and c", or past `most`, "a, b and 4 more". */
export function listed(items: Phrase[], most = 3): Phrase {
  const shown =
    items.length > most ? [...items.slice(0, most), md`${items.length - most} more`] : items;
  const last = shown.at(-1) ?? [];
  return shown.length > 1 ? md`${concat(shown.slice(0, -1), ", ")} and ${last}` : last;
}

export function counted(count: number, noun: string): Phrase {
  return own(`${count} ${noun}${count === 1 ? "" : "s"}`);
}

export function date(time: number): Phrase {
  return own(new Date(time).toISOString().slice(0, 10));
}

export function capitalised([first, ...rest]: Phrase): Phrase {
  if (first?.type !== "text") return first ? [first, ...rest] : [];
  return [...own(first.value.charAt(0).toUpperCase() + first.value.slice(1)), ...rest];
}

export function sentences(phrases: Phrase[]): Phrase {
  const said = phrases.filter(({ length }) => length > 0);
  return concat(said, " ");
}

export function testName(test: string): Phrase {
  return code(splitTestName(test).path);
}

/** Never `#123`, which would link back wherever the link around it is lost, as in a quote. */
export function threadLink({ type, number, url }: Pick<Thread, "type" | "number" | "url">): Phrase {
  if (number === null) {
    const build = /\/builds\/(\d+)$/.exec(url)?.[1];
    return link(own(build ? `build ${build}` : "a failed build"), url);
  }
  return link(own(`${type === "pull" ? "PR" : "issue"} ${number}`), url);
}

export function buildLink({ number, url, otherBuilder }: OtherBuild): Phrase {
  return md`${link(md`build ${number}`, url)}${otherBuilder ? md` of ${code(otherBuilder)}` : []}`;
}

export function commitLink({ sha, number, url }: Commit): Phrase {
  return md`${link(code(sha.slice(0, 10)), url)}${number === null ? [] : md` (PR ${number})`}`;
}

export function outcomeLink({
  byNumber,
  byCommit,
  url,
}: Pick<Outcome, "byNumber" | "byCommit" | "url">): Phrase {
  if (byNumber !== null) return threadLink({ type: "pull", number: byNumber, url });
  return link(code(byCommit?.slice(0, 10) ?? "a commit"), url);
}

export function describeOutcome(outcome: Outcome): Phrase {
  if (outcome.kind === "closed") return md`closed on ${date(outcome.at)}`;
  const words = outcome.kind === "fixed" ? "fixed by" : `${outcome.kind} in`;
  return md`${own(words)} ${outcomeLink(outcome)}`;
}
