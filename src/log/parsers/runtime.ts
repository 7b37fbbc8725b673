import { oneLine, type Parser } from "./parser.js";

const FORMS = {
  gpu: /(?:(?:AMDGPU|CUDA|PluginInterface"?|omptarget|Libomptarget|Liboffload|OFFLOAD) (?:fatal )?(?:error|ERROR)\b.*|^(?!.*: (?:warning|note): ).*\b(?:HSA_STATUS_ERROR|UR_RESULT_ERROR_|ZE_RESULT_ERROR_|PI_ERROR_|CUDA_ERROR_|hipError[A-Z]).*|Memory access fault by GPU.*|HW Exception by GPU.*)/,
  openMP: /OMP: Error #\d+.*/,
  loader:
    /(?:error while loading shared libraries|symbol lookup error|Library not loaded|dyld(?:\[\d+\])?: Symbol not found): .*|version [`'][A-Z]+_[\d.]+' not found.*/,
  bolt: /BOLT-ERROR: .*/,
  jit: /(?:JIT session error|Failed to materialize symbols): .*/,
  fortran: /fatal Fortran runtime error.*/,
  commandLine:
    /(?:Unknown command line argument |unknown pass name |Symbols not found: \[|[Uu]nable to find target for this triple|No available targets are compatible|unable to get target for ).*/,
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
