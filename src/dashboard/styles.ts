/** Colours, elements and the frame of every page. */
export const BASE_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #ffffff; --well: #f1f3f6; --line: #dde1e7;
  --text: #1b222c; --muted: #586372; --link: #0b5cb8;
  --good: #17653a; --good-well: #e2f4e8; --warn: #7a4a00; --warn-well: #fdf1d6;
  --bad: #a3200f; --bad-well: #fde7e3;
  --this-change: #d9532c; --not-this-change: #2f7fd1; --unclear: #b4bcc7;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #171c24; --well: #212833; --line: #2d3643;
    --text: #e4e9f0; --muted: #9ba7b7; --link: #7ab8fb;
    --good: #86d9a6; --good-well: #15301f; --warn: #eec374; --warn-well: #352a12;
    --bad: #ffa595; --bad-well: #3d1a15;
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
input, select, button, textarea {
  font: inherit; color: inherit; background: var(--card); height: 2rem; padding: 0 0.65rem;
  border: 1px solid var(--line); border-radius: 6px;
}
input[type="search"], input[type="password"] { flex: 1 1 10rem; min-width: 0; }
textarea { flex-basis: 100%; height: auto; padding: 0.5rem 0.65rem; font-family: monospace; }
form + details { margin: 0.75rem 0; }
::placeholder { color: var(--muted); }
button { background: var(--well); cursor: pointer; }
.muted { color: var(--muted); }

.top, .tabs, footer, main { padding-inline: max(1rem, 50% - 36rem); }
.top {
  display: flex; flex-wrap: wrap; align-items: center; gap: 0.6rem 1rem; padding-block: 0.65rem;
  min-height: 3.4rem; background: var(--card); border-bottom: 1px solid var(--line);
}
.top nav { display: flex; flex-wrap: wrap; align-items: center; gap: 0 0.6rem; flex: 1 1 11rem; }
.top nav a + a::before { content: "/" / ""; color: var(--muted); margin-right: 0.6rem; display: inline-block; }
.top [role="search"] { flex: 0 1 24rem; }
.tabs { display: flex; flex-wrap: wrap; gap: 0 1.25rem; background: var(--card); border-bottom: 1px solid var(--line); }
.tabs a { color: var(--muted); padding-block: 0.5rem; border-bottom: 2px solid transparent; }
.tabs [aria-current="page"] { color: var(--text); border-color: var(--link); }
.brand { display: flex; align-items: center; gap: 0.5rem; color: inherit; font-weight: 650; }
.skip { position: absolute; top: -4rem; left: 1rem; padding: 0.5rem 1rem; background: var(--card); }
.skip:focus { top: 0.5rem; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; padding-block: 1.5rem; }
footer { padding-bottom: 2rem; }
footer a { text-decoration: underline; }

@media (max-width: 46rem) {
  .tabs { padding-block: 0.25rem; }
  .tabs a { padding-block: 0.3rem; }
  .top [role="search"] { order: 1; flex: 1 1 100%; }
  /* A phone zooms in on any field with smaller text. */
  input, select, button { font-size: 1rem; height: 2.4rem; }
}
`;

/** Cards, tables and text. */
export const CONTENT_STYLES = `
.title { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: end; gap: 0.75rem; }
.title h2 { font-size: 1.2rem; }
.card + .title { margin-top: 1rem; }
.choices { display: flex; background: var(--card); border: 1px solid var(--line); border-radius: 6px; padding: 2px; }
.choices a { padding: 0.15rem 0.6rem; border-radius: 4px; color: inherit; white-space: nowrap; text-align: center; }
.choices [aria-current="true"] { background: var(--text); color: var(--card); }

.card, .tiles > div { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 0.75rem; padding: 1rem 1.25rem; }
.card > header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 0.25rem 1rem; }
.card > header > div { flex: 1 1 10rem; }
.narrow { width: min(100%, 38rem); margin: 2rem auto; padding: 1.5rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 1rem; }
.tiles { display: flex; flex-wrap: wrap; gap: 1rem; }
.tiles > div { flex: 1 1 9.5rem; padding: 0.75rem 1.25rem; }
.tiles dt { color: var(--muted); }
.tiles strong { font-size: 1.5rem; font-weight: 650; margin-right: 0.2rem; }
.tiles dd > span { display: inline-block; }
.nothing { color: var(--muted); }
.notice, .alert { background: var(--warn-well); color: var(--warn); border-radius: 8px; padding: 0.6rem 1.25rem; }
.notice ul { padding-left: 1.25rem; }
.notice code { background: none; padding: 0; }
.steps { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; padding: 0; list-style: none; }
.steps pre { margin-top: 0.5rem; }
.pager { display: flex; justify-content: center; gap: 1.5rem; }

