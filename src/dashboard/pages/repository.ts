import { html } from "@remix-run/html-template";
import { CONFIG_PATH } from "../../config/config.js";
import { describeProblem } from "../../config/parse-config.js";
import { BLAMES } from "../../verdict/evidence.js";
import { inPeriod, repositoryPath, withParameters } from "../links.js";
import { card, emptyNote, periodHeader, tile } from "../parts/cards.js";
import { dailyChart, legend, stepFor } from "../parts/charts.js";
import { counted, number, share, verdictBadge } from "../parts/words.js";
import type { Overview } from "../queries/overview.js";
import { countFailures } from "../queries/period.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";
import {
  noisiest,
  overruled,
  topIncidents,
  unexplained,
  type InPeriod,
  type List,
} from "./lists.js";

const DRY_RUN = html`<p class="notice">
  This repository is in <code>dry-run</code>: nothing is posted, and each thread's page shows what would have been.
</p>`;

export function repositoryPage(overview: Overview & InPeriod, url: URL): Page {
  const { name } = overview.repository;
  const body = html`
    ${periodHeader(name, overview.period, url)}
    ${configNotice(overview)}
    ${overview.mode === "dry-run" ? DRY_RUN : null}
    ${countFailures(overview.verdicts) > 0 ? sections(overview, url) : emptyState(overview)}`;
  return { title: name, repository: name, body };
}

function configNotice({ configProblems, mode }: Overview) {
  if (configProblems.length === 0) return null;
  return html`<div class="notice">
    <p><strong>The config is broken.</strong> Until <code>${CONFIG_PATH}</code> is mended, the App
      runs in the mode <code>${mode}</code> with the last settings that were valid.</p>
    <ul>${configProblems.map((problem) => html`<li>${describeProblem(problem)}</li>`)}</ul>
  </div>`;
}

function sections(overview: Overview & InPeriod, url: URL) {
  const { repository, days, incidents, builders, workers, overrules } = overview;
  const { name } = repository;
  const head = (path: string, { nextPage }: Paged<unknown>, list: List) => {
    const href = inPeriod(`${repositoryPath(name)}/${path}`, url);
    const all = html`<a href="${href}" aria-label="See all: ${list.title}">See all</a>`;
    return card({ ...list, aside: nextPage ? all : null }, list.body);
  };
  return html`
    ${tiles(overview)}
    ${card({ title: `Failures per ${stepFor(days).name}`, aside: legend() }, dailyChart(days))}
    ${head("incidents", incidents, topIncidents(name, incidents))}
    <div class="pair">
      ${head("builders", builders, noisiest(name, "builder", builders))}
      ${head("workers", workers, noisiest(name, "worker", workers))}
    </div>
    ${head("unexplained", overview.unexplained, unexplained(name, overview.unexplained))}
    ${head("overrules", overrules, overruled(name, overrules))}`;
}

function tiles({ repository, verdicts, overrules }: Overview & InPeriod) {
  const failures = countFailures(verdicts);
  const { threads, caused, unrelated } = overrules;
  const latest = html`<a href="${withParameters("/search", { repo: repository.name })}">see the latest</a>`;
  return html`<dl class="tiles">
    ${tile("Failures", number(failures), latest)}
    ${BLAMES.map((blame) => tile(verdictBadge(blame), number(verdicts[blame]), share(verdicts[blame], failures)))}
    ${tile("Overruled", number(caused + unrelated), `of ${counted(threads, "thread")}`)}
  </dl>`;
}

function emptyState({ repository, period }: InPeriod) {
  if (period.history) {
    const advice = "Choose a longer period above, or go to the latest failure.";
    return card({ title: "No failures in this period" }, emptyNote(advice));
  }
  const advice = html`They appear here as Buildbot reports them. To bring in earlier ones, run
    <code>npx buildbot-triage backfill ${repository.name}</code>.`;
  return card({ title: "No failures yet" }, emptyNote(advice));
}
