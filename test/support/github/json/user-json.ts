import { createHash } from "node:crypto";

/** Links in answers read as github.com's do. Nothing follows them. */
export const WEB = "https://github.com";
export const API = "https://api.github.com";
export const LONG_AGO = "2020-01-01T00:00:00Z";

export function idOf(name: string): number {
  return createHash("sha1").update(name).digest().readUIntBE(0, 3);
}

/** The `*_url` fields that GitHub's schemas require and no client reads. */
export function linkFields(base: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function userJson(login: string) {
  const name = encodeURIComponent(login);
  const url = `${API}/users/${name}`;
  return {
    ...linkFields(
      url,
      "avatar events followers following gists organizations received_events repos starred subscriptions",
    ),
    id: idOf(login),
    node_id: `U_${name}`,
    login,
    type: login.endsWith("[bot]") ? "Bot" : "User",
    site_admin: false,
    gravatar_id: "",
    url,
    html_url: `${WEB}/${name}`,
  };
}
