import { setTimeout as sleep } from "node:timers/promises";
import { startGitHub } from "../test/support/github/index.js";
import { llvmComment } from "../test/support/llvm-comment.js";
import { startApp, type App } from "../test/support/start-app.js";
import { printTable, type Row } from "./measure.js";

const SIZES = [300, 600];

/** A bad commit can break hundreds of builders, and each reports on the same pull request. */
export async function benchBurst(): Promise<void> {
  const rows: Row[] = [];
  for (const reports of SIZES) {
    const spread = await processorSeconds(reports, reports);
    const together = await processorSeconds(reports, 1);
    rows.push(
      { measure: `Baseline: ${reports} on a pull request each`, result: `${spread.toFixed(1)} s` },
      {
        measure: `${reports} on one pull request`,
        result: `${together.toFixed(1)} s`,
        target: "at most 1.5 times the baseline",
        met: together <= 1.5 * spread,
      },
    );
  }
  printTable("The server's processor time for different reports, sent one after another", rows);
}

async function processorSeconds(reports: number, pullCount: number): Promise<number> {
  const github = await startGitHub({ record: false, hourlyQuota: 1e9 });
  const app = await startApp({ github, env: { LOG_LEVEL: "warn" }, ownProcess: true });
  try {
    const repo = github.addRepo("example/toolchain");
    const pulls = Array.from({ length: pullCount }, () =>
      repo.addPull({ files: ["llvm/lib/IR/Type.cpp"] }),
    );
    const before = await gauge(app, "process_cpu_seconds_total");
    for (let index = 0; index < reports; index++) {
      const log = `llvm/lib/IR/Type.cpp:${index + 1}:7: error: no member named 'get${nameOf(index)}' in 'Type'`;
      const url = `https://buildbot.example.org/#/builders/${index + 1}/builds/1`;
      const body = llvmComment(log, { builder: `builder-${index}`, url });
      await pulls[index % pullCount]?.comment("llvm-ci", body);
    }
    const isDrained = async () => (await gauge(app, "buildbot_triage_jobs")) === 0;
    while (!(await isDrained())) await sleep(500);
    return (await gauge(app, "process_cpu_seconds_total")) - before;
  } finally {
    await app.close();
    await github.close();
  }
}

/** In letters, because a fingerprint ignores digits. */
function nameOf(index: number): string {
  return String(index).replace(/\d/g, (digit) => "ABCDEFGHIJ".charAt(Number(digit)));
}

/** The sum of a metric's series. */
async function gauge(app: App, name: string): Promise<number> {
  const series = (await app.metrics()).matchAll(new RegExp(`^${name}(?:\\{.*\\})? (\\S+)$`, "gm"));
  return [...series].reduce((sum, [, value]) => sum + Number(value), 0);
}
