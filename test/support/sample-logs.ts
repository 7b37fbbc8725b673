// Short logs of each kind that the policy tells apart. The parsers are tested on real tools' logs.

const SOURCE = "/home/worker/build/llvm-project";

export function litFailure(test: string, output: string, result = "FAIL"): string {
  return [
    "PASS: LLVM :: Other/before.ll (1 of 3)",
    `${result}: ${test} (2 of 3)`,
    `******************** TEST '${test}' FAILED ********************`,
    "Exit Code: 1",
    "",
    "Command Output (stderr):",
    "--",
    output,
    "",
    "--",
    "",
    "********************",
    "PASS: LLVM :: Other/after.ll (3 of 3)",
  ].join("\n");
}

export function stackDump(pass: string, frames: string[]): string {
  return [
    "PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/ and include the crash backtrace.",
    "Stack dump:",
    "0.\tProgram arguments: /home/worker/build/bin/opt -passes=gvn -S",
    `1.\tRunning pass '${pass}' on function '@f'`,
    " #0 0x000055d1c0a41f3b llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/home/worker/build/bin/opt+0x41f3b)",
    " #1 0x000055d1c0a3f2a4 SignalHandler(int) Signals.cpp:0:0",
    ...frames.map((frame, index) => ` #${index + 2} 0x000055d1c0b10a${index}0 ${frame}`),
  ].join("\n");
}

const ASSERTION = `opt: ${SOURCE}/llvm/lib/Transforms/Scalar/GVN.cpp:412: void llvm::GVNPass::verifyLeader(llvm::Value*): Assertion \`LeaderTable.count(V) && "value has no leader in this scope"' failed.`;
const CAST = `opt: ${SOURCE}/llvm/include/llvm/Support/Casting.h:578: decltype(auto) llvm::cast(From*) [with To = llvm::PHINode; From = llvm::Value]: Assertion \`isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.`;
const ADD_TEST = ["LLVM :: CodeGen/X86/add.ll", "llvm/test/CodeGen/X86/add.ll"] as const;
const UNDEFINED =
  "ld.lld: error: undefined symbol: llvm::object::readSymbolIndex(llvm::StringRef)\n>>> referenced by llvm-nm.cpp\nclang++: error: linker command failed with exit code 1 (use -v to see invocation)";
const GVN_TEST = "LLVM :: Transforms/GVN/leader.ll";

function mismatch(test: string, file: string, line = 12): string {
  const complaint = `${SOURCE}/${file}:${line}:10: error: CHECK: expected string not found in input`;
  return litFailure(test, `${complaint}\n; CHECK: ret i32 7\n         ^`);
}

/** A test of lld that shows the command which failed. */
const linking = (input: string) =>
  litFailure(
    "lld :: ELF/add.s",
    `RUN: at line 1: /home/worker/build/bin/llvm-mc ${SOURCE}/${input}\nllvm-mc: error: bad operand`,
  );

function failedTarget(target: string, output: string): string {
  return `[7/90] Building ${target}\nFAILED: ${target}\n/usr/bin/clang++ -O2 -o ${target}\n${output}\nninja: build stopped: subcommand failed.`;
}

const leaks = (...functions: string[]) =>
  [
    "==7==ERROR: LeakSanitizer: detected memory leaks",
    ...functions.map(
      (name) =>
        `Direct leak of 8 byte(s) in 1 object(s) allocated from:\n    #0 0x4f1a2b in malloc\n    #1 0x4f2b3c in ${name} ${SOURCE}/llvm/lib/Cache/${name}.cpp:4`,
    ),
    "SUMMARY: AddressSanitizer: 16 byte(s) leaked in 2 allocation(s).",
  ].join("\n\n");

const bareCheck = (line: number) => `___________ test_order ___________
E       AssertionError: 0 != 1

tests/test_order.py:${line}: AssertionError
FAILED tests/test_order.py::test_order - AssertionError: 0 != 1
1 failed in 0.10s`;

