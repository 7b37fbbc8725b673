import { bold, bullets, code, link, md, paragraph } from "./markdown.js";
import { renderMarked } from "./markers.js";
import { counted, date } from "./words.js";

export const WORKERS_KEY = "workers";
const MOST_LISTED = 50;

interface BadWorker {
  worker: string;
  admin: string | null;
  since: number;
  latest: { url: string; summary: string };
}

/** The comment that lists the workers which keep failing. */
export function renderBadWorkers(workers: BadWorker[]): string {
  if (workers.length === 0)
    return renderMarked([paragraph(bold(md`No worker keeps failing now.`))], WORKERS_KEY);
  const items = workers.slice(0, MOST_LISTED).map(({ worker, admin, since, latest }) => {
    const keeper = admin === null ? [] : md`, kept by ${code(admin)}`;
    const build = link(md`a build`, latest.url);
    return md`${code(worker)}${keeper}, since ${date(since)}: ${code(latest.summary)} in ${build}.`;
  });
  const lead = md`Every build fails on ${counted(workers.length, "worker")}, through no commit's fault.`;
  return renderMarked([paragraph(bold(lead)), bullets(items)], WORKERS_KEY);
}
