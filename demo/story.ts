import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parse } from "yaml";
import { readText } from "../src/cli/read-input.js";
import { DAY } from "../src/history/incident.js";
import { mayBeReport } from "../src/report/parse-report.js";
import type { ChangedFile } from "../test/support/github/index.js";
import { llvmComment } from "../test/support/llvm-comment.js";

export interface Episode {
  number: number;
  title: string;
  body?: string;
  files: (string | ChangedFile)[];
  mergedAt: number;
  reports: string[];
}

type Written = Omit<Episode, "mergedAt" | "reports"> & {
  daysAgo: number;
  reports?: [builder: string, worker: string, log: string][];
};

const HOUR = DAY / 24;
export const example = (name: string) =>
  readFileSync(new URL(`examples/${name}`, import.meta.url), "utf8");

export function exampleStory(): Episode[] {
  return (parse(example("story.yml")) as Written[]).map(({ daysAgo, reports = [], ...pull }) => {
    const paths = pull.files.map((file) => (typeof file === "string" ? file : file.path));
    const projects = [...new Set(paths.map((path) => path.split("/")[0]))].join();
    return {
      ...pull,
      mergedAt: Date.now() - daysAgo * DAY - HOUR,
      reports: reports.map(([builder, worker, log], index) => {
        const url = `https://buildbot.example.org/#/builders/${index + 1}/builds/${pull.number}`;
        return llvmComment(example(log), { builder, worker, projects, url });
      }),
    };
  });
}

/** Each file is a report on a pull request of its own, whose change is unknown. */
export function storyOf(files: string[]): Promise<Episode[]> {
  const episodes = files.map(async (file, index) => {
    // npm runs a script in the package's folder, wherever it was asked from.
    const text = await readText(resolve(process.env.INIT_CWD ?? ".", file));
    return {
      number: index + 1,
      title: basename(file),
      files: [],
      mergedAt: Date.now() - (files.length - index) * HOUR,
      reports: [mayBeReport(text) ? text : `\`\`\`\n${text}\n\`\`\``],
    };
  });
  return Promise.all(episodes);
}
