import { html } from "@remix-run/html-template";
import { listPath, outsideLink, repositoryPath } from "../links.js";
import { card, total, withPager } from "../parts/cards.js";
import { legend, sparkline, verdictBar } from "../parts/charts.js";
import { longDate } from "../parts/words.js";
import { countFailures } from "../queries/period.js";
import type { listRepositories } from "../queries/repositories.js";
import type { Page } from "./layout.js";

type Repositories = Awaited<ReturnType<typeof listRepositories>> & { installUrl: string | null };

const gettingStarted = (installUrl: string | null) => html`<section class="card narrow">
  <h1>Nothing to show yet</h1>
  <ul class="steps">
    <li>
      <p><strong>${outsideLink("Install the App on a repository", installUrl)}.</strong>
        Its failures appear here as Buildbot reports them.</p>
    </li>
    <li>
      <strong>Or bring in its history.</strong>
      <pre><code>npx buildbot-triage backfill OWNER/REPO
npx buildbot-triage import --public FILE</code></pre>
    </li>
    <li>
      <strong>Expected to see something?</strong> Private repositories, and those imported without
      <code>--public</code>, are hidden. Set <code>DASHBOARD_TOKEN</code> on the server, then sign in with it.
    </li>
  </ul>
</section>`;

export function homePage(repositories: Repositories, url: URL): Page {
  const title = "Repositories";
  if (repositories.items.length === 0 && repositories.page === 1)
    return { title, body: gettingStarted(repositories.installUrl) };
  const table = html`<table class="stacking">
    <thead><tr>
      <th scope="col">Repository</th>
      <th scope="col">Trend</th>
      <th scope="col">Verdicts</th>
      <th scope="col" class="count">Failures</th>
      <th scope="col" class="when">Latest failure</th>
    </tr></thead>
    <tbody>${repositories.items.map(row)}</tbody>
  </table>`;
  const heading = {
    title: "Recent failures",
    note: "The 30 days up to each repository's latest",
    aside: legend(),
  };
  return {
    title,
    body: html`<h1>${title}</h1>${card(heading, withPager(repositories, url, table))}`,
  };
}

function row({ name, isPublic, redNow, period, verdicts, days }: Repositories["items"][number]) {
  const failures = countFailures(verdicts);
  const path = (verdict?: string) =>
    listPath({ repository: { name }, period }, "failures", { verdict });
  return html`<tr>
    <th scope="row">
      <a href="${repositoryPath(name)}"><strong>${name}</strong></a>
      ${isPublic ? null : html`<span class="tag">not public</span>`}
      ${redNow > 0 ? html`<span class="tag red"><a href="${repositoryPath(name)}/now">${redNow} red now</a></span>` : null}
    </th>
    <td class="trend">${sparkline(days.map((day) => countFailures(day.verdicts)))}</td>
    <td class="trend">${failures > 0 ? verdictBar(verdicts, failures, path) : null}</td>
    <td class="count" data-label="Failures">${total(failures, path(), "failures")}</td>
    <td class="when">${period.history ? longDate(period.history.until) : "None yet"}</td>
  </tr>`;
}
