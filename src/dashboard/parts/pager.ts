import { html, type SafeHtml } from "@remix-run/html-template";
import type { Paged } from "../queries/paging.js";
import { nothing } from "./card.js";
import { changed } from "./links.js";

export function withPager({ items, page, nextPage }: Paged<unknown>, url: URL, list: SafeHtml) {
  if (page === 1 && nextPage === null) return list;
  const to = (number: number) => changed(url, { page: number === 1 ? null : number });
  if (items.length === 0) {
    return nothing(
      html`The list ends before page ${page}. <a href="${to(1)}">Go to its start</a>.`,
    );
  }
  return html`${list}
    <nav class="pager" aria-label="Pages">
      ${page > 1 ? html`<a rel="prev" href="${to(page - 1)}">Previous</a>` : null}
      <span class="muted">Page ${page}</span>
      ${nextPage ? html`<a rel="next" href="${to(nextPage)}">Next</a>` : null}
    </nav>`;
}
