import type { IncomingMessage, ServerResponse } from "node:http";
import type { Signature } from "../signatures/signature.js";
import type { Database } from "../store/tables.js";
import { viewerOf } from "./access.js";
import { pagingSchema, readParameters } from "./parameters.js";
import { listRepositories } from "./queries/repositories.js";
import { jsonReply, notFound, Problem, send } from "./reply.js";

export function createDashboard({
  db,
  token,
}: {
  db: Database;
  token: string | null;
  catalogue: readonly Signature[];
}) {
  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      const url = URL.parse(`http://dashboard${request.url ?? "/"}`);
      if (url?.pathname !== "/api/v1/repos") throw notFound();
      const paging = readParameters(pagingSchema, url);
      send(response, jsonReply(await listRepositories(db, viewerOf(request, token), paging)));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      send(response, jsonReply({ error: error.message }, error.status));
    }
  };
}
