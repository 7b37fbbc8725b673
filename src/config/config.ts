import { RE2JS } from "re2js";
import { z } from "zod";
import { hasPremergeMarker } from "../report/llvm-premerge.js";
import { signatureSchema, type Signature } from "../signatures/signature.js";
import { BLAMES } from "../verdict/evidence.js";

export const CONFIG_PATH = ".github/buildbot-triage.yml";
const MOST_SIGNATURES = 100;

const name = z.string().trim().min(1).max(200);
/** A lone value is what people write for a list of one, and a bare key for an empty one. */
const listOf = <T extends z.ZodType>(item: T, most = 200) =>
  z.preprocess(
    (value) => (typeof value === "string" ? [value] : (value ?? [])),
    z.array(item).max(most),
  );

const login = name.overwrite((each) => each.replace(/^@/, ""));
const path = name.overwrite((each) => each.replace(/^\.?\//, "").replace(/\/\*{0,2}$/, ""));

const component = z.strictObject({
  paths: listOf(path).describe("Its directories or files, relative to the repository"),
  suites: listOf(name).default([]).describe("The lit suites that test it"),
  needs: listOf(name).default([]).describe("The components that it is built from or tested with"),
  bootstrap: z.boolean().default(false).describe("Some builder builds all the others with it"),
});

const components = z.record(name, component).superRefine((map, context) => {
  for (const [key, { needs }] of Object.entries(map)) {
    needs.forEach((need, index) => {
      if (Object.hasOwn(map, need)) return;
      const message = `There is no component named ${need}`;
      context.addIssue({ code: "custom", path: [key, "needs", index], message });
    });
  }
});

const signatures = listOf(signatureSchema, MOST_SIGNATURES).superRefine((list, context) => {
  list.forEach(({ id }, index) => {
    if (list.findIndex((other) => other.id === id) === index) return;
    context.addIssue({ code: "custom", path: [index, "id"], message: "This id is used twice" });
  });
});

/** From the one that posts most to the one that posts nothing. */
export const MODES = ["comment", "on-demand", "dry-run"] as const;
export type Mode = (typeof MODES)[number];

/** Also reads `dryrun`, `dry_run` and `Dry Run`. */
export function modeNamed(text: string): Mode | undefined {
  const letters = text.toLowerCase().replace(/[\s_\p{Pd}]/gu, "");
  return MODES.find((mode) => mode.replace("-", "") === letters);
}

const inUsualSpelling = (value: unknown) =>
  typeof value === "string" ? (modeNamed(value) ?? value) : value;

/** A bare key, as is left when its entries are commented out. */
const orUnset = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => value ?? undefined, schema);

export const configSchema = z
  .strictObject({
    mode: z
      .preprocess(inUsualSpelling, z.enum(MODES))
      .default("comment")
      .describe("Answer every report, answer only /triage, or decide and store but post nothing"),
    reporters: listOf(login)
      .default(["llvm-ci", "bedevere-bot"])
      .describe("The logins whose comments are reports"),
    ignoreBuilders: listOf(name)
      .default([])
      .describe("Builders whose reports are left out; * stands for any text"),
    actions: orUnset(z.boolean().default(false))
      .default(false)
      .describe("Also triage failed GitHub Actions runs"),
    workflows: listOf(name)
      .default([])
      .describe("The only workflows to triage, by name or file name; * stands for any text"),
    ignoreWorkflows: listOf(name).default([]).describe("Workflows to leave out, named likewise"),
    premergeReporters: listOf(login)
      .default([])
      .describe("The logins whose comments are reports if they carry LLVM's pre-merge marker"),
    commentsPerHour: orUnset(z.int().min(0).default(20))
      .default(20)
      .describe("The most pull requests and commits that watched builds may notify in an hour"),
    commitComments: orUnset(z.boolean().default(false))
      .default(false)
      .describe("Comment on a direct push that is blamed for a watched build"),
    workersIssue: orUnset(z.int32().min(1).optional())
      .optional()
      .describe("The issue on which to keep one comment about workers that keep failing"),
    signatures: signatures.default([]).describe("The repository's own signatures"),
    disabledSignatures: listOf(name)
      .default([])
      .describe("The ids of built-in signatures to switch off"),
    components: orUnset(components.optional())
      .optional()
      .describe("Which code can reach which tests. Replaces the built-in map of LLVM"),
    autoBisect: orUnset(z.boolean().default(false))
      .default(false)
      .describe(
        "Bisect a lasting failure whose culprit is unclear, on a master in BUILDBOT_CONTROL",
      ),
    autoRevert: orUnset(z.boolean().default(false))
      .default(false)
      .describe("Open a draft revert once builds have proven the culprit"),
    buildsPerDay: orUnset(z.int().min(0).default(40))
      .default(40)
      .describe("The most builds to start in 24 hours"),
    revertsPerDay: orUnset(z.int().min(0).default(3))
      .default(3)
      .describe("The most draft reverts to open in 24 hours"),
    labels: orUnset(z.partialRecord(z.enum(BLAMES), name.max(50)).default({}))
      .default({})
      .describe("The label to put on a pull request for each verdict"),
  })
  .meta({ title: "buildbot-triage", description: `The settings in ${CONFIG_PATH}` });

export type Config = z.output<typeof configSchema>;

export const DEFAULT_CONFIG: Config = configSchema.parse({});

export function configJsonSchema(): unknown {
  return z.toJSONSchema(configSchema, { io: "input" });
}

/** One account posts many checks' comments, so a pre-merge report takes its marker too. */
export function isReporter(config: Config, { author, body }: { author: string; body: string }) {
  if (isListed(config.reporters, author)) return true;
  return isListed(config.premergeReporters, author) && hasPremergeMarker(body);
}

function isListed(reporters: string[], login: string): boolean {
  // An App's login is `name[bot]`, which GitHub's pages show as `name`.
  const spellings = [login, login.replace(/\[bot\]$/, "")].map((each) => each.toLowerCase());
  return reporters.some((reporter) => spellings.includes(reporter.toLowerCase()));
}

export function isIgnoredBuilder({ ignoreBuilders }: Config, builder: string | null): boolean {
  return builder !== null && matchesAny(ignoreBuilders, builder);
}

/** `file` is such as `ci.yml`. */
export function isWatchedWorkflow(config: Config, workflow: { name: string; file: string }) {
  const { actions, workflows, ignoreWorkflows } = config;
  const { name, file } = workflow;
  const isIn = (globs: string[]) =>
    [name, file, `.github/workflows/${file}`].some((each) => matchesAny(globs, each));
  return actions && (workflows.length === 0 || isIn(workflows)) && !isIn(ignoreWorkflows);
}

function matchesAny(globs: string[], text: string): boolean {
  return globs.some((glob) => {
    const parts = glob.toLowerCase().split("*");
    if (parts.length === 1) return parts[0] === text.toLowerCase();
    return RE2JS.matches(parts.map((part) => RE2JS.quote(part)).join(".*"), text.toLowerCase());
  });
}

/** In order of precedence: the repository's own, then the built-in ones that it has not replaced. */
export function signatureSets(config: Config, catalogue: readonly Signature[]) {
  const replaced = new Set([
    ...config.disabledSignatures,
    ...config.signatures.map(({ id }) => id),
  ]);
  const builtIn = replaced.size > 0 ? catalogue.filter(({ id }) => !replaced.has(id)) : catalogue;
  return [config.signatures, builtIn];
}
