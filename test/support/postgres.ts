import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { waitFor } from "./github/index.js";
import { reservePort } from "./reserve-port.js";

const DEBIAN_ROOT = "/usr/lib/postgresql";

/** A PostgreSQL server of its own on loopback, from `POSTGRES_BIN` or Debian's package. */
export async function startPostgres() {
  const bin = process.env.POSTGRES_BIN ?? debianBin();
  const folder = mkdtempSync(join(tmpdir(), "buildbot-triage-postgres-"));
  const port = await reservePort();
  const options = { cwd: folder, ...unprivilegedUser() };
  if (options.uid !== undefined) chownSync(folder, options.uid, options.gid);
  execFileSync(
    join(bin, "initdb"),
    ["-D", folder, "-U", "triage", "-A", "trust", "-E", "UTF8", "-N"],
    options,
  );

  const urlOf = (database: string) => `postgres://triage@127.0.0.1:${port}/${database}`;
  const query = async (text: string, url = urlOf("postgres")) => {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };
  let stop = () => Promise.resolve();
  const start = async () => {
    const flags = ["-D", folder, "-h", "127.0.0.1", "-p", String(port), "-k", folder];
    const server = spawn(join(bin, "postgres"), flags, { ...options, stdio: "ignore" });
    const exit = once(server, "exit");
    stop = async () => {
      server.kill("SIGINT");
      await exit;
    };
    await waitFor(() => query("select 1").catch(() => null), { what: "PostgreSQL to start" });
  };
  await start();

  const poolers: ChildProcess[] = [];
  let databases = 0;
  return {
    query,
    start,
    stop: () => stop(),
    async createDatabase(): Promise<string> {
      const name = `triage_${++databases}`;
      await query(`create database ${name}`);
      return urlOf(name);
    },
    /** Starts PgBouncer in transaction mode, and gives the database's URL through it. */
    async throughPgBouncer(url: string): Promise<string> {
      const pooled = new URL(url);
      pooled.port = String(await reservePort());
      const settings = `[databases]
* = host=127.0.0.1 port=${port} user=triage
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${pooled.port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
`;
      writeFileSync(join(folder, "pgbouncer.ini"), settings);
      const program = process.env.PGBOUNCER ?? "/usr/sbin/pgbouncer";
      const pooler = spawn(program, ["pgbouncer.ini"], { ...options, stdio: "ignore" });
      poolers.push(pooler);
      await once(pooler, "spawn");
      await waitFor(() => query("select 1", pooled.href).catch(() => null), { what: "PgBouncer" });
      return pooled.href;
    },
    async close(): Promise<void> {
      for (const pooler of poolers) pooler.kill("SIGKILL");
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function debianBin(): string {
  try {
    return join(DEBIAN_ROOT, readdirSync(DEBIAN_ROOT).sort().at(-1) ?? "", "bin");
  } catch (cause) {
    throw new Error(
      "Install Debian's postgresql, or set POSTGRES_BIN to the folder that holds initdb",
      { cause },
    );
  }
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | { uid?: undefined; gid?: undefined } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}