export const LOGS = {
  assertion: litFailure(GVN_TEST, ASSERTION),
  "assertion elsewhere": litFailure("LLVM :: Transforms/PhaseOrdering/scope.ll", ASSERTION),
  "assertion on Windows": litFailure(
    GVN_TEST,
    'Assertion failed: LeaderTable.count(V) && "value has no leader in this scope", file C:\\b\\llvm-project\\llvm\\lib\\Transforms\\Scalar\\GVN.cpp, line 415',
  ),
  "bare cast": litFailure(GVN_TEST, CAST),
  "cast with a stack": litFailure(
    "LLVM :: Other/pipeline.ll",
    `${CAST}\n${stackDump("GVN", [
      "(anonymous namespace)::LoopRotateImpl::rewriteUses(llvm::Loop*) LoopRotationUtils.cpp:0:0",
      "(anonymous namespace)::simplifyLatch(llvm::Loop*) Utils.cpp:0:0",
    ])}`,
  ),
  "exit code": litFailure(GVN_TEST, ""),
  mismatch: mismatch(...ADD_TEST),
  "mismatch further down": mismatch(...ADD_TEST, 900),
  "tidy check": mismatch(
    "llvm-libc++-shared.cfg.in :: libcxx/clang_tidy.sh.cpp",
    "libcxx/test/a.cpp",
  ),
  "check of the docs": "--- FAIL: TestDocsUpToDate (0.01s)\n    gen_test.go:40: out of date\nFAIL",
  "check of the options": "--- FAIL: TestOptions (0.01s)\n    gen_test.go:40: out of date\nFAIL",
  "silent checkout": "Step 2 (checkout) failure: update (failure)",
  "refused link":
    "Step 2 (checkout) failure: update (failure)\nerror: unable to create symlink lldb/test/link: Permission denied\nfatal: Could not reset index file to revision 'HEAD'.",
  "full disk in a target": failedTarget("lib/Tables.inc", "tblgen: No space left on device"),
  "lldb mismatch": mismatch("lldb-shell :: Unwind/frame.test", "lldb/test/Shell/Unwind/frame.test"),
  "flang mismatch": mismatch("Flang :: Lower/array.f90", "flang/test/Lower/array.f90"),
  "own input": linking("lld/test/ELF/add.s"),
  "borrowed input": linking("llvm/test/CodeGen/X86/sub.ll"),
  valgrind:
    "==7== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n==7==    at 0x109188: make_cart (cart.c:3)\nPASS: cart\nmake: *** [Makefile:5: abi] Error 1",
  "missing program": "sh: 1: ccache: not found\nprogram finished with exit code 127",
  "unknown suite": mismatch("Vendor :: smoke/boot.c", "vendor/test/smoke/boot.c"),
  "test timeout": litFailure(
    "libomp :: tasking/stress.c",
    "Timeout: Reached timeout of 60 seconds",
    "TIMEOUT",
  ),
  "two timeouts": ["libomp :: tasking/stress.c", "libomp :: worksharing/for.c"]
    .map((test) => litFailure(test, "Timeout: Reached timeout of 60 seconds", "TIMEOUT"))
    .join("\n"),
  "plugin's option": litFailure(
    "LLVM :: Other/pipeline.ll",
    "LLVM ERROR: the option 'mlir-tile-size' is registered more than once",
  ),
  "libc mismatch": mismatch("libc :: src/stdio/puts.c", "libc/test/src/stdio/puts.c"),
  "busy file": failedTarget(
    "include/Attributes.inc",
    "/bin/sh: 1: bin/llvm-tblgen: Text file busy",
  ),
  "unread failures": `${litFailure("libomp :: tasking/stress.c", "Timeout: Reached timeout of 60 seconds", "TIMEOUT")}
Testing Time: 900.00s

Total Discovered Tests: 3000
  Passed   : 2990 (99.67%)
  Timed Out:    1 (0.03%)
  Failed   :    9 (0.30%)`,
  sanitizer: litFailure(
    GVN_TEST,
    `==4021==ERROR: AddressSanitizer: heap-use-after-free on address 0x5020000000b0 at pc 0x55d1c0a41f3b
READ of size 8 at 0x5020000000b0 thread T0
    #0 0x55d1c0a41f3b in llvm::GVNPass::findLeader(unsigned int) ${SOURCE}/llvm/lib/Transforms/Scalar/GVN.cpp:2210:9`,
  ),
  "compile error": failedTarget(
    "lib/IR/CMakeFiles/LLVMCore.dir/Verifier.cpp.o",
    `${SOURCE}/llvm/lib/IR/Verifier.cpp:88:12: error: no member named 'hasPoisonFlags' in 'llvm::Instruction'`,
  ),
  "two compile errors": failedTarget(
    "lib/IR/CMakeFiles/LLVMCore.dir/Verifier.cpp.o",
    `${SOURCE}/llvm/lib/IR/Verifier.cpp:88:12: error: no member named 'hasPoisonFlags' in 'llvm::Instruction'\n${SOURCE}/llvm/lib/IR/Verifier.cpp:900:3: error: too few arguments to function call`,
  ),
  undeclared: failedTarget(
    "lib/IR/CMakeFiles/LLVMCore.dir/Verifier.cpp.o",
    `${SOURCE}/llvm/lib/IR/Verifier.cpp:88:12: error: use of undeclared identifier 'joinItems'`,
  ),
  "link error": failedTarget("bin/llvm-nm", UNDEFINED),
  "link error in another target": failedTarget("bin/llvm-size", UNDEFINED),
  "full disk":
    "fatal error: error in backend: IO failure on output stream: No space left on device",
  "assertion and a full disk": `cp: error writing '/cache/a.tar': No space left on device\n${litFailure(GVN_TEST, ASSERTION)}`,
  "git lock":
    "fatal: Unable to create '/home/worker/build/llvm-project/.git/index.lock': File exists.",
  checkout:
    "Step 1 (checkout) failure: update (failure)\nfatal: unable to access 'https://github.com/llvm/llvm-project.git/': Could not resolve host: github.com",
  download: `CMake Error at download.cmake:170 (message):
  Each download failed!

    error: downloading 'https://example.org/zlib.tar.gz' failed
          status_code: 6
          status_string: "Could not resolve host: example.org"`,
  "network in a test": litFailure(
    "LLVM :: tools/llvm-debuginfod/fetch.test",
    "curl: (6) Could not resolve host: debuginfod.example.org",
  ),
  "step timeout":
    "command timed out: 1200 seconds without output running [b'ninja', b'check-all'], attempting to kill",
  "out of memory": failedTarget(
    "lib/Sema/CMakeFiles/clangSema.dir/SemaExpr.cpp.o",
    "virtual memory exhausted: Cannot allocate memory",
  ),
  "lost worker":
    "remoteFailed: [Failure instance: Traceback (failure with no frames): <class 'twisted.internet.error.ConnectionLost'>: Connection to the other side was lost in a non-clean fashion.",
  sphinx: `Warning, treated as error:\n${SOURCE}/llvm/docs/LangRef.rst:40:undefined label: 'poison'`,
  "check of a list": litFailure("LLVM :: Other/sorted.test", "error: CREDITS.TXT is out of order"),
  "no cause": "Step 6 (test) failure: test (failure)",
  "bad revision":
    "Step 4 (fetch) failure: fetch (failure)\nfatal: reference is not a tree: 1a2b3c4d5e6f7a8b9c0d",
  "shard's error": litFailure(
    "LLVM-Unit :: IR/./IRTests/3/40",
    "LLVM ERROR: the module was destroyed while it was still in use",
  ),
  "unit test's assertion": litFailure("LLVM-Unit :: IR/./IRTests/ValueTest/leader", ASSERTION),
  "one leak": litFailure("LLVM :: Other/cache.ll", leaks("openCache")),
  "two leaks": litFailure("LLVM :: Other/cache.ll", leaks("openCache", "parseRow")),
  "first check": bareCheck(5),
  "second check": bareCheck(9),
  "own server": "curl: (7) Failed to connect to localhost port 8080 after 0 ms",
  "nameless server": "curl: (22) The requested URL returned error: 503",
  "own cluster": "curl: (7) Failed to connect to 192.168.49.2 port 30080 after 0 ms",
  "far server":
    "--2026-01-01 10:00:00--  https://example.org/yaml-0.2.5.tar.gz\n2026-01-01 10:00:01 ERROR 503: Service Unavailable.",
  "smoke test after a download":
    "curl -fsSLO https://example.org/data.json\n./smoke.sh\ncurl: (22) The requested URL returned error: 503",
  "own git server": "error: RPC failed; curl 7 Failed to connect to localhost port 3000",
  "short tag": "fatal: couldn't find remote ref refs/tags/v2",
  "nameless host":
    "urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>",
  "missing tag": "fatal: couldn't find remote ref refs/tags/v2.4.1",
  "only passes": "PASS: LLVM :: Other/before.ll (1 of 3)\nPASS: LLVM :: Other/after.ll (2 of 3)",
};

export type LogName = keyof typeof LOGS;
