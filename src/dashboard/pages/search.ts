import { html } from "@remix-run/html-template";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import { changeParameters } from "../links.js";
import { card, emptyNote, withPager } from "../parts/cards.js";
import { FAILURE_AND_THREAD_COLUMN, sightingTable } from "../parts/tables.js";
import { VERDICT_NAMES } from "../parts/words.js";
import type { Search } from "../queries/search.js";
import type { Paged, ShownSighting } from "../queries/sightings.js";
import type { Page } from "./layout.js";

const FILTERS = ["repo", "builder", "worker"] as const;
const NO_MATCH =
  "No failure matches. The words are looked for as one phrase, so try fewer, without paths or line numbers.";

export function searchPage(found: Paged<ShownSighting> & { search: Search }, url: URL): Page {
  const { search, items } = found;
  const option = (blame: Blame) =>
    html`<option value="${blame}" ${blame === search.verdict ? "selected" : null}>${VERDICT_NAMES[blame]}</option>`;
  const filters = FILTERS.filter((name) => search[name]).map(
    (name) => html`
      <input type="hidden" name="${name}" value="${search[name]}">
      <a class="tag" href="${changeParameters(url, { [name]: null, page: null })}"
        aria-label="Remove the filter ${name}: ${search[name]}">${name}: ${search[name]} ×</a>`,
  );
  const results =
    items.length > 0 ? sightingTable(items, FAILURE_AND_THREAD_COLUMN) : emptyNote(NO_MATCH);
  const body = html`
    <h1>Search</h1>
    <form role="search" action="/search">
      <input type="search" name="q" value="${search.q}" maxlength="500" aria-label="Search failures"
        placeholder="Message, test, builder or worker">
      <select name="verdict" aria-label="Verdict"><option value="">Any verdict</option>${BLAMES.map(option)}</select>
      <button>Search</button>
      ${filters.length > 0 ? html`<p class="details">${filters}</p>` : null}
    </form>
    ${card({ title: "Failures", note: "Newest first" }, withPager(found, url, results))}`;
  return { title: search.q ? `Search for ${search.q}` : "Search", isSearch: true, body };
}
