/** Cards, tables and text. */
export const CONTENT_STYLES = `
.title { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: end; gap: 0.75rem; }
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
.notice code { background: none; padding: 0; }
.steps { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; padding: 0; list-style: none; }
.steps pre { margin-top: 0.5rem; }
.pager { display: flex; justify-content: center; gap: 1.5rem; }

.details { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 0.5rem; color: var(--muted); font-size: 0.8rem; }
.summary { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; margin-bottom: 0.15rem; }
.tag { background: var(--well); color: var(--muted); border-radius: 0.7rem; padding: 0.05rem 0.55rem; font-size: 0.75rem; }
a.tag { background: var(--card); color: var(--link); border: 1px solid var(--line); font-size: inherit; }
.known { background: var(--good-well); color: var(--good); }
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
.machine { width: 27%; }

.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.35rem 1rem; }
.facts dt, .events time { color: var(--muted); }
.events { display: grid; gap: 0.5rem; padding: 0; }
.events li { display: grid; grid-template-columns: 6.25rem minmax(0, 1fr); gap: 0.5rem; }
blockquote { border-left: 3px solid var(--line); margin-top: 0.2rem; padding-left: 0.6rem; color: var(--muted); }
.markdown { max-width: 60rem; }
.markdown > * + *, .markdown details > * + * { margin-top: 0.75rem; }
.comment { border-top: 1px solid var(--line); padding-top: 1rem; }
.markdown ul { padding-left: 1.5rem; }
.markdown sub { vertical-align: baseline; color: var(--muted); font-size: 0.8rem; }

@media (max-width: 46rem) {
  .card, .tiles > div { padding-inline: 0.85rem; }
  .tiles { gap: 0.5rem; }
  .tiles strong { font-size: 1.2rem; }
  .choices { flex: 1 1 100%; }
  .choices a { flex: 1; padding: 0.4rem 0.2rem; }
  th, td { padding-left: 0.75rem; }
  .numbers th, .numbers .verdict { white-space: normal; overflow-wrap: normal; }
  .stacking thead { display: none; }
  .stacking tbody tr { display: flex; flex-wrap: wrap; align-items: center; gap: 0.35rem 0.9rem; padding-block: 0.65rem; }
  .stacking :is(th, td) { width: auto; padding: 0; }
  .stacking :is(th, .machine) { flex: 1 1 100%; min-width: 0; }
  .stacking td { font-size: 0.8rem; }
  .stacking .trend { flex: 1 1 100%; }
  .stacking .when { margin-left: auto; }
  [data-label]::before { content: attr(data-label) " "; color: var(--muted); }
}
`;
