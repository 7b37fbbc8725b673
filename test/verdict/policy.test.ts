import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { decide } from "../../src/decide/decide.js";
import { DERIVATION_VERSION } from "../../src/decide/read-report.js";
import { toResult } from "../../src/decide/result.js";
import { trustedFacts } from "../../src/store/builds.js";
import { factsWhoseLossClears } from "./remove-a-fact.js";
import { replay } from "./replay.js";

const FIXTURES = new URL("../fixtures/verdicts/", import.meta.url);

describe.each(readdirSync(FIXTURES).filter((name) => name.endsWith(".yml")))("%s", (file) => {
  const stories = parse(readFileSync(new URL(file, FIXTURES), "utf8"));

  test.each(Object.entries(stories))("%s", async (_, story) => {
    const steps = await replay(story);
    const results = steps.map((facts) => toResult(decide(facts)).verdict);
    const judged = story.flatMap(({ verdict, evidence = [] }, index) =>
      verdict ? { expected: { verdict, evidence }, result: results[index] } : [],
    );

    expect(judged).not.toEqual([]);
    for (const { expected, result } of judged) {
      const evidence = result.evidence.map(({ rule }) => rule);
      expect({ verdict: result.blame, evidence }).toEqual(expected);
      for (const { url } of result.evidence) expect(url).toMatch(/^https:/);
    }
    expect(steps.flatMap(factsWhoseLossClears)).toEqual([]);
  });
});

