import { readFileSync } from "node:fs";

const FLAGS =
  "-D_GNU_SOURCE -I/b/worker/llvm-project/llvm/include -fno-exceptions -Werror=date-time -O3";

export function fixtureLog(name: string): string {
  return readFileSync(new URL(`../test/fixtures/logs/${name}/log.txt`, import.meta.url), "utf8");
}

function buildLine(index: number): string {
  if (index % 400 === 0) {
    return `/b/worker/llvm-project/llvm/lib/IR/Unit${index}.cpp:12:7: warning: unused variable 'Err' [-Wunused-variable]\n   12 |   int Err;\n      |       ^~~`;
  }
  if (index % 20 === 0)
    return `/usr/bin/clang++ ${FLAGS} -c /b/worker/llvm-project/llvm/lib/IR/Unit${index}.cpp`;
  const name = index % 50 === 1 ? "ErrorHandling" : "SelectionDAGBuilder";
  return `${(index / 9).toFixed(3)} [${index}/64/${index}] Building CXX object lib/CodeGen/CMakeFiles/LLVMCodeGen.dir/${name}${index}.cpp.o`;
}

function testLine(index: number): string {
  const result = index % 12 === 0 ? "UNSUPPORTED" : index % 300 === 1 ? "XFAIL" : "PASS";
  const name = index % 40 === 0 ? "fatal-error-handler" : "vector-shuffle-combining";
  return `${result}: LLVM :: CodeGen/X86/${name}-${index}.ll (${index} of 999999)`;
}

/** A build and then a test run of about this many bytes, with real failures among the tests. */
export function syntheticLog(bytes: number): string {
  const failures = ["lit-cannot-select-internal", "lit-filecheck-bash"].map(fixtureLog);
  const lines: string[] = [];
  for (let index = 0, size = 0; size < bytes; index++) {
    const failure = size > bytes * 0.75 ? failures.pop() : undefined;
    const line = failure ?? (size < bytes / 2 ? buildLine(index) : testLine(index));
    lines.push(line);
    size += line.length + 1;
  }
  return lines.join("\n");
}

const comments = ["x", "y"].map(commentOnAxis);

/** A 15 KB comment in LLVM's layout. No round has the last one's error, so no cache answers it. */
export function syntheticComment(round: number): string {
  return comments[round % comments.length] ?? "";
}

/** It holds a crash's whole stack. */
function commentOnAxis(axis: string): string {
  const header =
    'LLVM Buildbot has detected a new failure on builder `x86_64-linux` running on `worker-1` while building `llvm` at step 6 "test".\n\nFull details are available at: https://buildbot.example.org/#/builders/1/builds/2\n\n```\nStep 6 (test) failure: test (failure)\n';
  const failure = fixtureLog("lit-cannot-select-internal").replaceAll(".id.x", `.id.${axis}`);
  let passes = "";
  for (let index = 1; header.length + passes.length + failure.length < 15_000; index++)
    passes += `${testLine(index)}\n`;
  return `${header}${passes}${failure}\`\`\`\n`;
}
