import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parseCookie, stringifySetCookie } from "cookie";

/** `anonymous` could sign in. `public` could not, as the operator has set no token. */
export type Viewer = "signed-in" | "anonymous" | "public";

const COOKIE = "triage_session";
const COOKIE_OPTIONS = { httpOnly: true, sameSite: "lax", path: "/" } as const;
const SESSION_SECONDS = 14 * 24 * 60 * 60;
const BEARER = /^bearer\s+(.+)$/i;

export const ENDED_SESSION = stringifySetCookie(COOKIE, "", { ...COOKIE_OPTIONS, maxAge: 0 });

export function viewerOf({ headers }: IncomingMessage, token: string | null): Viewer {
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
