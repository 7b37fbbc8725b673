import { html } from "@remix-run/html-template";
import type { Manifest } from "./manifest.js";

interface Registration {
  manifest: Manifest & { hook_attributes: { url: string } };
  /** GitHub's page that takes the manifest. */
  action: string;
  isReachable: boolean;
}

export function registrationPage({ manifest, action, isReachable }: Registration): string {
  const permissions = Object.entries(manifest.default_permissions).map(
    ([name, level]) => html`<li><code>${name}</code>: ${level}</li>`,
  );
  const warning = html`<p>
    <strong>GitHub may not be able to reach that address.</strong> Restart with
    <code>PUBLIC_URL</code> set, or for a trial with <code>npm start -- --smee</code>.
  </p>`;
  return String(html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <title>Register buildbot-triage</title>
      <body style="font: 1rem/1.5 system-ui; max-width: 40rem; margin: 3rem auto; padding: 0 1rem">
        <h1>Register buildbot-triage</h1>
        <p>GitHub will let you name the App, and then create it with these permissions:</p>
        <ul>${permissions}</ul>
        <p>It will send webhooks to <code>${manifest.hook_attributes.url}</code>.</p>
        ${isReachable ? "" : warning}
        <p>To register it for an organisation, restart with <code>GH_ORG</code> set to its name.</p>
        <form method="post" action="${action}">
          <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}" />
          <button style="font: inherit">Register with GitHub</button>
        </form>
        <p>The credentials are then written to <code>.env</code>. Restart the server after that.</p>
      </body>
    </html>`);
}
