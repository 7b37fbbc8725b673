import { DERIVATION_VERSION } from "../../src/decide/read-report.js";
import { startMaster } from "../support/buildbot/master.js";
import { startGitHub, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli, startApp } from "../support/start-app.js";
import {
  findLosses,
  findLossesInOutput,
  findLostLines,
  readFrozen,
  READS_AS_RELEASED,
} from "./frozen.js";

const TABLES = `repositories threads changes comments reports withdrawals builds incidents failures
  features outcomes marks commands messages`.split(/\s+/);
const ACME = "/repos/acme/llvm-project";
const VERDICT = /<!-- buildbot-triage: verdict ([\w-]+) -->$/;

const verdictsOn = (thread) =>
  thread.appComments.flatMap(({ body }) => VERDICT.exec(body)?.[1] ?? []);

/**
 * What an upgrade from the release must do on either database. `createDatabase` gives the URL of
 * an empty one, and `query(url, sql)` gives the rows of one statement, or runs several.
 */
export function upgradeContract(dialect, { createDatabase, query }) {
  const exportOf = async (url) => (await runCli(["export", "--db", url])).stdout;
  const restore = async (masterUrl) => {
    const url = await createDatabase();
    await query(url, readFrozen(`${dialect}.sql`, masterUrl));
    return url;
  };

  test("the database migrates with every row kept, and exports all that the release did", async () => {
    const url = await restore();
    const readRows = async () => {
      const tables = {};
      for (const name of TABLES)
        tables[name] = await query(url, `select * from ${name} order by 1, 2`);
      return tables;
    };
    const before = await readRows();
    const exported = await exportOf(url);

    expect(before.marks).toHaveLength(8);
    expect(findLosses(before, await readRows())).toEqual([]);
    expect(findLostLines(readFrozen(`${dialect}-export.jsonl`), exported)).toEqual([]);
  });

  test("the failures of cleared pull requests count as innocent at once", async () => {
    const url = await restore();
    const cleared = await query(
      url,
      `select failures.id from failures join threads on threads.id = thread_id
      where type = 'pull' and threads.blame = 'not-this-change' and failures.blame = threads.blame
      order by 1`,
    );
    await exportOf(url);
    expect(cleared).not.toEqual([]);
    expect(await query(url, "select id from failures where is_innocent = 1 order by 1")).toEqual(
      cleared,
    );
  });

  test("the release's export imports, and comes out again whole", async () => {
    const url = await createDatabase();
    const input = readFrozen(`${dialect}-export.jsonl`);

    expect(await runCli(["import", "--db", url, "-"], { input })).toMatchObject({ code: 0 });
    expect(findLostLines(input, await exportOf(url))).toEqual([]);
  });

  describe("a server on the release's database", () => {
    let github, master, app, url, repos;
    const get = async (path) => (await fetch(`${app.url}/api/v1${path}`)).json();
    const untilReindexed = () =>
      waitFor(async () => {
        const outdated = `select id from reports where version <> ${DERIVATION_VERSION}`;
        return (await query(url, outdated)).length === 0;
      });

    /** An incident's address holds its fingerprint, so it is looked up through its thread. */
    async function findLossesInApi() {
      const losses = [];
      for (const [path, released] of Object.entries(readCorrectedApi())) {
        let address = path;
        if (path.startsWith(`${ACME}/incidents/`)) {
          const own = released.sightings.items.find((each) => path.endsWith(each.fingerprint));
          const { sightings } = await get(`${ACME}/threads/${own.thread.number}`);
          address = `${ACME}/incidents/${sightings.items[0].fingerprint}`;
        }
        const now = await get(address);
        // A reworded comment is rightly "outdated" until its thread has news.
        if (now.comment?.state === "outdated") now.comment.state = "posted";
        losses.push(...findLossesInOutput({ [path]: released }, { [path]: now }));
      }
      return losses;
    }

    beforeAll(async () => {
      [github, master] = await Promise.all([startGitHub(), startMaster()]);
      repos = restoreScene(github, master);
      url = await restore(master.url);
      app = await startApp({ github, env: { DATABASE_URL: url, BUILDBOT_URLS: master.url } });
      // On PostgreSQL, jobs that were running come back once their claims have expired.
      await waitFor(() => verdictsOn(repos.busy.thread(7)).length > 0, { timeoutMs: 30_000 });
      await untilReindexed();
      await app.idle();
    });
    afterAll(async () => {
      await app?.close();
      await Promise.all([github.close(), master.close()]);
    });

    test("answers the queued reports, and runs the pending command", async () => {
      const { marks } = await get("/repos/busy/llvm-project/threads/1");

      expect([4, 5, 6, 7].map((n) => verdictsOn(repos.busy.thread(n)).length)).toEqual([
        1, 1, 1, 1,
      ]);
      expect(marks).toMatchObject([{ kind: "flaky", note: "said during the outage" }]);
      expect(verdictsOn(repos.busy.thread(1))).toEqual(["not-this-change"]);
    });

    test("applies the queued issue, revert and uninstall, and finishes the backfill", async () => {
      const { outcomes } = await get("/repos/busy/llvm-project/threads/2");
      const sightingsOn = async (path) => (await get(`/repos/${path}`)).sightings?.items.length;

      expect(outcomes).toContainEqual(expect.objectContaining({ kind: "reverted", byNumber: 9 }));
      expect(await sightingsOn("busy/llvm-project/threads/8")).toBe(1);
      expect(await sightingsOn("fresh/llvm-project/threads/1")).toBe(1);
      expect(await query(url, "select id from repositories where name = 'busy/leaving'")).toEqual(
        [],
      );
    });

    test("takes the next look at the build that was being followed", async () => {
      const rounds = await query(url, "select round from builds where url like '%/31/builds/3'");
      expect(rounds[0].round).toBeGreaterThan(1);
    });

    test("lists the job that was set aside, and runs it when asked", async () => {
      const listed = await runCli(["jobs", "list"], { env: app.env });
      expect(listed.stdout).toMatch(/^\S+\tthread\tbusy\/llvm-project#3\tGitHub answered 500.*\n$/);

      await runCli(["jobs", "retry"], { env: app.env });
      await waitFor(() => verdictsOn(repos.busy.thread(3)).length === 1);
    });

    test("gives all the JSON that the release gave", async () => {
      expect(await findLossesInApi()).toEqual([]);
    });

    test("withdraws a clearing that rests on the release's build facts, once it re-indexes", async () => {
      const { verdict } = await get("/repos/followed/llvm-project/threads/1");
      expect(verdict).toBe(READS_AS_RELEASED ? "not-this-change" : "unclear");
    });

    test("keeps every mark when all fingerprints change", async () => {
      await app.stop();
      await query(
        url,
        `update reports set version = 0, reading = replace(reading, '"fingerprint":"', '"fingerprint":"0');
        update threads set numbering = replace(numbering, '"fingerprint":"', '"fingerprint":"0');
        update incidents set fingerprint = '0' || fingerprint;
        update marks set fingerprint = '0' || fingerprint, other_fingerprint = '0' || other_fingerprint;`,
      );
      await app.restart();
      await untilReindexed();
      await app.idle();

      expect(await findLossesInApi()).toEqual([]);
    });

    test("knows the release's comments by their markers, and leaves a muted thread alone", async () => {
      const [unnoted, muted] = [repos.acme.thread(11), repos.acme.thread(12)];
      const idsOn = (thread) => thread.appComments.map(({ id }) => id);
      const [ids, mutedComments] = [idsOn(unnoted), structuredClone(muted.appComments)];
      await query(url, `update threads set posted = null where url = '${unnoted.url}'`);
      for (const thread of [unnoted, muted]) {
        await thread.comment("llvm-ci", llvmComment(LOGS["step timeout"], { builder: "late" }));
      }
      await waitFor(() => unnoted.appComments[0].body.includes("`late`"));
      await app.idle();

      expect(idsOn(unnoted)).toEqual(ids);
      expect(muted.appComments).toEqual(mutedComments);
    });
  });
}

/** The release listed two incidents apart that a maintainer had joined. They are one row now. */
function readCorrectedApi() {
  const api = JSON.parse(readFrozen("api.json"));
  const [kept, joined] = ["f77c1e86b4eeb062", "9f69ab1220c00313"];
  const lists = ["incidents", "unexplained"].flatMap((name) => [
    api[ACME][name],
    api[`${ACME}/${name}`],
  ]);
  for (const list of lists) {
    list.items = list.items.filter(({ fingerprint }) => fingerprint !== joined);
    const at = list.items.findIndex(({ fingerprint }) => fingerprint === kept);
    if (at < 0) continue;
    // With two failures it ranks above the incident that stood before it.
    const [row] = list.items.splice(at, 1);
    list.items.splice(at - 1, 0, { ...row, failures: 2, trend: row.trend.with(-1, 2) });
  }
  return api;
}

/** Fills the stand-ins with what they held when the release stopped. Gives the repositories by owner. */
function restoreScene(github, master) {
  const scene = JSON.parse(readFrozen("scene.json", master.url));
  master.changes.push(...scene.master.changes);
  master.builds.push(...scene.master.builds);

  const repos = {};
  for (const { id, fullName, installation, threads } of scene.repos) {
    const repo = Object.assign(github.addRepo(fullName, { roles: { triager: "triage" } }), { id });
    Object.assign(repo.installation, installation);
    for (const saved of threads) {
      const thread = saved.type === "pull" ? repo.addPull(saved) : repo.addIssue(saved);
      Object.assign(thread, saved);
      for (const comment of thread.comments) repo.comments.set(comment.id, comment);
    }
    repos[repo.owner] = repo;
  }
  // The backfill only reads recent comments.
  const [report] = repos.fresh.thread(1).comments;
  report.createdAt = report.updatedAt = repos.fresh.thread(1).updatedAt = new Date().toJSON();
  // New comments must not take the ids of the restored ones.
  while (repos.acme.state.nextId() < 2000);
  return repos;
}
