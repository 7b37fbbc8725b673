import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { html } from "@remix-run/html-template";
import { parseCookie, stringifySetCookie } from "cookie";
import { layout, type Page } from "./pages/layout.js";
import { htmlReply, Problem, type Reply } from "./reply.js";

/** `anonymous` could sign in. `public` could not, as the operator has set no token. */
export type Viewer = "signed-in" | "anonymous" | "public";

const COOKIE = "triage_session";
const COOKIE_OPTIONS = { httpOnly: true, sameSite: "lax", path: "/" } as const;
const SESSION_SECONDS = 14 * 24 * 60 * 60;
const BEARER = /^bearer\s+(.+)$/i;

export const ENDED_SESSION = stringifySetCookie(COOKIE, "", { ...COOKIE_OPTIONS, maxAge: 0 });

export function identifyViewer({ headers }: IncomingMessage, token: string | null): Viewer {
  if (token === null) return "public";
  const bearer = BEARER.exec(headers.authorization ?? "")?.[1] ?? "";
  const session = parseCookie(headers.cookie ?? "")[COOKIE] ?? "";
  const endsAt = Number.parseInt(session);
  const hasSession = endsAt > Date.now() && isSame(session, sessionUntil(endsAt, token));
  return isSame(bearer, token) || hasSession ? "signed-in" : "anonymous";
}

/** The cookie that `given` earns, if it is the token. */
export function startSession(given: string, token: string, secure: boolean): string | null {
  if (!isSame(given.trim(), token)) return null;
  const session = sessionUntil(Date.now() + SESSION_SECONDS * 1000, token);
  return stringifySetCookie(COOKIE, session, {
    ...COOKIE_OPTIONS,
    secure,
    maxAge: SESSION_SECONDS,
  });
}

/** Signed with the token, so that any replica can check it and a new token ends it. */
function sessionUntil(time: number, token: string): string {
  return `${time}.${createHmac("sha256", token).update(`session ${time}`).digest("base64url")}`;
}

function isSame(given: string, expected: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

import getRawBody from "raw-body";

const MAX_FORM_BYTES = 16_384;
/** A second slash or a backslash would make a browser read the rest as another host. */
const LOCAL_PATH = /^\/(?![/\\]|sign-)[!-~]*$/;

/** Signs a browser in or out. Null for a request about anything else. */
export async function answerSession(
  request: IncomingMessage,
  url: URL,
  token: string,
): Promise<Reply | null> {
  switch (`${request.method ?? ""} ${url.pathname}`) {
    case "GET /sign-in": {
      // Were the way back in the link, a hidden page would not read exactly like a missing one.
      const from = URL.parse(request.headers.referer ?? "");
      const next = localPath(from && from.pathname + from.search);
      return htmlReply(layout(signInPage(next, false), "public"));
    }
    case "POST /sign-in": {
      const form = await readForm(request);
      const next = localPath(form.get("next"));
      const isSecure = request.headers.origin?.startsWith("https:") ?? false;
      const cookie = startSession(form.get("token") ?? "", token, isSecure);
      if (cookie === null) return htmlReply(layout(signInPage(next, true), "public"), 403);
      return redirect(next, cookie);
    }
    case "POST /sign-out":
      return redirect("/", ENDED_SESSION);
    default:
      return null;
  }
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  const body = await getRawBody(request, { limit: MAX_FORM_BYTES, encoding: "utf8" }).catch(() => {
    const message = `The form was cut short, or is over ${MAX_FORM_BYTES} bytes.`;
    throw new Problem(413, message, { connection: "close" });
  });
  return new URLSearchParams(body);
}

function localPath(path: string | null): string {
  return path !== null && LOCAL_PATH.test(path) ? path : "/";
}

function redirect(location: string, cookie: string): Reply {
  return { status: 303, headers: { location, "set-cookie": cookie }, body: "" };
}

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
