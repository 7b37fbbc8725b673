import { html } from "@remix-run/html-template";
import { outsideLink, threadPath, type Named } from "../links.js";
import { breakageTable } from "../parts/breakages.js";
import { card, emptyNote, names, tile } from "../parts/cards.js";
import { counted, dateAndTime, number } from "../parts/words.js";
import type { PullBuilds } from "../queries/pull-builds.js";
import type { Page } from "./layout.js";

type Builder = PullBuilds["builders"][number];
type Run = Builder["builds"][number];

const MOST_LATER = 20;

export function pullBuildsPage(pull: PullBuilds & Named): Page {
  const { builders, otherBuilders, breakages, repository } = pull;
  const name = `PR ${pull.number}`;
  const red = builders.filter(({ builds }) => builds[0] && isRed(builds[0]));
  const green = builders.filter((builder) => !red.includes(builder));
  const thread = html`<a href="${threadPath(repository.name, pull.number)}">Its reports and comment</a>`;
  const suspected = card(
    { title: "Breakages whose range holds it" },
    breakageTable(repository.name, breakages, pull.number),
  );
  const others = card(
    { title: "Other builders", note: "No build of theirs is known to hold it" },
    html`<div>${names(otherBuilders)}</div>`,
  );
  const note = "The first build of each builder that holds it, and those of the week that followed";
  const body = html`
    <div>
      <h1 class="long">${pull.title ?? name}</h1>
      <p class="details"><span>The builds that hold ${name}</span> ${pull.hasThread ? thread : null}</p>
    </div>
    <dl class="tiles">
      ${tile("First build green", number(green.length), `of ${counted(builders.length, "builder")}`)}
      ${tile("First build red", number(red.length), "")}
      ${tile("Not known to have built it", number(otherBuilders.length), "")}
    </dl>
    ${breakages.length > 0 ? suspected : null}
    ${card({ title: "Builds", note }, builders.length > 0 ? table([...red, ...green]) : emptyNote("No finished build is known to hold it."))}
    ${otherBuilders.length > 0 ? others : null}`;
  return { title: `Builds of ${name}`, repository: repository.name, body };
}

function table(builders: Builder[]) {
  const row = ({ name, before, builds: [first, ...later] }: Builder) => {
    const more = later.length > MOST_LATER ? `and ${number(later.length - MOST_LATER)} more` : null;
    return html`<tr>
      <th scope="row">${name}</th>
      <td class="judged" data-label="Before">${before ? result(before) : "Not known"}</td>
      <td class="judged" data-label="First">${first && result(first)}</td>
      <td class="machine"><p class="details">${later.slice(0, MOST_LATER).map(result)} ${more}</p></td>
      <td class="when">${first && dateAndTime(first.finishedAt)}</td>
    </tr>`;
  };
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Builder</th>
      <th scope="col">Build before</th>
      <th scope="col">First with it</th>
      <th scope="col">Later builds</th>
      <th scope="col" class="when">First finished</th>
    </tr></thead>
    <tbody>${builders.map(row)}</tbody>
  </table>`;
}

function result(run: Run) {
  const words = `#${run.number} ${isRed(run) ? "red" : "green"}`;
  return html`<span class="tag ${isRed(run) ? "red" : "known"}">${outsideLink(words, run.url)}</span>`;
}

function isRed({ result }: Run): boolean {
  return result === "failure" || result === "exception";
}
