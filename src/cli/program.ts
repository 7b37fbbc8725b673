import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import type { BackfillOptions } from "./backfill.js";
import type { ExplainFlags } from "./explain.js";
import type { ImportOptions } from "./import.js";
import type { Revisions } from "./read-range.js";
import type { StatusOptions } from "./status.js";
import { keepHeapSmall, optimiseLightly } from "./tune-v8.js";
import type { DatabaseOptions } from "./with-database.js";

const { version, description } = createRequire(import.meta.url)("../../package.json") as Record<
  "version" | "description",
  string
>;

const JSON_OPTION = ["--json", "print one JSON result a line"] as const;

/** Each command loads its own code, so that `explain` does not wait for the server's. */
export function createProgram(): Command {
  const program = new Command("buildbot-triage")
    .description(description)
    .version(version)
    .option("--db <url>", "a SQLite file, :memory: or postgres://… (default: DATABASE_URL)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  const withDb = <Options extends object>(options: Options) => ({
    ...program.opts<DatabaseOptions>(),
    ...options,
  });

  program
    .command("serve")
    .description("run the App, or without APP_ID, register one")
    .option("--smee", "when registering, receive webhooks through a new smee.io channel")
    .action(async (options: { smee?: boolean }) => {
      keepHeapSmall();
      await (await import("./serve.js")).runServer(withDb(options));
    });

  program
    .command("explain")
    .description("triage logs, and store nothing")
    .argument(
      "<source...>",
      "a file (plain or .gz), - for stdin, or the URL of a pull request, issue or build",
    )
    .option(...JSON_OPTION)
    .option("--diff <file>", "the change, as a unified diff")
    .option("--git <dir>", "read commits from this checkout (default with --range: .)")
    .addOption(
      new Option("--range <good..bad>", "rank these commits as suspects")
        .argParser(revisions)
        .conflicts("diff"),
    )
    .option("--author <login>", "the change's author")
    .option("--config <file>", "a repository's config")
    .option(
      "--repo <owner/repo>",
      "with --db, compare with this repository's history",
      repositoryName,
    )
    .option("--no-signatures", "switch the catalogue off")
    .action(async (sources: string[], options: ExplainFlags) =>
      (await import("./explain.js")).explain(sources, withDb(options)),
    );

  program
    .command("status")
    .description("list what is red on a Buildbot master now, and store nothing")
    .argument("<master-url>", "the master's front page")
    .option("--json", "print one JSON breakage a line")
    .option("--git <dir>", "read commits from this checkout instead of GitHub")
    .option("--config <file>", "a repository's config")
    .action(async (master: string, options: StatusOptions) =>
      (await import("./status.js")).status(master, options),
    );

  program
    .command("import")
    .description("triage and store records, in file order")
    .argument("<file>", "one JSON object a line (plain or .gz), or - for stdin")
    .option(...JSON_OPTION)
    .option("--public", "show these repositories on the dashboard without a token")
    .option("--no-signatures", "switch the catalogue off")
    .action(async (file: string, options: ImportOptions) => {
      optimiseLightly();
      await (await import("./import.js")).importFile(file, withDb(options));
    });

  program
    .command("export")
    .description("write the history as lines that import reads back")
    .action(async () => (await import("./export.js")).exportHistory(withDb({})));

  program
    .command("backfill")
    .description("import a repository's past reports from GitHub, with GITHUB_TOKEN")
    .argument("<owner/repo>", "the repository", repositoryName)
    .option(
      "--since <date>",
      "such as 2026-03-01 (default: 90 days ago, or where it stopped)",
      pastDate,
    )
    .action(async (name: string, options: BackfillOptions) =>
      (await import("./backfill.js")).backfill(name, withDb(options)),
    );

  const signatures = program
    .command("signatures")
    .description("list the catalogue, or check a config");
  signatures
    .command("list")
    .description("list the built-in signatures")
    .option("--json", "print one JSON signature a line")
    .action(async (options: { json?: boolean }) =>
      (await import("./signatures.js")).listSignatures(options),
    );
  signatures
    .command("check")
    .description("validate a repository's config, and run its signatures' examples")
    .argument("<file>", "a buildbot-triage.yml")
    .action(async (file: string) => (await import("./signatures.js")).checkSignatures(file));
  signatures
    .command("schema")
    .description("print the JSON Schema of a repository's config")
    .action(async () => (await import("./signatures.js")).printSchema());

  const jobs = program.command("jobs").description("see and retry the jobs that kept failing");
  jobs
    .command("list")
    .description("list the jobs that were set aside")
    .action(async () => (await import("./jobs.js")).listJobs(withDb({})));
  jobs
    .command("retry")
    .description("put them back in the queue")
    .argument("[id...]", "these only")
    .action(async (ids: string[]) => (await import("./jobs.js")).retryJobs(ids, withDb({})));

  program
    .command("doctor")
    .description("check the key, permissions, events, database and Buildbot URLs")
    .action(async () => (await import("./doctor.js")).doctor(withDb({})));

  return program;
}

function repositoryName(value: string): string {
  const name = /^(?:https?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+?)(?:\.git|\/)?$/.exec(value.trim())?.[1];
  if (name === undefined)
    throw new InvalidArgumentError("Give OWNER/REPO, as in llvm/llvm-project.");
  return name;
}

/** As in git, a side that is left out means `HEAD`. */
function revisions(value: string): Revisions {
  const sides = value.split("..").map((side) => side.trim());
  const [good = "", bad = ""] = sides;
  if (sides.length !== 2 || bad.startsWith(".") || good + bad === "")
    throw new InvalidArgumentError("Give GOOD..BAD with two dots, as in v1.2..HEAD.");
  return { good: good || "HEAD", bad: bad || "HEAD" };
}

function pastDate(value: string): number {
  const time = /^\d{4}-\d\d-\d\d(?:T|$)/.test(value.trim()) ? Date.parse(value.trim()) : NaN;
  if (Number.isNaN(time)) throw new InvalidArgumentError("Give it as YYYY-MM-DD.");
  if (time >= Date.now()) throw new InvalidArgumentError("That is in the future.");
  return time;
}
