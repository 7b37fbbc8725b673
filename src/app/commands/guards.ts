import { LRUCache } from "lru-cache";
import { isTriager, standingNeeded, type Command } from "../../commands/command.js";
import { replies } from "../../comment/replies.js";
import { countCommands, type PendingCommand } from "../../store/commands.js";
import type { SyncContext } from "../sync/sync-context.js";
import { refuseWith, type CommandAnswer, type CommandContext } from "./answer.js";

const WINDOW_MINUTES = 10;
const WINDOW = WINDOW_MINUTES * 60_000;
const ALLOWANCE = { anyone: 10, triager: 60 };

/** So that a flood costs one look at its author's role. A permission is always checked afresh. */
const allowances = new LRUCache<string, number>({ max: 1000, ttl: WINDOW });

/** Null within the allowance. Past it, one notice and then silence. */
export async function checkAllowance(
  context: SyncContext,
  comment: PendingCommand,
): Promise<CommandAnswer[] | null> {
  const { services, repository, remote } = context;
  const count = await countCommands(services.db, repository.id, comment, WINDOW);
  if (count <= ALLOWANCE.anyone) return null;

  const person = `${repository.id} ${comment.author}`;
  if (!allowances.has(person)) {
    allowances.set(
      person,
      isTriager(await remote.roleOf(comment.author)) ? ALLOWANCE.triager : ALLOWANCE.anyone,
    );
  }
  const allowance = allowances.get(person) ?? ALLOWANCE.anyone;
  if (count <= allowance) return null;
  return count === allowance + 1 ? [refuseWith(replies.slowDown(allowance, WINDOW_MINUTES))] : [];
}

/** Null if the comment's author may give the command. */
export async function checkPermission(
  { comment, row, remote }: CommandContext,
  verb: Command["verb"],
  needed = standingNeeded(verb),
): Promise<CommandAnswer | null> {
  if (needed === "anyone") return null;
  if (needed === "author" && comment.author.toLowerCase() === row.author?.toLowerCase())
    return null;
  return isTriager(await remote.roleOf(comment.author))
    ? null
    : refuseWith(replies.refused(verb, needed));
}
