import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { createGunzip, gunzipSync } from "node:zlib";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import readAll from "raw-body";

export const LARGEST_INPUT = 64 * 1024 * 1024;

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const TOO_LARGE = "it is over the limit of 64 MB; give the failing step's log, or its end";

/** A file's text, or stdin's for `-`. */
export async function readText(source: string): Promise<string> {
  try {
    const length = source === "-" ? undefined : statSync(source).size || undefined;
    const bytes = await readAll(open(source), { limit: LARGEST_INPUT, length });
    const isZipped = bytes.subarray(0, 2).equals(GZIP_MAGIC);
    return decode(isZipped ? gunzipSync(bytes, { maxOutputLength: LARGEST_INPUT }) : bytes);
  } catch (error) {
    throw unreadable(source, error);
  }
}

export class LineTooLong extends Error {}

/** The lines of a plain or gzipped file of any length, which is never held whole. */
export async function* readLines(source: string): AsyncGenerator<string> {
  try {
    const input = Readable.from(limitLineLength(unzipIfZipped(open(source))));
    yield* createInterface({ input, crlfDelay: Infinity });
  } catch (error) {
    throw error instanceof LineTooLong ? error : unreadable(source, error);
  }
}

async function* unzipIfZipped(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = stream[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  const all = async function* () {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  };
  // A pipe may bring one byte at first, and no text starts with this one.
  yield* first.value[0] === GZIP_MAGIC[0] ? pipeline(all, createGunzip(), () => undefined) : all();
}

async function* limitLineLength(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let length = 0;
  for await (const chunk of chunks) {
    const lastBreak = Math.max(chunk.lastIndexOf("\n"), chunk.lastIndexOf("\r"));
    length = lastBreak < 0 ? length + chunk.length : chunk.length - lastBreak - 1;
    if (length > LARGEST_INPUT) throw new LineTooLong();
    yield chunk;
  }
}

export function nameOf(source: string): string {
  return source === "-" ? "stdin" : source;
}

function unreadable(source: string, cause: unknown): Error {
  const {
    code = "",
    errno = 0,
    message,
    type,
  } = cause as NodeJS.ErrnoException & { type?: string };
  const reason =
    type === "entity.too.large"
      ? TOO_LARGE
      : code === "ERR_BUFFER_TOO_LARGE"
        ? `unzipped, ${TOO_LARGE}`
        : code.startsWith("Z_")
          ? `it is a damaged gzip file (${message})`
          : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new Error(`Cannot read ${nameOf(source)}: ${reason}`, { cause });
}

function open(source: string): Readable {
  return source === "-" ? process.stdin : createReadStream(source, { highWaterMark: 1 << 20 });
}
