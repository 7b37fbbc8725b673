// A compiler's crash names the pass that was running, also when its stack has no symbols.
import { basename, dirname } from "node:path/posix";
import type { Failure } from "../../log/failure.js";
import { alteredCode, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";
import type { Link } from "./signal.js";

/** `function(loop(licm))` runs `licm`, and `llvm::GVNPass` is in `GVN.cpp`. */
const WRAPPING = /^.*(?:\(|::)(?=\w)|<.*|\)+$/g;
/** These only run other passes. */
const MANAGER = /Pass ?Manager|Adaptor|^(?:function|cgscc|loop)$/;
const PLAIN_WORD = /^(?:legacy|pass|analysis)$/;
/** `loop-rotate` is in `LoopRotation.cpp`. */
const ENDING = /e$/;
const SHORTEST_PREFIX = 5;
/** The parts that read assembly or machine code run in no pass. */
const BACK_END = /^(?:llvm\/)?lib\/Target\/(\w+)(?:$|\/(?!AsmParser|Disassembler|MCA))/;

export function linkPass(edits: Edits, { pass }: Failure): Link[] {
  const name = pass?.replace(WRAPPING, "");
  if (!name || MANAGER.test(name)) return [];
  return alteredCode(edits).flatMap((path): Link[] => {
    const signal = { rule: "edits-running-pass", path, name } as const;
    if (isFileOfPass(path, name))
      return [{ signal, measure: "tested", value: 1, fact: `pass ${name}` }];
    if (isFolderOfPass(dirname(path), name))
      return [{ signal, measure: "tested", value: 0.6, fact: `beside ${name}` }];
    return [];
  });
}

function isFileOfPass(path: string, pass: string): boolean {
  const words = tellingWords(basename(path).replace(/\..*/, ""));
  const [file, name] = [words.join(""), tellingWords(pass).join("")];
  const start = name.replace(ENDING, "");
  // `instcombine` is in `InstCombineAddSub.cpp`, but `inline` is not in `InlineAsm.cpp`.
  const isTelling = words.length === 1 || name.length > (words[0]?.length ?? 0);
  if (isTelling && start.length >= SHORTEST_PREFIX && file.startsWith(start)) return true;
  // `dse` is in `DeadStoreElimination.cpp`.
  if (words.length > 2 && words.map((word) => word[0]).join("") === name) return true;
  return file === name || (words.length > 1 && name.startsWith(file));
}

/** `slp-vectorizer` is in `Vectorize`, and `X86 DAG->DAG Instruction Selection` in `Target/X86`. */
function isFolderOfPass(directory: string, pass: string): boolean {
  const folder = tellingWords(basename(directory)).join("");
  if (folder.length > 7 && tellingWords(pass).join("").includes(folder)) return true;
  const [target = ""] = pass.toLowerCase().split(/[\s-]/);
  return BACK_END.exec(directory)?.[1]?.toLowerCase() === target;
}

function tellingWords(name: string): string[] {
  return wordsOf(name).filter((word) => !PLAIN_WORD.test(word));
}
