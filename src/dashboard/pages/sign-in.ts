import { html } from "@remix-run/html-template";
import type { Page } from "./layout.js";

export function signInPage(next: string, wasRefused: boolean): Page {
  const body = html`<section class="card narrow">
    <h1>Sign in</h1>
    <p>Private repositories open with the <code>DASHBOARD_TOKEN</code> that this server's operator has set.</p>
    ${wasRefused ? html`<p class="alert" role="alert">That is not the token.</p>` : null}
    <form method="post" action="/sign-in">
      <input type="hidden" name="next" value="${next}">
      <input type="password" name="token" aria-label="Token" placeholder="Token"
        autocomplete="current-password" required autofocus>
      <button>Sign in</button>
    </form>
  </section>`;
  return { title: "Sign in", body };
}
