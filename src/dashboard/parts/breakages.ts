import { html } from "@remix-run/html-template";
import type { Breakage, Remedy } from "../../decide/breakage.js";
import { breakagePath, outsideLink, threadPath } from "../links.js";
import { counted, dateAndTime, duration, verdictBadge, withCode } from "./words.js";

type Suspect = Breakage["suspects"][number];

const MOST_BUILDERS = 3;
const MOST_LEADERS = 3;

/** With `pull`, the last column is the verdict on that pull request. */
export function breakageTable(repository: string, breakages: Breakage[], pull?: number) {
  const row = (breakage: Breakage) => {
    const { id, failure, builders, redSince, mendedAt, suspects } = breakage;
    const more = builders.length - MOST_BUILDERS;
    const subject = failure.tests[0] ?? (failure.location ? null : failure.targets[0]);
    const own = suspects.filter(({ number }) => number === pull);
    return html`<tr>
      <th scope="row">
        <a class="summary" href="${breakagePath(repository, id)}">${failure.summary}</a>
        <p class="details">
          ${breakageTags(breakage)}
          ${subject && !failure.summary.includes(subject) ? html`<span>${subject}</span>` : null}
        </p>
        <p class="details">
          On ${builders.slice(0, MOST_BUILDERS).join(", ")}${more > 0 ? ` and ${counted(more, "more builder")}` : null}
        </p>
      </th>
      <td class="suspects">${pull === undefined ? leaders(breakage) : ownVerdict(own)}</td>
      <td class="when">
        ${dateAndTime(redSince)}
        <p class="details">${mendedAt === null ? "red for" : "ended after"} ${duration((mendedAt ?? Date.now()) - redSince)}</p>
      </td>
    </tr>`;
  };
  return html`<table class="stacking breakages">
    <thead><tr>
      <th scope="col">Cause and builders</th>
      <th scope="col">${pull === undefined ? "Suspects" : "Verdict on this pull request"}</th>
      <th scope="col" class="when">Red since</th>
    </tr></thead>
    <tbody>${breakages.map(row)}</tbody>
  </table>`;
}

export function breakageTags(breakage: Breakage) {
  const { failure, branch, formerCause, remedies } = breakage;
  return html`
    ${stateTag(breakage)}
    <span class="tag">${failure.kind}</span>
    ${branch ? html`<span class="tag">${branch}</span>` : null}
    ${formerCause === null ? null : html`<span class="tag missing">the cause has changed</span>`}
    ${remedies.map(remedyWords)}`;
}

/** Every commit of a range, with all that speaks for and against it. */
export function suspectList(repository: string, suspects: Suspect[]) {
  const item = (suspect: Suspect) => {
    const { number, blame, evidence } = suspect;
    const reasons = evidence.map(
      ({ text, url }) =>
        html`<li>${withCode(text)} ${url ? outsideLink("See it", url) : null}</li>`,
    );
    const builds =
      number && html`<a href="${threadPath(repository, number)}/builds">All its builds</a>`;
    return html`<li>
      <p><strong>${outsideLink(titleOf(suspect), suspect.url)}</strong></p>
      <p class="details">${verdictBadge(blame)} <span>${nameAndAuthor(suspect)}</span> ${builds}</p>
      ${reasons.length > 0 ? html`<ul>${reasons}</ul>` : null}
    </li>`;
  };
  return html`<ol class="suspect-list">${suspects.map(item)}</ol>`;
}

function stateTag({ mendedAt, streaks }: Breakage) {
  if (mendedAt === null) return html`<span class="tag red">red</span>`;
  return streaks.some(({ isReplaced }) => isReplaced)
    ? html`<span class="tag missing">another cause took over</span>`
    : html`<span class="tag known">mended</span>`;
}

function leaders({ suspects, isRangeWhole, failure }: Breakage) {
  const blamed = suspects.filter(({ blame }) => blame === "this-change");
  const open = blamed.length > 0 ? blamed : suspects.filter(({ blame }) => blame === "unclear");
  if (open.length === 0) {
    const cleared = suspects.length > 0 ? "Each commit in its range is cleared" : "Not known";
    return html`<p class="muted">${failure.workerFault ? "The machine failed" : cleared}</p>`;
  }
  const shown = open.slice(0, MOST_LEADERS).map((suspect) => {
    const reason = suspect.evidence.find(({ points }) => points === "towards");
    return html`<div>
      ${outsideLink(titleOf(suspect), suspect.url)}
      <p class="details">${verdictBadge(suspect.blame)} <span>${nameAndAuthor(suspect)}</span></p>
      ${reason ? html`<p class="reason">${withCode(reason.text)}</p>` : null}
    </div>`;
  });
  const range = `The range has ${isRangeWhole ? "" : "at least "}${counted(suspects.length, "commit")}`;
  const isAll = isRangeWhole && shown.length === suspects.length;
  return html`${shown}${isAll ? null : html`<p class="details">${range}</p>`}`;
}

/** A rebased pull request has several commits, and the likeliest comes first. */
function ownVerdict([suspect]: Suspect[]) {
  if (!suspect) return html`<p class="muted">Another builder's range leaves it out</p>`;
  return html`${verdictBadge(suspect.blame)}<p class="reason">${withCode(suspect.evidence[0]?.text ?? "")}</p>`;
}

function remedyWords({ kind, landedAt, number, url }: Remedy) {
  const where = number === null ? "a direct push" : `PR ${number}`;
  const done = kind === "revert" ? "reverted in" : "fixed in";
  const words = landedAt === null ? `${kind} open in ${where}` : `${done} ${where}`;
  return html`<span class="tag known">${outsideLink(words, url)}</span>`;
}

function titleOf({ title, sha, number }: Suspect): string {
  return title?.replace(` (#${number ?? ""})`, "") ?? sha.slice(0, 10);
}

function nameAndAuthor({ number, sha, author }: Suspect): string {
  const name = number === null ? `Commit ${sha.slice(0, 10)}` : `PR ${number}`;
  return author ? `${name} by ${author}` : name;
}
