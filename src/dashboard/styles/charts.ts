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
.bar { height: 0.6rem; }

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
