import { html, type SafeHtml } from "@remix-run/html-template";

interface Card {
  title: string;
  note?: SafeHtml | string;
  /** Beside the title: a legend or a link. */
  aside?: SafeHtml | null;
}

export function card({ title, note, aside }: Card, body: SafeHtml) {
  return html`<section class="card">
    <header>
      <div><h2>${title}</h2>${note ? html`<p class="muted">${note}</p>` : null}</div>
      ${aside}
    </header>
    ${body}
  </section>`;
}

export function tile(label: SafeHtml | string, value: string, note: SafeHtml | string) {
  return html`<div><dt>${label}</dt><dd><strong>${value}</strong> <span class="muted">${note}</span></dd></div>`;
}

export function nothing(words: SafeHtml | string) {
  return html`<p class="nothing">${words}</p>`;
}
