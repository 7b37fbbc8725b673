import { STATUS_CODES } from "node:http";
import { html, type SafeHtml } from "@remix-run/html-template";
import { ICON_PATH, STYLES_PATH } from "../assets.js";
import { repositoryPath } from "../links.js";
import type { Problem } from "../reply.js";
import type { Viewer } from "../queries/repositories.js";

export interface Page {
  title: string;
  /** The repository that it is about, to which a search from it keeps. */
  repository?: string;
  /** The page has a search form of its own. */
  isSearch?: boolean;
  body: SafeHtml;
}

const SESSION: Record<Viewer, SafeHtml | null> = {
  "signed-in": html`<form method="post" action="/sign-out"><button>Sign out</button></form>`,
  anonymous: html`<a href="/sign-in">Sign in</a>`,
  public: null,
};

const TABS = {
  Overview: "",
  Breakages: "/breakages",
  Incidents: "/incidents",
  "Flaky tests": "/flaky-tests",
  "Flaky builders": "/flaky-builders",
  Requests: "/requests",
};

/** With `url`, it links to the same data as JSON. */
export function layout({ title, repository, isSearch, body }: Page, viewer: Viewer, url?: URL) {
  const json = url && html` · <a href="/api/v1${url.pathname}${url.search}">This page as JSON</a>`;
  return html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · buildbot-triage</title>
    <link rel="stylesheet" href="${STYLES_PATH}">
    <link rel="icon" href="${ICON_PATH}">
  </head>
  <body>
    <a class="skip" href="#content">Skip to the content</a>
    <header class="top">
      <nav aria-label="You are here">
        <a class="brand" href="/"><img src="${ICON_PATH}" alt="" width="20" height="20">buildbot-triage</a>
        ${repository ? html`<a href="${repositoryPath(repository)}">${repository}</a>` : null}
      </nav>
      ${isSearch ? null : searchBox(repository)}
      ${SESSION[viewer]}
    </header>
    ${repository && url ? tabs(repository, url) : null}
    <main id="content" tabindex="-1">${body}</main>
    <footer class="muted">Dates are in UTC${json}</footer>
  </body>
</html>`;
}

function tabs(repository: string, { pathname }: URL) {
  const links = Object.entries(TABS).map(([name, rest]) => {
    const href = repositoryPath(repository) + rest;
    const isCurrent = href.toLowerCase() === pathname.toLowerCase().replace(/\/$/, "");
    return html`<a href="${href}" aria-current="${isCurrent ? "page" : "false"}">${name}</a>`;
  });
  return html`<nav class="tabs" aria-label="Repository">${links}</nav>`;
}

function searchBox(repository: string | undefined) {
  return html`<form role="search" action="/search">
    <input type="search" name="q" aria-label="Search failures"
      placeholder="Message, test, builder or worker">
    ${repository ? html`<input type="hidden" name="repo" value="${repository}">` : null}
    <button>Search</button>
  </form>`;
}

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
