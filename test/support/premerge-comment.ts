export interface PremergeResults {
  platform?: "Linux" | "Windows";
  /** Lit's output, by the test's name in JUnit's XML, such as `LLVM.CodeGen/X86/a.ll`. */
  tests?: Record<string, string>;
  /** Ninja's output, by target. */
  targets?: Record<string, string>;
  /** By default the number of `tests`. */
  failed?: number;
  /** LLVM's advisor says that these fail anyway. */
  isExplained?: boolean;
}

/** The comment of LLVM's pre-merge checks. With no failure it is the word of success. */
export function premergeComment(results: PremergeResults = {}): string {
  const { platform = "Linux", tests = {}, targets = {}, isExplained = false } = results;
  const { failed = Object.keys(tests).length } = results;
  const details = (name: string, output: string) => [
    "<details>",
    `<summary>${name}${isExplained ? " (Likely Already Failing)" : ""}</summary>`,
    ...(isExplained ? ["This test is already failing at the base commit."] : []),
    ...["", "```", output, "```", "</details>"],
  ];
  const failures = [
    ...Object.entries(tests).flatMap(([name, output], index) => [
      ...(index === 0 ? ["## Failed Tests"] : []),
      ...["", `### ${name.split(".")[0]}`, ...details(name, output)],
    ]),
    ...Object.entries(targets).flatMap(([name, output]) => details(name, output)),
  ];
  const isGreen = failures.length === 0 && failed === 0;
  return [
    `<!--PREMERGE ADVISOR COMMENT: ${platform}-->`,
    `# :${platform === "Linux" ? "penguin" : "window"}: ${platform} x64 Test Results`,
    "",
    "* 1200 tests passed",
    ...(failed > 0 ? [`* ${failed} test${failed > 1 ? "s" : ""} failed`] : []),
    "",
    ...(isGreen ? [":white_check_mark: The build succeeded and all tests passed."] : failures),
  ].join("\n");
}

/** What lit prints between a failed test's two rules, which is what JUnit's XML holds. */
export function outputOfTest(litFailure: string): string {
  return litFailure.split(/^\*{20}.*$/m)[1]?.trim() ?? "";
}
