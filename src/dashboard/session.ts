import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { html } from "@remix-run/html-template";
import { parseCookie, stringifySetCookie } from "cookie";
import getRawBody from "raw-body";
import { deleteSession, isSessionOpen, saveSession } from "../store/sessions.js";
import type { Database } from "../store/tables.js";
import { layout, type Page } from "./pages/layout.js";
import type { Viewer } from "./queries/repositories.js";
import { htmlReply, Problem, type Reply } from "./reply.js";

const COOKIE = "triage_session";
const COOKIE_OPTIONS = { httpOnly: true, sameSite: "lax", path: "/" } as const;
const SESSION_SECONDS = 14 * 24 * 60 * 60;
const BEARER = /^bearer\s+(.+)$/i;
const MAX_FORM_BYTES = 16_384;
/** A second slash or a backslash would make a browser read the rest as another host. */
const LOCAL_PATH = /^\/(?![/\\]|sign-)[!-~]*$/;

export async function identifyViewer(
  db: Database,
  request: IncomingMessage,
  token: string | null,
): Promise<Viewer> {
  if (token === null) return "public";
  if (isSame(BEARER.exec(request.headers.authorization ?? "")?.[1] ?? "", token))
    return "signed-in";
  const session = sessionOf(request);
  return session && (await isSessionOpen(db, digestOf(session, token))) ? "signed-in" : "anonymous";
}

/** Signs a browser in or out. Null for a request about anything else. */
export async function answerSession(
  db: Database,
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
      if (!isSame(form.get("token")?.trim() ?? "", token))
        return htmlReply(layout(signInPage(next, true), "public"), 403);
      const session = randomBytes(32).toString("base64url");
      await saveSession(db, digestOf(session, token), Date.now() + SESSION_SECONDS * 1000);
      const secure = request.headers.origin?.startsWith("https:") ?? false;
      const options = { ...COOKIE_OPTIONS, secure, maxAge: SESSION_SECONDS };
      return redirect(next, stringifySetCookie(COOKIE, session, options));
    }
    case "POST /sign-out": {
      const session = sessionOf(request);
      if (session) await deleteSession(db, digestOf(session, token));
      return redirect("/", stringifySetCookie(COOKIE, "", { ...COOKIE_OPTIONS, maxAge: 0 }));
    }
    default:
      return null;
  }
}

function sessionOf({ headers }: IncomingMessage): string | undefined {
  return parseCookie(headers.cookie ?? "")[COOKIE];
}

/** Only this is stored, so a copy of the database opens nothing, and a new token ends every session. */
function digestOf(session: string, token: string): string {
  return createHmac("sha256", token).update(session).digest("base64url");
}

function isSame(given: string, expected: string): boolean {
  const hash = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(given), hash(expected));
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

function signInPage(next: string, wasRefused: boolean): Page {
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
