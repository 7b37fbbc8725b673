import { html, type SafeHtml } from "@remix-run/html-template";
import type { Manifest } from "./settings.js";

interface Registration {
  manifest: Manifest & { hook_attributes: { url: string } };
  /** GitHub's page that takes the manifest. */
  action: string;
  isReachable: boolean;
}

interface Setback {
  problem: string;
  /** Null if another try cannot help. */
  retryUrl: string | null;
  /** Where GitHub lists the owner's Apps. */
  appsUrl: string;
}

export function registrationPage({ manifest, action, isReachable }: Registration): string {
  const permissions = Object.entries(manifest.default_permissions).map(
    ([name, level]) => html`<li><code>${name}</code>: ${level}</li>`,
  );
  const warning = html`<p>
    <strong>GitHub may not be able to reach that address.</strong> Restart with
    <code>PUBLIC_URL</code> set, or for a trial with <code>npm start -- --smee</code>.
  </p>`;
  return page(
    "Register buildbot-triage",
    html`<p>GitHub will let you name the App, and then create it with these permissions:</p>
      <ul>${permissions}</ul>
      <p>It will send webhooks to <code>${manifest.hook_attributes.url}</code>.</p>
      ${isReachable ? "" : warning}
      <p>To register it for an organisation, restart with <code>GH_ORG</code> set to its name.</p>
      <form method="post" action="${action}">
        <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}" />
        <button style="font: inherit">Register with GitHub</button>
      </form>
      <p>The credentials are then written to <code>.env</code>. Restart the server after that.</p>`,
  );
}

export function registeredPage(installUrl: string): string {
  return page(
    "The App is registered",
    html`<p>Its credentials are in <code>.env</code>. Restart the server, and
      <a href="${installUrl}">install the App</a> if you have not done so.</p>`,
  );
}

export function setbackPage({ problem, retryUrl, appsUrl }: Setback): string {
  const retry = html`<li><a href="${retryUrl}">Try again</a>. GitHub's code lasts an hour.</li>`;
  return page(
    "The registration is not finished",
    html`<p>${problem.replace(/\.$/, "")}. You can go on in any of these ways:</p>
      <ul>
        ${retryUrl === null ? "" : retry}
        <li>
          If GitHub has created the App, open it in <a href="${appsUrl}">your Apps</a>. Generate a
          private key and set a new webhook secret there. Put <code>APP_ID</code>,
          <code>PRIVATE_KEY_PATH</code> and <code>WEBHOOK_SECRET</code> in <code>.env</code>, and
          restart the server.
        </li>
        <li>Delete that App, and <a href="/">start again</a>.</li>
      </ul>`,
  );
}

function page(title: string, body: SafeHtml): string {
  return String(html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <title>${title}</title>
      <body style="font: 1rem/1.5 system-ui; max-width: 40rem; margin: 3rem auto; padding: 0 1rem">
        <h1>${title}</h1>
        ${body}
      </body>
    </html>`);
}
