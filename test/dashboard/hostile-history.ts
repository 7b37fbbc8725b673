import { NOTHING_POSTED } from "../../src/decide/plan.js";
import { crashLog, REPO, type Dashboard } from "./start-dashboard.js";

export const MARKUP = `'"><img src=x onerror=alert(1)><script>alert(1)</script></title></svg>`;
const SCRIPT_URL = "javascript:alert(1)";
const LONG_WORD = "W".repeat(90);

/** Markup and a word too long for a phone in every text, and a script in every address. */
export async function fillHostile({ db, report, mark, fact }: Dashboard) {
  const text = `${MARKUP}\u202e${LONG_WORD}`;
  const at = "2024-05-01T10:00:00Z";
  const signature = {
    ...{ id: "hostile", title: MARKUP, explanation: `${text} {rest}`, advice: text },
    match: { message: "first (?P<rest>.*)" },
    references: [{ url: "https://example.org/", note: MARKUP }],
  };
  await fact({
    fact: "repository",
    isPrivate: false,
    config: JSON.stringify({ signatures: [signature] }),
  });
  const names = {
    builder: text,
    worker: text,
    record: { title: text, author: text, url: SCRIPT_URL },
  };
  const first = await report(1, at, crashLog(`first ${text}`, `LLVM :: ${text}`), names);
  const second = await report(2, at, crashLog(`second ${text}`), names);
  await report(3, at, crashLog(`third ${text}`), names);

  const said = { author: text, note: text, url: SCRIPT_URL, anchor: first.anchor };
  const other = { number: 2, url: SCRIPT_URL, anchor: second.anchor };
  await mark("caused", 1, at, said);
  await mark("worker", 1, at, { ...said, anchor: null, worker: text });
  await mark("same-as", 1, at, { ...said, other });
  await fact({ fact: "outcome", kind: "reverted", number: 1, at, byCommit: text, url: SCRIPT_URL });

  const posted = {
    ...NOTHING_POSTED,
    comment: { id: 1, url: SCRIPT_URL, digest: "", blame: "unclear" },
  };
  await db
    .updateTable("threads")
    .set({ posted: JSON.stringify(posted) })
    .execute();
  await db.updateTable("reports").set({ build_url: SCRIPT_URL }).execute();
  return { repository: REPO, fingerprint: first.fingerprint };
}
