import { details, fence, md, paragraph } from "../../src/comment/markdown.js";
import { renderMarked } from "../../src/comment/markers.js";
import { markdown } from "../../src/dashboard/parts/markdown.js";
import { fillHostile, MARKUP } from "./hostile-history.js";
import { pathsOf } from "./sample-history.js";
import { startDashboard } from "./start-dashboard.js";

test("stored and asked text stays text, and only web addresses become links", async () => {
  const dashboard = await startDashboard();
  try {
    const { repository, fingerprint } = await fillHostile(dashboard);
    const asked = encodeURIComponent(MARKUP);
    const searches = [`q=${asked}`, `repo=${asked}&builder=${asked}&worker=${asked}`];
    for (const path of [
      ...pathsOf(repository, fingerprint, 1),
      ...searches.map((it) => `/search?${it}`),
    ]) {
      const page = await dashboard.text(path);
      expect(page).toContain("&lt;img src=x");
      expect(page).not.toMatch(/<img src=x|<script|javascript:|\u202e/);
      expect(await dashboard.text(`/api/v1${path}`)).not.toContain("javascript:");
    }
    const { headers } = await dashboard.get("/");
    expect(headers.get("content-security-policy")).toMatch(
      /^default-src 'none'(?!.*(?:unsafe|script|\*))/,
    );
  } finally {
    await dashboard.close();
  }
});

describe("a comment's Markdown", () => {
  const rendered = (text) =>
    String(markdown(text)).replace(/^<div class="markdown">|<\/div>$/g, "");

  test("keeps its own folds, and loses its marker", () => {
    const comment = renderMarked(
      [paragraph(md`Look`), ...details("Stack", [fence("f<T>()")])],
      "alert",
    );
    expect(rendered(comment)).toBe(
      "<p>Look</p><details><summary>Stack</summary><pre><code>f&lt;T&gt;()</code></pre></details>",
    );
  });

  test.each([
    ["<sub>**a** `b`</sub>", "<p><sub><strong>a</strong> <code>b</code></sub></p>"],
    ["<script>a</script>", "&lt;script&gt;a&lt;/script&gt;"],
    ["a <sub onclick=b>", "<p>a &lt;sub onclick=b&gt;</p>"],
    ["<details><summary><b></summary>", "&lt;details&gt;&lt;summary&gt;&lt;b&gt;&lt;/summary&gt;"],
    ["![a](https://example.org/a.png)", "<p>a</p>"],
    ["[a](javascript:b) [c](data:text/html,d) [e](//example.org)", "<p>a c e</p>"],
    [
      "[a](https://example.org/?b&c)",
      '<p><a href="https://example.org/?b&amp;c" rel="nofollow noreferrer">a</a></p>',
    ],
  ])("%s", (text, expected) => expect(rendered(text)).toBe(expected));
});
