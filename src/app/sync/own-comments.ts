import { markerOf, statedBlame } from "../../comment/markers.js";
import type { GitHubApp } from "../../github/github-app.js";
import type { RemoteThread } from "../../github/remote-thread.js";
import type { Comment } from "../../github/schemas.js";

export const TRIAGE_COMMENT = "verdict";

/**
 * The App's comments on one thread, listed at most once a pass. Looking before each POST is what
 * makes a retry harmless when GitHub created a comment but its answer was lost.
 */
export class OwnComments {
  private listing: Promise<Comment[]> | undefined;
  private own: Promise<Map<string, Comment>> | undefined;

  constructor(
    private readonly github: GitHubApp,
    readonly remote: RemoteThread,
  ) {}

  /** Everybody's. */
  all(): Promise<Comment[]> {
    return (this.listing ??= this.remote.comments());
  }

  async find(role: string): Promise<Comment | undefined> {
    return (await (this.own ??= this.collect())).get(role);
  }

  async addOnce(body: string): Promise<Comment> {
    return (await this.find(roleOf(body) ?? "")) ?? this.remote.addComment(body);
  }

  /** A worker that stalled may have posted a twin, in which case the older one stays. */
  private async collect(): Promise<Map<string, Comment>> {
    const byRole = new Map<string, Comment>();
    for (const comment of await this.all()) {
      const role = roleOf(comment.body);
      if (role === null || !(await this.github.wrote(comment))) continue;
      if (byRole.has(role)) await this.remote.deleteComment(comment.id);
      else byRole.set(role, comment);
    }
    return byRole;
  }
}

function roleOf(body: string): string | null {
  return statedBlame(body) === null ? markerOf(body) : TRIAGE_COMMENT;
}
