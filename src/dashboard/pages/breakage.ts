import { html } from "@remix-run/html-template";
import { incidentPath, outsideLink, type Named } from "../links.js";
import { breakageTags, suspectList } from "../parts/breakages.js";
import { card, emptyNote, fact, tile } from "../parts/cards.js";
import { counted, dateAndTime, duration, number, place } from "../parts/words.js";
import type { ShownBreakage } from "../queries/breakages.js";
import type { Page } from "./layout.js";

type Streak = ShownBreakage["streaks"][number];

export function breakagePage(breakage: ShownBreakage & Named): Page {
  const { failure, redSince, mendedAt, streaks, repository } = breakage;
  const builders = new Set(streaks.map(({ builder }) => builder)).size;
  const stillRed =
    mendedAt === null ? `of which ${number(breakage.builders.length)} still red` : "";
  const body = html`
    <div>
      <h1 class="long">${failure.summary}</h1>
      <p class="details">${breakageTags(breakage)}</p>
    </div>
    <dl class="tiles">
      ${tile(mendedAt === null ? "Red for" : "Was red for", duration((mendedAt ?? Date.now()) - redSince), html`since ${dateAndTime(redSince)}`)}
      ${tile("Builders", number(builders), stillRed)}
    </dl>
    ${causeCard(breakage)}
    ${suspectsCard(breakage)}
    ${card({ title: "Builders", note: "In the order in which they went red" }, streakTable(streaks))}`;
  return { title: failure.summary, repository: repository.name, body };
}

function causeCard({ failure, formerCause, incident, repository }: ShownBreakage & Named) {
  const { cause, location, tests, targets, signature } = failure;
  const history = incident
    ? html`<a href="${incidentPath(repository.name, incident)}">Its history</a>`
    : null;
  return card(
    { title: "Cause", aside: history },
    html`
      ${cause ? html`<pre><code>${cause.text}</code></pre>` : emptyNote("The log does not show the cause.")}
      <dl class="facts">
        ${fact("Location", location ? [place(location)] : [])}
        ${fact("Tests", tests)}
        ${fact("Targets", targets)}
        ${fact("Signature", signature ? [signature] : [])}
        ${fact("Former cause", formerCause ? [formerCause] : [])}
      </dl>`,
  );
}

function suspectsCard({ suspects, isRangeWhole, buildUrl, repository }: ShownBreakage & Named) {
  if (suspects.length === 0)
    return card(
      { title: "Suspects" },
      emptyNote("The commits that can have caused it are not known."),
    );
  const note = html`${counted(suspects.length, "commit")} in the range of ${outsideLink("this build", buildUrl)},
    likeliest first${isRangeWhole ? null : ". The range may reach further back, so the culprit may be missing"}`;
  return card({ title: "Suspects", note }, suspectList(repository.name, suspects));
}

function streakTable(streaks: Streak[]) {
  const build = ({ number, url, finishedAt }: Streak["first"]) =>
    html`${outsideLink(`Build ${number}`, url)} <p class="details">${finishedAt === null ? null : dateAndTime(finishedAt)}</p>`;
  const state = ({ end, hiddenBy, isReplaced }: Streak) => {
    if (end) return html`${build(end)}${isReplaced ? "It failed for another reason" : null}`;
    if (!hiddenBy) return html`<span class="tag red">still red</span>`;
    return html`Not known: ${outsideLink(`build ${hiddenBy.number}`, hiddenBy.url)} stopped earlier`;
  };
  const row = (streak: Streak) => html`<tr>
    <th scope="row">
      ${outsideLink(streak.builder, streak.builderUrl)}
      ${streak.isSilent ? html`<span class="tag">silent</span>` : null}
    </th>
    <td data-label="First red">${build(streak.first)}</td>
    <td data-label="Latest red">${build(streak.last)}</td>
    <td data-label="Gone in">${state(streak)}</td>
  </tr>`;
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Builder</th>
      <th scope="col">First red</th>
      <th scope="col">Latest red</th>
      <th scope="col">Gone in</th>
    </tr></thead>
    <tbody>${streaks.map(row)}</tbody>
  </table>`;
}
