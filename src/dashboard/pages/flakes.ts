import { html } from "@remix-run/html-template";
import { breakagePath, listPath, outsideLink, type InPeriod } from "../links.js";
import { emptyNote, total } from "../parts/cards.js";
import { counted, dateAndTime, number, share } from "../parts/words.js";
import type { Flake, FlakeRate, Flaky } from "../queries/flakes.js";
import type { Paged } from "../queries/sightings.js";
import { listPage } from "./lists.js";

const NONE = "No flake is known in this period. It takes a watched master to know the passes.";
const MEANING = "A flake is a red build that no change explains, and that passed the next time";

export const flakyTestsPage = ratePage("test");
export const flakyBuildersPage = ratePage("builder");

export const flakesPage = listPage((at, { total, items }: Paged<Flake> & { total: number }) => ({
  title: counted(total, "flake"),
  note: MEANING,
  body: total > 0 ? flakeTable(at.repository.name, items) : emptyNote(NONE),
}));

function ratePage(what: Flaky) {
  const whose = what === "test" ? "the builders on which the test flaked" : "the builder";
  return listPage((at, { items }: Paged<FlakeRate>) => ({
    title: `Flaky ${what}s`,
    note: `${MEANING}. The rate sets the flakes against the green builds of ${whose}`,
    body: items.length > 0 ? rateTable(at, what, items) : emptyNote(NONE),
  }));
}

function rateTable(at: InPeriod, what: Flaky, rates: FlakeRate[]) {
  const row = ({ name, flakes, passes }: FlakeRate) => html`<tr>
    <th scope="row">${name}</th>
    <td class="count" data-label="Flakes">${total(flakes, listPath(at, "flakes", { [what]: name }), `flakes of ${name}`)}</td>
    <td class="count" data-label="Green builds">${number(passes)}</td>
    <td class="count" data-label="Rate">${share(flakes, flakes + passes)}</td>
  </tr>`;
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Name</th>
      <th scope="col" class="count">Flakes</th>
      <th scope="col" class="count">Green builds</th>
      <th scope="col" class="count">Rate</th>
    </tr></thead>
    <tbody>${rates.map(row)}</tbody>
  </table>`;
}

function flakeTable(repository: string, flakes: Flake[]) {
  const failure = ({ breakageId, summary, tests }: Flake["failures"][number]) => html`
    <a class="summary" href="${breakagePath(repository, breakageId)}">${summary}</a>
    <p class="details">${tests
      .filter((test) => !summary.includes(test))
      .slice(0, 2)
      .join(", ")}</p>`;
  const row = ({ failures, builder, worker, url, passedUrl, at }: Flake) => html`<tr>
    <th scope="row">${failures.map(failure)}</th>
    <td class="machine">${outsideLink(builder, url)}<p class="details">${worker}</p></td>
    <td class="judged" data-label="Gone in">${outsideLink("the next build", passedUrl)}</td>
    <td class="when">${dateAndTime(at)}</td>
  </tr>`;
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Failure</th>
      <th scope="col">Builder and worker</th>
      <th scope="col">Gone in</th>
      <th scope="col" class="when">Finished</th>
    </tr></thead>
    <tbody>${flakes.map(row)}</tbody>
  </table>`;
}
