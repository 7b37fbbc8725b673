import type { IncomingMessage, ServerResponse } from "node:http";
import type { Signature } from "../signatures/signature.js";
import type { Database } from "../store/tables.js";
import { assetAt } from "./assets.js";
import { layout, problemPage } from "./pages/layout.js";
import type { Viewer } from "./queries/repositories.js";
import { searchForPastedLog } from "./pasted-log.js";
import { htmlReply, jsonReply, notFound, Problem, send, type Reply } from "./reply.js";
import { route } from "./routes.js";
import { answerSession, identifyViewer } from "./session.js";

interface Options {
  db: Database;
  token: string | null;
  catalogue: readonly Signature[];
  /** Where the App is installed on GitHub, if that is known. */
  installUrl?: () => Promise<string | null>;
}

const API_PREFIX = /^\/api\/v1(?=\/|$)/;
const TRAILING_SLASH = /\/$/;

/** Serves each page as HTML, and its data as JSON at the same path under `/api/v1`. */
export function createDashboard({ db, token: given, catalogue, installUrl }: Options) {
  const token = given?.trim() || null;

  async function answer(request: IncomingMessage, viewer: Viewer): Promise<Reply> {
    const url = URL.parse(`http://dashboard${request.url ?? "/"}`);
    if (!url) throw notFound();
    const session = token === null ? null : await answerSession(db, request, url, token);
    if (session) return session;
    const path = url.pathname.replace(API_PREFIX, "").replace(TRAILING_SLASH, "");
    if (request.method === "POST" && path === "/search") return searchForPastedLog(request, url);
    if (request.method !== "GET" && request.method !== "HEAD") {
      throw new Problem(405, "The dashboard is read-only.", { allow: "GET, HEAD" });
    }
    const asset = assetAt(url.pathname);
    if (asset) return asset;

    const view = await route(path, { db, catalogue, viewer, url, installUrl });
    return wantsJson(request) ? jsonReply(view.data) : htmlReply(layout(view.page(), viewer, url));
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const viewer = await identifyViewer(db, request, token);
    const reply = await answer(request, viewer).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      const { status, message, headers } = error;
      const told = wantsJson(request)
        ? jsonReply({ error: message }, status)
        : htmlReply(layout(problemPage(error, viewer), viewer), status);
      return { ...told, headers: { ...told.headers, ...headers } };
    });
    send(response, reply);
  };
}

function wantsJson({ url = "" }: IncomingMessage): boolean {
  return API_PREFIX.test(url.split("?")[0] ?? "");
}
