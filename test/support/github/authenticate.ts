import { verify } from "node:crypto";
import { Refusal } from "./answer.js";
import { appIdentity } from "./app-identity.js";
import { ANONYMOUS } from "./quotas.js";
import type { Installation, State } from "./state.js";

export interface Caller {
  kind: "app" | "installation" | "user" | "anonymous";
  /** The author of what it writes. */
  login: string;
  /** Whose quota it spends. */
  account: string;
  installation?: Installation;
}

const CREDENTIALS = /^(?:bearer|token) (\S+)$/i;
const JWT = /^([\w-]+\.([\w-]+))\.([\w-]+)$/;

export function authenticate(state: State, authorization: string | undefined): Caller {
  if (!authorization) return { kind: "anonymous", login: ANONYMOUS, account: ANONYMOUS };
  const token = CREDENTIALS.exec(authorization)?.[1] ?? "";
  const { login } = appIdentity;
  const holder = state.tokens.get(token);
  if (holder && "login" in holder) return { kind: "user", ...holder, account: holder.login };
  if (holder && state.isLive(holder)) {
    return { kind: "installation", login, account: holder.owner, installation: holder };
  }
  if (isAppJwt(token)) return { kind: "app", login, account: login };
  throw new Refusal(401, "Bad credentials");
}

function isAppJwt(token: string): boolean {
  const [, signed, claims, signature] = JWT.exec(token) ?? [];
  if (!signed || !claims || !signature) return false;
  const { publicKey, id, clientId } = appIdentity;
  if (!verify("sha256", Buffer.from(signed), publicKey, Buffer.from(signature, "base64url"))) {
    return false;
  }
  const { iss, exp } = JSON.parse(Buffer.from(claims, "base64url").toString()) as {
    iss: string | number;
    exp: number;
  };
  return [String(id), clientId].includes(String(iss)) && exp * 1000 > Date.now();
}
