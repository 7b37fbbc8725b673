import { anyPattern } from "../text/any-pattern.js";
import { oneLine, type Parser } from "./parser.js";

const FORMS = {
  gpu: anyPattern(
    /(?:AMDGPU|CUDA|HIP|PluginInterface"?|OFFLOAD) (?:fatal )?(?:error|ERROR|failed with)\b.*/,
    /(?:(?:Lib)?omptarget|Liboffload) (?:fatal )?error\b.*/,
    /^(?!.*: (?:warning|note): ).*\b(?:HSA_STATUS|(?:UR|ZE)_RESULT|PI|CUDA)_ERROR.*/,
    /^(?!.*: (?:warning|note): ).*\b(?:hip|cuda)Error[A-Z].*/,
    /(?:Memory access fault|HW Exception) by GPU.*/,
  ),
  openMP: /OMP: Error #\d+.*/,
  loader: anyPattern(
    /(?:error while loading shared libraries|symbol lookup error|Library not loaded): .*/,
    /version [`'][A-Z]+_[\d.]+' not found.*/,
    /(?<=dyld(?:\[\d+\])?: )(?:[\w-]+ )?[Ss]ymbol (?:'\S+' )?(?:not found|missing).*/,
    /(?<=^\s*ld-elf\S*: ).*|\b(?:0509-\d{3} +Cannot load|0712-001 Symbol) .*/,
  ),
  bolt: /BOLT-ERROR: .*/,
  jit: /(?:JIT session error|Failed to materialize symbols|Symbols not found): .*/,
  fortran: /fatal Fortran runtime error.*|Fortran (?:ERROR STOP|STOP: code [1-9]).*/,
  commandLine:
    /(?:Unknown command line argument|unknown pass name|(?<=: )for the --?\S+ option:) .*/,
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
    "cudaError",
    "failed with",
    "dyld",
    "ld-elf",
    "0509-",
    "0712-",
    " STOP",
    " option: ",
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
