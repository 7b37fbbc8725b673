import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import {
  configJsonSchema,
  DEFAULT_CONFIG,
  isIgnoredBuilder,
  isReporter,
} from "../../src/config/config.js";
import {
  checkConfig,
  describeProblem,
  fallbackFor,
  parseConfig,
} from "../../src/config/parse-config.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const signature = (pattern) =>
  `signatures:\n  - id: own\n    title: Own\n    explanation: Known.\n    match:\n      message: '${pattern}'\n`;

test.each(["", "# Nothing yet\n", "signatures:\n"])("%j gives the defaults", (text) => {
  expect(parseConfig(text).config).toEqual(DEFAULT_CONFIG);
});

test("a config as people type it", () => {
  const { config } = parseConfig(
    "\ufeffmode: ' Dry-Run'\r\n\r\nreporters: '@Our-CI'\r\nignoreBuilders: [staging-*]\r\n",
  );

  expect(config.mode).toBe("dry-run");
  expect(
    ["our-ci", "our-ci[bot]", "llvm-ci"].map((login) =>
      isReporter(config, { author: login, body: "" }),
    ),
  ).toEqual([true, true, false]);
  expect(["Staging-arm", "arm-staging"].map((name) => isIgnoredBuilder(config, name))).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["reporters: [a]\nmode: loud", /^line 2, mode: .*"comment"/],
  ["\n\nreporter: [a]", /^line 3, reporter: There is no such key/],
  ["mode: comment\nreporters: [a", /^line 2: /],
  [
    "components:\n  a:\n    paths: a\n    needs: [b]",
    /^line 4, components\.a\.needs\[0\]: There is no component named b/,
  ],
  [signature("(?=x)"), /^line 6, signatures\[0\]\.match\.message: /],
  [signature("(a{30}){30}"), /^line 6, signatures\[0\]\.match\.message: /],
  ["mode: *missing", /^line 1: .*alias/],
  ["#".repeat(300_000), /over the limit of 256 KB/],
])("a broken config is explained with its key and line (%#)", (text, expected) => {
  const { config, problems } = parseConfig(text);
  expect(config).toBeNull();
  expect(describeProblem(problems[0])).toMatch(expected);
});

test("config.schema.json is current; `npm run schema` writes it", () => {
  expect(JSON.parse(read("config.schema.json"))).toEqual(configJsonSchema());
});

test.each(["docs/configuration.md", "docs/signatures.md"])(
  "the example in %s is valid, also by the JSON Schema",
  (page) => {
    const [, text] = /```yaml\n([^]*?)```/.exec(read(page));
    const { config, problems } = parseConfig(text);
    const isValid = new Ajv2020({ strict: false, validateFormats: false }).compile(
      configJsonSchema(),
    );

    expect(problems).toEqual([]);
    expect(checkConfig(text, config, config.disabledSignatures)).toEqual([]);
    expect([isValid(parse(text)), isValid({ mode: "loud" })]).toEqual([true, false]);
  },
);

test("a key whose entries are all commented out counts as unset", () => {
  expect(parseConfig("labels:\n  # unclear: look\ncomponents:\n")).toEqual(parseConfig(""));
});

test.each(["\r\n", "\r"])("lines may end in %j", (ending) => {
  const text = "mode: dry-run\nreporters: [our-ci]\n";
  expect(parseConfig(text.replaceAll("\n", ending))).toEqual(parseConfig(text));
});

test.each([
  ["mode: dryrun", "dry-run"],
  ["mode: dry_run", "dry-run"],
  ["mode: Dry Run # for now", "dry-run"],
  ["mode:dry-run", "dry-run"],
  ["reporters: [a]\nmode:dry-run\n", "dry-run"],
  ["\ufeffMode: dry\u2013run", "dry-run"],
  ["MODE : onDemand", "on-demand"],
])("%j is the mode %s", (text, mode) => {
  expect(parseConfig(text).config.mode).toBe(mode);
});

describe("in place of a broken config", () => {
  const inForce = (broken, lastGood) => {
    expect(parseConfig(broken).config).toBeNull();
    return parseConfig(fallbackFor(broken, lastGood) ?? "").config;
  };

  test.each([
    ["mode: dry-run\nlables: {}", "dry-run"],
    ["reporters: [a\nmode: dry_run", "dry-run"],
    ["mode: quiet", "dry-run"],
    ["mode:", "dry-run"],
    ["mode: [comment]", "dry-run"],
    ["mode = off", "dry-run"],
    ['{"reporters": [], "mode": "off"}', "dry-run"],
    ["mode: comment\nmode: off", "dry-run"],
    ["mdoe: dry-run", "dry-run"],
    ["dryRun: true", "dry-run"],
    [[..."mode: dry-run"].join("\ufffd"), "dry-run"],
    ["mode: on demand\nlables: {}", "on-demand"],
    ["mode: comment # was dry-run\r\nlables: {}", "comment"],
    ["# mode: dry-run\nlables: {}", "comment"],
    ["reporters: [a", "comment"],
  ])("%j leaves the mode %s", (broken, mode) => {
    for (const lastGood of [null, "", "# Nothing\n", "Mode:comment"])
      expect(inForce(broken, lastGood)).toEqual({ ...DEFAULT_CONFIG, mode });
    expect(inForce(broken, "reporters: [ours]")).toMatchObject({ mode, reporters: ["ours"] });
  });

  test("a dry run does not end", () => {
    expect(inForce("mode: comment\nlables: {}", "mode: dry-run").mode).toBe("dry-run");
  });
});
