import type { BuildOptions, History } from "./history.js";

export interface BuildRequest {
  method: "rebuild" | "force";
  revision: string;
  builder: string;
}

interface Call {
  method: BuildRequest["method"];
  params: { revision: string; builderid: number };
}

const text = (name: string) => ({ name, fullName: name, type: "text" });

/** The calls that start builds. The real master's form and sign-in are tested on the real master. */
export class Controls {
  /** Every call that reached the master, whatever it was answered. */
  readonly requests: BuildRequest[] = [];
  /** How a requested build goes. Null leaves the request waiting for a worker. */
  outcome: (request: BuildRequest) => BuildOptions | null = () => ({});
  /** The status of the answer. With 401 or 403 nothing is built. `hang` never answers. */
  status: number | "hang" = 200;

  constructor(private readonly history: History) {}

  describe(path: string): object | undefined {
    if (!path.endsWith("/forceschedulers")) return undefined;
    const codebase = { ...text(""), type: "nested", fields: ["branch", "revision"].map(text) };
    return { forceschedulers: [{ name: "force", all_fields: [text("reason"), codebase] }] };
  }

  call(path: string, { method, params }: Call): void {
    const isRebuild = method === "rebuild";
    const like = this.history.builds.find(({ id, builderId }) =>
      isRebuild ? path === `builds/${id}` : builderId === params.builderid,
    );
    if (!like) throw new Error(`The call names no build or builder: ${path}`);
    const { builder } = like;
    const request = { method, builder, revision: isRebuild ? like.revision : params.revision };
    this.requests.push(request);
    const options = this.status === 401 || this.status === 403 ? null : this.outcome(request);
    if (options)
      this.history.build({ builder, revision: request.revision, forced: !isRebuild, ...options });
  }
}
