import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { startGitHub, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { reservePort } from "../support/reserve-port.js";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const LOOPBACK_ONLY = new URL("../support/loopback-only.js", import.meta.url).href;
let folder, main;

// Unpacked outside the checkout, with only the dependencies that it declares.
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "buildbot-triage-"));
  const pack = ["pack", CHECKOUT, "--silent", "--ignore-scripts"];
  const tarball = execFileSync("npm", pack, { cwd: folder, encoding: "utf8" }).trim();
  const installed = join(folder, "node_modules/buildbot-triage");
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xf", tarball, "-C", installed, "--strip-components=1"], { cwd: folder });
  const { bin, dependencies } = JSON.parse(readFileSync(join(installed, "package.json")));
  for (const name of Object.keys(dependencies)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(CHECKOUT, "node_modules", name), link);
  }
  main = join(installed, bin["buildbot-triage"]);
});
afterAll(() => rmSync(folder, { recursive: true }));

test("the package's explain has the catalogue", () => {
  const output = execFileSync(process.execPath, [main, "explain", "--json", "-"], {
    cwd: folder,
    input: LOGS["full disk"],
  });
  expect(JSON.parse(output).failures).toMatchObject([{ signature: expect.any(String) }]);
});

test.each([
  ["serve", () => [main, "serve"]],
  ["probot run", () => ["node_modules/probot/bin/probot.js", "run", "buildbot-triage"]],
])("under %s, the package makes its database and answers a report", async (name, command) => {
  const [github, port] = await Promise.all([startGitHub(), reservePort()]);
  const url = `http://127.0.0.1:${port}`;
  const env = { ...github.env, HOST: "127.0.0.1", PORT: String(port), DATABASE_URL: `${name}.db` };
  const server = spawn(process.execPath, ["--import", LOOPBACK_ONLY, ...command()], {
    cwd: folder,
    env,
    stdio: "ignore",
  });
  try {
    await waitFor(async () => (await fetch(`${url}/readyz`).catch(() => null))?.ok, {
      timeoutMs: 40_000,
    });
    github.webhooks.targets.push(`${url}/api/github/webhooks`);
    const pull = github.addRepo("acme/compiler").addPull();
    await pull.comment("llvm-ci", llvmComment(LOGS.assertion));
    expect((await waitFor(() => pull.appComments[0])).body).toContain("value has no leader");
    expect(await (await fetch(`${url}/repos`)).text()).toContain("acme/compiler");
  } finally {
    server.kill("SIGKILL");
    await github.close();
  }
});
