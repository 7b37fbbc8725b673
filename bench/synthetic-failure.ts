import { fingerprinted, type Fingerprinted } from "../src/history/fingerprint.js";
import type { Failure } from "../src/log/failure.js";

type Random = () => number;

const VERBS = ["lower", "fold", "emit", "visit", "select", "combine", "expand", "verify"];
const NOUNS = ["Vector", "Loop", "Branch", "Store", "Call", "Frame", "Shuffle", "Range", "Alias"];
const TARGETS = ["X86", "AArch64", "RISCV", "AMDGPU", "PowerPC", "WebAssembly"];

/** Park and Miller's generator. */
export function seededRandom(seed: number): Random {
  let state = seed + 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Favours the first items, as failures favour a few builders and files. */
export function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random() ** 2 * items.length)] as T;
}

/** Each `id` has a fingerprint of its own, while tools, passes, files and frames are shared. */
export function syntheticFailure(id: number, random: Random): Fingerprinted {
  const name = `${pick(VERBS, random)}${pick(NOUNS, random)}${spell(id)}`;
  const target = pick(TARGETS, random);
  const unit = `${target}${pick(NOUNS, random)}Lowering`;
  const source = { file: `llvm/lib/Target/${target}/${unit}.cpp`, line: 20 + (id % 900) };
  const path = `CodeGen/${target}/${name.toLowerCase()}.ll`;
  const tests = [`LLVM :: ${path}`];
  const at = `${source.file}:${source.line}`;
  const roll = id === 1 ? 0 : random();

  if (roll < 0.3) {
    const message = `${name}(Node) && "the operand should have been legalised by now"`;
    const functions = [`${unit}::${name}`, `${unit}::run`, "llvm::FPPassManager::runOnFunction"];
    return failure(`llc: ${at}: Assertion \`${message}' failed.`, {
      ...{ kind: "crash", message, tests, location: source, tool: "llc" },
      summary: `Assertion failed: ${message}`,
      function: `${unit}::${name}`,
      frames: functions.map((each) => ({ function: each, file: null, line: null })),
      pass: `${target} Instruction Selection`,
    });
  }
  if (roll < 0.65) {
    const message = `CHECK: expected string not found in input: call ${name}`;
    const location = { file: `llvm/test/${path}`, line: source.line };
    const text = `${location.file}:${location.line}:10: error: ${message}`;
    return failure(text, { kind: "test-mismatch", message, tests, location, tool: "FileCheck" });
  }
  if (roll < 0.8) {
    const message = `no member named '${name}' in 'llvm::${unit}'`;
    return failure(`${at}:7: error: ${message}`, {
      ...{ kind: "compile-error", message, location: source, symbols: [name] },
      targets: [`lib/Target/${target}/${unit}.cpp.o`],
    });
  }
  if (roll < 0.9) {
    const message = `undefined symbol: llvm::${name}()`;
    return failure(`ld.lld: error: ${message}`, {
      ...{ kind: "link-error", message, symbols: [`llvm::${name}`], tool: "ld.lld" },
      targets: ["bin/llc"],
    });
  }
  return failure(null, { kind: "timeout", message: "", summary: `${path} timed out`, tests });
}

function failure(text: string | null, known: Partial<Failure> & Pick<Failure, "kind" | "message">) {
  return fingerprinted({
    summary: known.message,
    cause: text === null ? null : { line: 12, text },
    context: text ?? "",
    location: null,
    function: null,
    frames: [],
    tests: [],
    targets: [],
    symbols: [],
    tool: null,
    pass: null,
    command: null,
    reproduce: null,
    workerFault: null,
    certain: true,
    ...known,
  });
}

/** In syllables, since a fingerprint leaves numbers out. */
function spell(id: number): string {
  const syllables = ["Ka", "Lo", "Mi", "Nu", "Po", "Ri", "Su", "To", "Vi", "Zo"];
  return String(id).replace(/\d/g, (digit) => syllables[Number(digit)] ?? "");
}
