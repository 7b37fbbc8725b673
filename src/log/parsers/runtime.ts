import { anyPattern } from "../text/any-pattern.js";
import { oneLine, type Parser } from "./parser.js";

const FORMS = {
  gpu: anyPattern(
    /(?:AMDGPU|CUDA|PluginInterface"?|OFFLOAD) (?:fatal )?(?:error|ERROR)\b.*/,
    /(?:(?:Lib)?omptarget|Liboffload) (?:fatal )?error\b.*/,
    /^(?!.*: (?:warning|note): ).*\b(?:HSA_STATUS|(?:UR|ZE)_RESULT|PI|CUDA)_ERROR.*/,
    /^(?!.*: (?:warning|note): ).*\bhipError[A-Z].*/,
    /(?:Memory access fault|HW Exception) by GPU.*/,
  ),
  openMP: /OMP: Error #\d+.*/,
  loader:
    /(?:error while loading shared libraries|symbol lookup error|Library not loaded|dyld(?:\[\d+\])?: Symbol not found): .*|version [`'][A-Z]+_[\d.]+' not found.*/,
  bolt: /BOLT-ERROR: .*/,
  jit: /(?:JIT session error|Failed to materialize symbols|Symbols not found): .*/,
  fortran: /fatal Fortran runtime error.*/,
  commandLine: /(?:Unknown command line argument|unknown pass name) .*/,
  target: /(?:No available targets are compatible|[Uu]nable to (?:get|find) target for ).*/,
};
const ONLY_FOLLOWS =
  /Assertion failure at|Consult https:|Source location information|Compile with|Run with/;

/** Errors that only a running program, its loader or its GPU runtime can print. */
export const runtime: Parser = {
  cues: [
    " error",
    "ERROR",

    "hipError",
    " by GPU",
    "OMP: Error",
    "error while",
    "not loaded",
    "materialize",
    "unknown pass",
    "not found",
    "Unknown command",
    "find target",
    "No available targets",
    "get target",
  ],
  read(text, at) {
    if (ONLY_FOLLOWS.test(text)) return null;
    for (const form of Object.values(FORMS)) {
      const message = form.exec(text)?.[0];
      if (message) return { kind: "runtime-error", role: "cause", ...oneLine(at), message };
    }
    return null;
  },
};
