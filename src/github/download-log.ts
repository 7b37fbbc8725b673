import type { LogState } from "../report/report.js";
import { storableText } from "./schemas.js";

const LIMITS = {
  /** Of a longer log, this much of its end is kept. */
  keptBytes: 25_000_000,
  /** The download stops here, as a log may have no end. */
  readBytes: 200_000_000,
  ms: 60_000,
};
/** Enough to hold the checkout, which says what was built. */
const START_BYTES = 500_000;

export interface JobLog {
  state: LogState;
  /** Its beginning, also when `text` is only its end. */
  start: string;
  text: string;
}

/** Streams a log from the signed link that GitHub gave for it. No credentials are sent. */
export async function downloadLog(url: string, limits = LIMITS): Promise<JobLog> {
  const kept: Uint8Array[] = [];
  let [keptBytes, readBytes] = [0, 0];
  let start: string | null = null;
  try {
    const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(limits.ms) });
    if (!ok || !body) {
      await body?.cancel();
      return { state: status === 410 ? "expired" : "missing", start: "", text: "" };
    }
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      kept.push(chunk);
      keptBytes += chunk.length;
      readBytes += chunk.length;
      if (readBytes > limits.keptBytes) start ??= Buffer.concat(kept, START_BYTES).toString();
      while (keptBytes > limits.keptBytes) keptBytes -= kept.shift()?.length ?? 0;
      if (readBytes > limits.readBytes) break;
    }
  } catch {
    // What came before the break may lack the very failure.
    return { state: start === null ? "missing" : "oversized", start: start ?? "", text: "" };
  }
  const text = storableText.parse(Buffer.concat(kept).toString());
  if (start !== null)
    return { state: "oversized", start, text: text.slice(text.indexOf("\n") + 1) };
  return { state: text.trim() ? "whole" : "missing", start: text.slice(0, START_BYTES), text };
}
