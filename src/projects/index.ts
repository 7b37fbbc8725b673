import { CPYTHON } from "./cpython.js";
import { LLVM } from "./llvm.js";
import type { Project } from "./project.js";

/** CPython comes first, as its logs may name LLVM, with which it builds its JIT. */
export const PROJECTS: readonly Project[] = [CPYTHON, LLVM];
