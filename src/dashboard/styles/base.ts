/** Colours, elements and the frame of every page. */
export const BASE_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #ffffff; --well: #f1f3f6; --line: #dde1e7;
  --text: #1b222c; --muted: #586372; --link: #0b5cb8;
  --good: #17653a; --good-well: #e2f4e8; --warn: #7a4a00; --warn-well: #fdf1d6;
  --this-change: #d9532c; --not-this-change: #2f7fd1; --unclear: #b4bcc7;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #171c24; --well: #212833; --line: #2d3643;
    --text: #e4e9f0; --muted: #9ba7b7; --link: #7ab8fb;
    --good: #86d9a6; --good-well: #15301f; --warn: #eec374; --warn-well: #352a12;
    --this-change: #f0784f; --not-this-change: #4c9be8; --unclear: #5d6979;
  }
}

* { box-sizing: border-box; margin: 0; }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 0.875rem/1.5 system-ui, -apple-system, "Segoe UI", "Inter", "Noto Sans", sans-serif;
}
h1 { font-size: 1.5rem; line-height: 1.3; font-weight: 650; }
h1.long { font-size: 1.2rem; margin-bottom: 0.4rem; }
h2 { font-size: 1rem; font-weight: 650; }
h3 { font-size: inherit; }
a { color: var(--link); text-decoration: none; }
a:hover, p:not(.details) a, .events a { text-decoration: underline; text-underline-offset: 0.15em; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
main:focus-visible { outline: none; }
code { font: 0.92em/1.55 ui-monospace, "SF Mono", Menlo, Consolas, monospace; }
:not(pre) > code { background: var(--well); border-radius: 4px; padding: 0.1em 0.35em; }
pre { background: var(--well); border-radius: 6px; padding: 0.75rem 1rem; white-space: pre-wrap; }
summary { color: var(--link); cursor: pointer; width: fit-content; }
details[open] > summary { margin-bottom: 0.5rem; }
time { white-space: nowrap; }
form { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem; }
form > p { flex-basis: 100%; }
input, select, button {
  font: inherit; color: inherit; background: var(--card); height: 2rem; padding: 0 0.65rem;
  border: 1px solid var(--line); border-radius: 6px;
}
input[type="search"], input[type="password"] { flex: 1 1 10rem; min-width: 0; }
::placeholder { color: var(--muted); }
button { background: var(--well); cursor: pointer; }
.muted { color: var(--muted); }

.top, footer, main { padding-inline: max(1rem, 50% - 36rem); }
.top {
  display: flex; flex-wrap: wrap; align-items: center; gap: 0.6rem 1rem; padding-block: 0.65rem;
  min-height: 3.4rem; background: var(--card); border-bottom: 1px solid var(--line);
}
.top nav { display: flex; flex-wrap: wrap; align-items: center; gap: 0 0.6rem; flex: 1 1 11rem; }
.top nav a + a::before { content: "/" / ""; color: var(--muted); margin-right: 0.6rem; display: inline-block; }
.top [role="search"] { flex: 0 1 24rem; }
.brand { display: flex; align-items: center; gap: 0.5rem; color: inherit; font-weight: 650; }
.skip { position: absolute; top: -4rem; left: 1rem; padding: 0.5rem 1rem; background: var(--card); }
.skip:focus { top: 0.5rem; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; padding-block: 1.5rem; }
footer { padding-bottom: 2rem; }
footer a { text-decoration: underline; }

@media (max-width: 46rem) {
  .top [role="search"] { order: 1; flex: 1 1 100%; }
  /* A phone zooms in on any field with smaller text. */
  input, select, button { font-size: 1rem; height: 2.4rem; }
}
`;
