import { totalsByLine, type Toolchain } from "../toolchain.js";

export const ctest: Toolchain = {
  totals: totalsByLine({
    cues: [" tests failed", "(Failed)", "(SEGFAULT)", "(Timeout)", "aborted)"],
    failed: /^\s*\d+% tests passed, (\d+) tests failed/,
    listed: (text) =>
      /^\s*\d+ - (\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/.exec(text)?.[1],
  }),
  echoes: /^The following tests FAILED:|^Errors while running CTest|^\s*\d+\/\d+ Test +#\d+: /,
};