// The policy clears these changes. The App is more careful where it happens to know one more fact.
describe("beyond the policy", () => {
  const lastBlame = async (...story) => decide((await replay(story)).at(-1)).blame;

  test("with no builds to go by, a mark clears only changes that merged after one that met it", async () => {
    const marked = { log: "assertion", day: 2, merged: 1.7, mark: "flaky" };
    const ifMerged = (merged) => lastBlame(marked, { log: "assertion", day: 2.3, merged });

    expect(await ifMerged(1.6)).toBe("unclear");
    expect(await ifMerged(1.8)).toBe("not-this-change");
  });

  test("with no time of merging either, the order of the reports must show the flake to be older", async () => {
    const marked = { log: "assertion", day: 2, builder: "quick", mark: "flaky" };
    const ifReported = (day, builder) =>
      lastBlame(marked, { log: "assertion", day, builder, merged: null });

    expect(await ifReported(2.3, "slow")).toBe("unclear");
    expect(await ifReported(2.3, "quick")).toBe("not-this-change");
    expect(await ifReported(3.3, "slow")).toBe("not-this-change");
  });

  test.each([
    ["lldb/CMakeLists.txt", "unclear"],
    ["lldb/cmake/modules/FindPython.cmake", "unclear"],
    ["lldb/source/Core/CMakeLists.txt", "not-this-change"],
  ])("a component's CMake set-up may reach any other: %s", async (path, blame) => {
    expect(await lastBlame({ log: "mismatch", files: [path] })).toBe(blame);
  });

  test("a docs build may fetch from a host that a document names", async () => {
    const ifAdded = (adds) =>
      lastBlame({ log: "download", builder: "docs", files: [{ path: "docs/install.md", adds }] });

    expect(await ifAdded("curl https://example.org/install.sh")).toBe("unclear");
    expect(await ifAdded("Run the installer.")).toBe("not-this-change");
  });

  const LINE = "UseCache = true;";
  const PATH = "llvm/lib/Support/Table.cpp";
  const editOf = (edit) => ({ files: [{ path: PATH, ...edit }] });

  test("a mark does not clear a change that undoes a revert, whatever its title", async () => {
    const marked = { log: "assertion", mark: "flaky" };
    const revert = { message: 'Revert "Cache leaders (#77)"', ...editOf({ removes: LINE }) };
    const history = [{ built: "passed" }, revert, "this"];
    const ifLanded = (change) => lastBlame(marked, { log: "assertion", history, ...change });

    expect(await ifLanded(editOf({ adds: LINE }))).toBe("unclear");
    expect(await ifLanded(editOf({}))).toBe("unclear");
    expect(await ifLanded({ title: "Cache leaders" })).toBe("unclear");
    expect(await ifLanded(editOf({ adds: "Rows.reserve(Count + 1);" }))).toBe("not-this-change");
  });

  test.each([
    ["a line that it added", editOf({ adds: LINE }), editOf({ adds: LINE })],
    ["a line that it removed", editOf({ removes: LINE }), editOf({ removes: LINE })],
    [
      "a line in a file that has moved",
      editOf({ adds: LINE }),
      editOf({ path: "llvm/lib/ADT/Table.cpp", adds: LINE }),
    ],
    ["its file", editOf({ adds: LINE }), editOf({ adds: "Rows.reserve(Count + 1);" })],
    ["its title", { title: "Cache leaders" }, { title: "Cache leaders (#3)" }],
  ])("a mark does not clear what repeats a reverted change: %s", async (_, original, reland) => {
    const earlier = [
      { log: "assertion", mark: "flaky" },
      { log: "assertion", day: 5, reverted: 5.5, ...original },
    ];
    const ifLanded = (change) => lastBlame(...earlier, { log: "assertion", day: 8, ...change });

    expect(await ifLanded(reland)).toBe("unclear");
    expect(await ifLanded({})).toBe("not-this-change");
  });

  test("another author may land the first change again, whose revert went unheard", async () => {
    const earlier = [{ log: "assertion", ...editOf({ adds: LINE }) }, { log: "assertion" }];
    const ifAdded = (adds) => lastBlame(...earlier, { log: "assertion", ...editOf({ adds }) });

    expect(await ifAdded(LINE)).toBe("unclear");
    expect(await ifAdded("Rows.reserve(Count + 1);")).toBe("not-this-change");
  });

  test("a change may repeat its author's earlier one that met the failure, if that was cut short", async () => {
    const others = [2, 3].map((day) => ({ log: "assertion", day }));
    const ifFirstWas = (first) =>
      lastBlame({ log: "assertion", ...first }, ...others, { log: "assertion", author: "same" });

    expect(await ifFirstWas({ author: "same", complete: false })).toBe("unclear");
    expect(await ifFirstWas({ author: "same" })).toBe("not-this-change");
    expect(await ifFirstWas({ author: "other", complete: false })).toBe("not-this-change");
  });

  test("a build vouches for nobody once an upgrade has lost what the builds around it showed", async () => {
    const history = [{ built: "passed" }, {}, "this", { built: "passed" }, { built: "alike" }];
    const [facts] = await replay([{ log: "assertion", history }]);
    const isWitnessIfReadBy = (fingerprintVersion) => {
      const [report] = facts.reports;
      const build = trustedFacts({ ...report.build, version: 2, fingerprintVersion });
      return decide({ ...facts, reports: [{ ...report, build }] }).entries[0].verdict.isWitness;
    };

    expect(isWitnessIfReadBy(DERIVATION_VERSION)).toBe(true);
    expect(isWitnessIfReadBy(DERIVATION_VERSION - 1)).toBe(false);
  });

  test("a failure that ends with an update of its test is no flake", async () => {
    const earlier = [{ log: "mismatch" }, { log: "mismatch" }];
    const ifEndedBy = (commit) => {
      const history = [{ built: "passed" }, {}, "this", { ...commit, built: "passed" }];
      return lastBlame(...earlier, { log: "mismatch", history });
    };

    expect(await ifEndedBy({ files: ["llvm/test/CodeGen/X86/add.ll"] })).toBe("unclear");
    expect(await ifEndedBy({})).toBe("not-this-change");
  });

  test("a breakage vouches for nobody once a commit that looks like a mend has ended it", async () => {
    const isWitnessIfEndedBy = async (commit, red = [{ built: "alike" }, { built: "alike" }]) => {
      const culprit = editOf({ adds: LINE });
      const history = [
        { built: "passed" },
        culprit,
        "this",
        ...red,
        { ...commit, built: "passed" },
      ];
      const [facts] = await replay([{ log: "assertion", history }]);
      return decide(facts).entries[0].verdict.isWitness;
    };

    expect(await isWitnessIfEndedBy({ files: [PATH] })).toBe(false);
    expect(await isWitnessIfEndedBy({ complete: false })).toBe(false);
    expect(await isWitnessIfEndedBy({})).toBe(true);
    // After one red build, it takes more to tell a mend from a flake that passed again.
    expect(await isWitnessIfEndedBy({ files: [PATH] }, [])).toBe(true);
    expect(await isWitnessIfEndedBy({ files: ["llvm/test/Transforms/GVN/leader.ll"] }, [])).toBe(
      false,
    );
  });

  test("a shared file makes a reland of a change that met the flake only after its revert", async () => {
    const marked = { log: "exit code", mark: "flaky" };
    const edit = editOf({ adds: LINE });
    const history = [{ built: "passed" }, "this", { built: "passed" }];
    const ifMerged = (merged) =>
      lastBlame(
        marked,
        { log: "exit code", day: 5, reverted: 5.5, ...edit },
        { log: "exit code", day: 6, merged, history, ...edit },
      );

    expect(await ifMerged(5.5)).toBe("unclear");
    expect(await ifMerged(5.4)).toBe("not-this-change");
  });

  test("a shared test makes a reland only if a line comes back, or the original had no code", async () => {
    const TEST = "llvm/test/CodeGen/ARM/sub.ll";
    const edit = { path: TEST, adds: "CHECK: sub" };
    const ifReverted = (...files) =>
      lastBlame(
        { log: "mismatch", files, reverted: 1.5 },
        { log: "mismatch", files: [edit], history: [{ built: "alike" }, "this"] },
      );

    expect(await ifReverted(TEST)).toBe("unclear");
    expect(await ifReverted(edit, PATH)).toBe("unclear");
    expect(await ifReverted(TEST, PATH)).toBe("not-this-change");
  });

  test.each([
    ["an earlier failure", [{ built: "passed" }], { built: "alike" }],
    [
      "a bisection",
      [{ built: "passed" }, { tried: ["passed", "passed"] }],
      { tried: ["alike", "alike"] },
    ],
  ])("%s does not vouch across a commit that takes a suspect's line back", async (_, good, red) => {
    const ifBetween = (suspect, edit) => {
      const history = [...good, { ...red, ...editOf(suspect) }, editOf(edit), "this"];
      return lastBlame({ log: "mismatch", history });
    };

    expect(await ifBetween({ adds: LINE }, { removes: LINE })).toBe("unclear");
    expect(await ifBetween({ removes: LINE }, { adds: LINE })).toBe("unclear");
    expect(await ifBetween({ adds: LINE }, { removes: "Rows.clear(All);" })).toBe(
      "not-this-change",
    );
  });

  test("an earlier failure does not vouch across a linked edit to a file of its suspect", async () => {
    const red = [
      { built: "passed" },
      { files: ["llvm/lib/Target/X86/X86Frame.cpp"], built: "alike" },
    ];
    const ifEdited = (path) =>
      lastBlame({ log: "mismatch", history: [...red, { files: [path] }, "this"] });

    expect(await ifEdited("llvm/lib/Target/X86/X86Frame.cpp")).toBe("unclear");
    expect(await ifEdited("llvm/lib/Target/X86/X86Lowering.cpp")).toBe("not-this-change");
  });
});
