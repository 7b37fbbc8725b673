import type { IncomingMessage } from "node:http";
import getRawBody from "raw-body";
import { ENDED_SESSION, startSession } from "./access.js";
import { layout } from "./pages/layout.js";
import { signInPage } from "./pages/sign-in.js";
import { htmlReply, Problem, type Reply } from "./reply.js";

const LONGEST_FORM = 16_384;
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
  const body = await getRawBody(request, { limit: LONGEST_FORM, encoding: "utf8" }).catch(() => {
    const message = `The form was cut short, or is over ${LONGEST_FORM} bytes.`;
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
