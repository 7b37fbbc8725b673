import { AnswerTooLarge, NotFound } from "./buildbot-error.js";
import type { MasterApi } from "./master-api.js";
import type { Log } from "./resources.js";

export interface Allowance {
  bytes: number;
  /** In epoch milliseconds. */
  deadline: number;
  linesPerRequest: number;
}

const TIMEOUT_HEADER = /^hcommand timed out/;

/** Reads a log from its end backwards, until its start or until the allowance is spent. */
export async function readTail(
  api: MasterApi,
  log: Log,
  { bytes, deadline, linesPerRequest }: Allowance,
): Promise<{ text: string; isWhole: boolean }> {
  const pages: string[] = [];
  let unread = log.num_lines;
  let pageSize = linesPerRequest;
  let room = bytes;
  while (unread > 0 && room > 0 && Date.now() < deadline) {
    const count = Math.min(pageSize, unread);
    const content = await api.lines(log, unread - count, count).catch((error: unknown) => {
      if (error instanceof AnswerTooLarge && count > 1) return null;
      if (error instanceof NotFound) return "";
      throw error;
    });
    if (content === null) {
      pageSize = Math.ceil(count / 8);
      continue;
    }
    // Buildbot is deleting the log, or has not stored all of it yet.
    if (content === "") break;
    const page = lastLines(content, room);
    pages.unshift(log.type === "s" ? outputOf(page) : page);
    if (page.length < content.length) break;
    room -= page.length;
    unread -= count;
  }
  return { text: pages.join(""), isWhole: unread === 0 };
}

function lastLines(text: string, room: number): string {
  if (text.length <= room) return text;
  const cut = text.indexOf("\n", text.length - room - 1);
  return cut === -1 ? "" : text.slice(cut + 1);
}

/** Each line starts with its stream: `o`, `e`, or `h` for headers, which list the environment. */
function outputOf(page: string): string {
  return page
    .split("\n")
    .filter((line) => line.startsWith("o") || line.startsWith("e") || TIMEOUT_HEADER.test(line))
    .map((line) => `${line.slice(1)}\n`)
    .join("");
}
