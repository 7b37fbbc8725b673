import fc from "fast-check";
import { filesOfDiff } from "../../src/verdict/change.js";

const HUNK = "@@ -1,2 +1,2 @@\n kept\n-old\n+new";
const diffOf = (path, hunk = HUNK) =>
  `diff --git a/${path} b/${path}\nindex 1a2b3c4..5d6e7f8 100644\n--- a/${path}\n+++ b/${path}\n${hunk}\n`;

test("colours and CRLF change nothing", () => {
  const coloured = diffOf("lib/a.c").replace(/^.+$/gm, (line) => `\x1b[1m${line}\x1b[m`);
  for (const text of [coloured, diffOf("lib/a.c").replaceAll("\n", "\r\n")])
    expect(filesOfDiff(text)).toEqual([{ path: "lib/a.c", patch: HUNK }]);
});

test("a path that git quoted is spelled out", () => {
  const [from, to] = ["a", "b"].map((side) => String.raw`"${side}/lib/caf\303\251.c"`);
  const diff = `diff --git ${from} ${to}\n--- ${from}\n+++ ${to}\n${HUNK}\n`;
  expect(filesOfDiff(diff)).toEqual([{ path: "lib/café.c", patch: HUNK }]);
});

test("a patch's message and signature hold no files", () => {
  const mail = `Subject: [PATCH] Tidy\n\n--- two\n+++ three\n---\n${diffOf("a.c")}-- \n2.39.5\n`;
  expect(filesOfDiff(mail)).toEqual([{ path: "a.c", patch: HUNK }]);
});

test("whatever a hunk's lines say, they stay in their file", () => {
  const line = fc.constantFrom(
    "-- a/b.c",
    "++ b/b.c",
    "diff --git a/b b/b",
    "@@ -1 +1 @@",
    "",
    "x",
  );
  const lines = fc.array(line, { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (removed, added) => {
      const patch = [
        `@@ -1,${removed.length} +1,${added.length} @@`,
        ...removed.map((text) => `-${text}`),
        ...added.map((text) => `+${text}`),
      ].join("\n");
      expect(filesOfDiff(diffOf("my file.c", patch) + diffOf("z.c"))).toEqual([
        { path: "my file.c", patch },
        { path: "z.c", patch: HUNK },
      ]);
    }),
    { seed: 1 },
  );
});
