import { STATUS_CODES } from "node:http";
import { html } from "@remix-run/html-template";
import type { Viewer } from "../access.js";
import type { Problem } from "../reply.js";
import type { Page } from "./layout.js";

/** It says nothing of the address, so a hidden page and a missing one are alike to the byte. */
export function problemPage({ status, message }: Problem, viewer: Viewer): Page {
  const title = STATUS_CODES[status] ?? "Error";
  const maySignIn = status === 404 && viewer === "anonymous";
  const body = html`<section class="card narrow">
    <h1>${title}</h1>
    <p>${message}</p>
    <p>${maySignIn ? html`<a href="/sign-in">Sign in</a> · ` : null}<a href="/">All repositories</a></p>
  </section>`;
  return { title, body };
}
