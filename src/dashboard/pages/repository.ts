import { html } from "@remix-run/html-template";
import { CONFIG_PATH } from "../../config/config.js";
import { describeProblem } from "../../config/parse-config.js";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import { listPath } from "../links.js";
import { card, emptyNote, periodHeader, tile, total } from "../parts/cards.js";
import { dailyChart, legend, stepFor } from "../parts/charts.js";
import { share, verdictBadge } from "../parts/words.js";
import type { Overview } from "../queries/overview.js";
import { countFailures } from "../queries/period.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";
import {
  noisiest,
  overruled,
  topIncidents,
  unexplained,
  type List,
  type ListData,
} from "./lists.js";
import { nowCards } from "./now.js";

const MOST_BREAKAGES = 10;
const DRY_RUN = html`<p class="notice">
  This repository is in <code>dry-run</code>: nothing is posted, and each thread's page shows what would have been.
</p>`;

export function repositoryPage(overview: Overview & ListData, url: URL): Page {
  const { name } = overview.repository;
  const { period, now } = overview;
  const notices = html`${configNotice(overview)}${overview.mode === "dry-run" ? DRY_RUN : null}`;
  const watched = html`
    <h1>${name}</h1>
    ${notices}
    ${nowCards(name, now, MOST_BREAKAGES)}
    ${periodHeader(html`<h2>History</h2>`, period, url)}`;
  const body = html`
    ${now.isWatched ? watched : html`${periodHeader(html`<h1>${name}</h1>`, period, url)}${notices}`}
    ${countFailures(overview.verdicts) > 0 ? sections(overview) : emptyState(overview)}`;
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

function sections(overview: Overview & ListData) {
  const { repository, days, incidents, builders, workers, overrules } = overview;
  const head = (path: string, { nextPage }: Paged<unknown>, list: List) => {
    const all = html`<a href="${listPath(overview, path)}" aria-label="See all: ${list.title}">See all</a>`;
    return card({ ...list, aside: nextPage ? all : null }, list.body);
  };
  return html`
    ${tiles(overview)}
    ${card({ title: `Failures per ${stepFor(days).name}`, aside: legend() }, dailyChart(repository, days))}
    ${head("incidents", incidents, topIncidents(overview, incidents))}
    <div class="pair">
      ${head("builders", builders, noisiest(overview, "builder", builders))}
      ${head("workers", workers, noisiest(overview, "worker", workers))}
    </div>
    ${head("unexplained", overview.unexplained, unexplained(overview, overview.unexplained))}
    ${head("overrules", overrules, overruled(overview, overrules))}`;
}

function tiles(overview: Overview & ListData) {
  const { verdicts, overrules } = overview;
  const failures = countFailures(verdicts);
  const { threads, caused, unrelated } = overrules;
  const verdictTile = (verdict: Blame) => {
    const count = total(verdicts[verdict], listPath(overview, "failures", { verdict }));
    return tile(verdictBadge(verdict), count, share(verdicts[verdict], failures));
  };
  const ofThreads = html`of ${total(threads, listPath(overview, "threads"))} ${threads === 1 ? "thread" : "threads"}`;
  return html`<dl class="tiles">
    ${tile("Failures", total(failures, listPath(overview, "failures")), "")}
    ${BLAMES.map(verdictTile)}
    ${tile("Overruled", total(caused + unrelated, listPath(overview, "overrules")), ofThreads)}
  </dl>`;
}

function emptyState({ repository, period }: ListData) {
  if (period.history) {
    const advice = "Choose a longer period above, or go to the latest failure.";
    return card({ title: "No failures in this period" }, emptyNote(advice));
  }
  const advice = html`They appear here as Buildbot reports them. To bring in earlier ones, run
    <code>npx buildbot-triage backfill ${repository.name}</code>.`;
  return card({ title: "No failures yet" }, emptyNote(advice));
}