.details { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 0.5rem; color: var(--muted); font-size: 0.8rem; }
.reason { color: var(--muted); font-size: 0.8rem; }
.summary { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; margin-bottom: 0.15rem; }
.tag { background: var(--well); color: var(--muted); border-radius: 0.7rem; padding: 0.05rem 0.55rem; font-size: 0.75rem; }
a.tag { background: var(--card); color: var(--link); border: 1px solid var(--line); font-size: inherit; }
.known { background: var(--good-well); color: var(--good); }
.red { background: var(--bad-well); color: var(--bad); }
.tag a { color: inherit; text-decoration: underline; }
.missing { background: var(--warn-well); color: var(--warn); }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.5rem 0 0.5rem 1.25rem; text-align: left; font-weight: normal; }
tr > :first-child { padding-left: 0; }
thead th { padding-block: 0 0.35rem; color: var(--muted); font-size: 0.75rem; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
.count, .when, .judged { width: 1%; white-space: nowrap; font-variant-numeric: tabular-nums; }
.count, .when { text-align: right; }
.when { color: var(--muted); }
.trend { width: 9rem; min-width: 9rem; }
.share { width: 32%; }
.total { text-decoration: underline; text-decoration-thickness: 1px; text-underline-offset: 0.2em; }
.machine { width: 27%; }
.breakages :is(th, td) { vertical-align: top; }
.suspects { width: 42%; }
.suspects > div + * { margin-top: 0.5rem; }
.when .details { justify-content: end; }
.suspect-list { display: grid; gap: 0.75rem; padding-left: 1.75rem; }
.suspect-list ul { padding-left: 1.25rem; margin-top: 0.25rem; list-style: disc; }

.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.35rem 1rem; }
.facts dt, .events time { color: var(--muted); }
.events { display: grid; gap: 0.5rem; padding: 0; }
.events li { display: grid; grid-template-columns: 6.25rem minmax(0, 1fr); gap: 0.5rem; }
blockquote { border-left: 3px solid var(--line); margin-top: 0.2rem; padding-left: 0.6rem; color: var(--muted); }
.markdown { max-width: 60rem; }
.markdown > * + *, .markdown details > * + * { margin-top: 0.75rem; }
.comment { border-top: 1px solid var(--line); padding-top: 1rem; }
.planned { border-left: 3px solid var(--line); padding-left: 1rem; margin-bottom: 0.5rem; }
.markdown ul { padding-left: 1.5rem; }
.markdown sub { vertical-align: baseline; color: var(--muted); font-size: 0.8rem; }

@media (max-width: 46rem) {
  .card, .tiles > div { padding-inline: 0.85rem; }
  .tiles { gap: 0.5rem; }
  .tiles strong { font-size: 1.2rem; }
  .choices { flex: 1 1 100%; }
  .choices a { flex: 1; padding: 0.4rem 0.2rem; }
  th, td { padding-left: 0.75rem; }
  .numbers thead th, .numbers .verdict { white-space: normal; overflow-wrap: normal; }
  .stacking thead { display: none; }
  .stacking tbody tr { display: flex; flex-wrap: wrap; align-items: center; gap: 0.35rem 0.9rem; padding-block: 0.65rem; }
  .stacking :is(th, td) { width: auto; padding: 0; }
  .stacking :is(th, .machine, .suspects) { flex: 1 1 100%; min-width: 0; }
  .stacking td { font-size: 0.8rem; }
  .stacking .trend { flex: 1 1 100%; }
  .stacking .when { margin-left: auto; }
  .breakages .when { display: flex; flex-wrap: wrap; gap: 0 0.5rem; margin: 0; }
  [data-label]::before { content: attr(data-label) " "; color: var(--muted); }
}
`;

/** Verdicts are orange, blue and grey, which stay apart for readers who confuse red with green. */
export const CHART_STYLES = `
.this-change { --verdict: var(--this-change); }
.not-this-change { --verdict: var(--not-this-change); }
.unclear { --verdict: var(--unclear); }
.verdict { white-space: nowrap; }
.verdict::before {
  content: ""; display: inline-block; width: 0.7em; height: 0.7em; margin-right: 0.45em;
  border-radius: 50%; background: var(--verdict); forced-color-adjust: none;
}
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; color: var(--muted); font-size: 0.8rem; }

svg { display: block; width: 100%; overflow: visible; }
svg :is(rect, circle) { fill: var(--verdict, var(--muted)); }
svg line { stroke: var(--line); shape-rendering: crispEdges; }
svg text { fill: var(--muted); font-size: 0.72rem; }
.chart { padding: 0.5rem 0 1.25rem 2.75rem; }
.chart svg { height: 10rem; }
.chart g:hover { opacity: 0.75; }
.numbers { font-size: 0.8rem; }
.numbers :is(th, td) { padding-block: 0.2rem; }
.sparkline { height: 1.6rem; border-bottom: 1px solid var(--line); }
.bar { height: 0.6rem; margin-block: 0.3rem 0.1rem; }

.timeline { padding: 0; list-style: none; }
.timeline li { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 2.4fr); align-items: center; gap: 0 1.5rem; padding-right: 0.5rem; }
.timeline svg { height: 1.75rem; }
.timeline circle { stroke: var(--card); }
.ends { display: flex; justify-content: space-between; font-size: 0.75rem; }
.ends :only-child { margin: auto; }

@media (max-width: 46rem) {
  .timeline li { grid-template-columns: minmax(0, 1fr); padding-inline: 0.5rem; }
}
`;
