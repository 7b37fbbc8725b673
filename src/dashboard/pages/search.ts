import { html } from "@remix-run/html-template";
import { clip } from "../../log/text/log.js";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import { changeParameters } from "../links.js";
import { card, emptyNote, withPager } from "../parts/cards.js";
import { FAILURE_AND_THREAD_COLUMN, sightingTable } from "../parts/tables.js";
import { VERDICT_NAMES } from "../parts/words.js";
import type { Found, Search } from "../queries/search.js";
import type { Page } from "./layout.js";

const FILTERS = ["repo", "builder", "worker"] as const;
const LONGEST_TITLE = 80;
const NO_MATCH = "No failure matches. Try fewer words, a test's name, or the whole log.";
const LOOSE_MATCH = "Nothing matches exactly. These come close, newest first";

export function searchPage(found: Found & { search: Search }, url: URL): Page {
  const { search, items } = found;
  const isLog = search.q?.includes("\n") ?? false;
  const oneLine = isLog ? "" : search.q;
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
      <input type="search" name="q" value="${oneLine}" aria-label="Search failures"
        placeholder="Error line, test, builder, worker or #123">
      <select name="verdict" aria-label="Verdict"><option value="">Any verdict</option>${BLAMES.map(option)}</select>
      <button>Search</button>
      ${filters.length > 0 ? html`<p class="details">${filters}</p>` : null}
    </form>
    <details ${isLog ? "open" : null}>
      <summary>Search with a whole log</summary>
      <form method="post" action="${changeParameters(url, { q: null })}">
        <textarea name="q" rows="8" aria-label="A log" spellcheck="false">${isLog ? search.q : null}</textarea>
        <button>Search with this log</button>
      </form>
    </details>
    ${card({ title: "Failures", note: found.isLoose ? LOOSE_MATCH : "Newest first" }, withPager(found, url, results))}`;
  return {
    title: oneLine ? `Search for ${clip(oneLine, LONGEST_TITLE)}` : "Search",
    isSearch: true,
    body,
  };
}
