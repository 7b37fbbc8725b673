import { findFailures } from "../../src/log/find-failures.js";

const r = String.raw;

/** Each form is [name, log, what its one failure must hold]. */
const FORMS = {
  crash: [
    [
      "glibc assertion",
      'opt: /s/llvm/lib/IR/Use.cpp:12: void llvm::Use::set(Value *): Assertion `V && "null"\' failed.',
      {
        message: 'Assertion failed: V && "null"',
        function: "llvm::Use::set",
        tool: "opt",
        location: { file: "llvm/lib/IR/Use.cpp", line: 12 },
      },
    ],
    [
      "macOS assertion",
      'Assertion failed: (V && "null"), function set, file Use.cpp, line 12.',
      { message: 'Assertion failed: V && "null"', function: "set" },
    ],
    [
      "MSVC assertion",
      r`Assertion failed: V && "null", file C:\s\llvm\lib\IR\Use.cpp, line 12`,
      {
        message: 'Assertion failed: V && "null"',
        location: { file: "llvm/lib/IR/Use.cpp", line: 12 },
      },
    ],
    [
      "musl assertion",
      'Assertion failed: V && "null" (/s/Use.cpp: set: 12)',
      { message: 'Assertion failed: V && "null"', function: "set" },
    ],
    [
      "systemd assertion",
      "netd[61]: Assertion 'link' failed at\nsrc/net/lease.c:12, function\nlease_drop(). Aborting.",
      {
        message: "Assertion failed: link",
        function: "lease_drop",
        location: { file: "src/net/lease.c", line: 12 },
      },
    ],
    [
      "FFmpeg assertion",
      "Assertion s->count > 0 failed at libmux/pack.c:12",
      { message: "Assertion failed: s->count > 0", location: { file: "libmux/pack.c", line: 12 } },
    ],
    [
      "QEMU's unexpected error",
      "Unexpected error in find_port() at ../hw/bus.c:12:\nemulator: Port 'left' not found",
      { message: "emulator: Port 'left' not found", location: { file: "hw/bus.c", line: 12 } },
    ],
    [
      "Android assertion",
      '/s/Use.cpp:12: void set(): assertion "V" failed',
      { message: "Assertion failed: V", function: "set" },
    ],
    [
      "NetBSD assertion",
      'assertion "V" failed: file "Use.cpp", line 12, function "set"',
      { message: "Assertion failed: V" },
    ],
    [
      "curly assertion",
      "opt: Use.cpp:12: void set(): Assertion ‘V’ failed.",
      { message: "Assertion failed: V" },
    ],
    [
      "wrapped assertion",
      'Use.cpp:12:\nvoid llvm::Use::set(Value *):\nAssertion `V &&\n"null"\' failed.',
      { message: 'Assertion failed: V && "null"', function: "llvm::Use::set" },
    ],
    [
      "libstdc++ assertion",
      "/usr/include/c++/13/optional:477: T &get(): Assertion 'this->_M_is_engaged()' failed.",
      { message: "Assertion failed: this->_M_is_engaged()" },
    ],
    [
      "libc++ hardening",
      "include/c++/v1/vector:1393: libc++ Hardening assertion n < size() failed: index out of bounds",
      { message: "Assertion failed: n < size() failed: index out of bounds" },
    ],
    [
      "OpenMP assertion",
      "Assertion failure at kmp_sched.cpp(88): chunk > 0.\nOMP: Error #13: Assertion failure at kmp_sched.cpp(88).",
      { message: "Assertion failed: chunk > 0" },
    ],
    [
      "unreachable",
      "Unknown fixup\nUNREACHABLE executed at /s/llvm/lib/MC/Fixup.cpp:7!",
      { message: "Unknown fixup", location: { file: "llvm/lib/MC/Fixup.cpp", line: 7 } },
    ],
    ["unreachable with no message", "UNREACHABLE executed!", { message: "UNREACHABLE executed" }],
    [
      "backend error",
      "fatal error: error in backend: Cannot select: t4: i8 = ctpop t2\nclang: error: clang frontend command failed with exit code 70 (use -v to see invocation)",
      { message: "Cannot select: t4: i8 = ctpop t2" },
    ],
    [
      "broken IR",
      "PHI node entries do not match predecessors!\n  %p = phi i32 [ 0, %a ]\nlabel %a\nLLVM ERROR: Broken module found, compilation aborted!",
      { message: "PHI node entries do not match predecessors!" },
    ],
    [
      "flang's own check",
      "fatal internal error: CHECK(scope) failed at /s/flang/lib/Semantics/scope.cpp(41)",
      { location: { file: "flang/lib/Semantics/scope.cpp", line: 41 } },
    ],
    ["gcc's internal error", "a.cpp:3:1: internal compiler error: in tsubst, at cp/pt.cc:100", {}],
    ["MSVC's internal error", "a.cpp(3): fatal error C1001: Internal compiler error.", {}],
    [
      "heap corruption",
      "free(): invalid pointer\nAborted (core dumped)",
      { message: "free(): invalid pointer" },
    ],
    [
      "bash's segfault",
      "run.sh: line 2: 4711 Segmentation fault      (core dumped) ./a.out",
      { message: "Segmentation fault" },
    ],
    [
      "driver's segfault",
      "clang: error: unable to execute command: Segmentation fault (core dumped)\nclang: error: linker command failed due to signal (use -v to see invocation)",
      { message: "Segmentation fault" },
    ],
    [
      "linker's segfault",
      "collect2: fatal error: ld terminated with signal 11 [Segmentation fault], core dumped",
      { message: "Segmentation fault" },
    ],
    [
      "qemu's signal",
      "qemu: uncaught target signal 4 (Illegal instruction) - core dumped",
      { message: "Illegal instruction" },
    ],
    [
      "zsh's segfault",
      "[1]    4711 segmentation fault  ./bin/opt",
      { message: "Segmentation fault" },
    ],
    ["a shard's signal", "Script(shard):\n--\nexit: -11", { message: "Segmentation fault" }],
    [
      "Windows exception",
      "# error: command failed with exit status: 0xc0000005",
      { message: "Segmentation fault" },
    ],
    ["Windows exit code", "Exit Code: 3221225725", { message: "Stack overflow" }],
    [
      "new pass manager",
      'Stack dump:\n0.\tProgram arguments: /b/bin/opt a.ll\n1.\tRunning pass "sroa<modify-cfg>" on function "f"',
      { pass: "sroa", tool: "opt", command: "opt a.ll" },
    ],
    [
      "macOS stack",
      "Stack dump:\n0  llc  0x0000000100001000 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 56\n1  libsystem_platform.dylib 0x0000000180001000 _sigtramp + 56\n2  llc  0x0000000100002000 llvm::Tail::merge(int) + 8",
      { frames: [{ function: "llvm::Tail::merge", file: null, line: null }] },
    ],
    [
      "Windows stack",
      r`Exception Code: 0xC0000005
 #0 0x00007ff600001000 llvm::Tail::merge(int) C:\s\llvm\lib\CodeGen\Tail.cpp:9:0`,
      { frames: [{ function: "llvm::Tail::merge", file: "llvm/lib/CodeGen/Tail.cpp", line: 9 }] },
    ],
    [
      "Python's fatal error",
      'Fatal Python error: Segmentation fault\n\nCurrent thread 0x00007f00 (most recent call first):\n  File "/w/build/Lib/test/test_gc.py", line 4 in test_cycle',
      { frames: [{ function: "test_cycle", file: "Lib/test/test_gc.py", line: 4 }] },
    ],
    [
      "crash inside a Google Test case",
      "[ RUN      ] Map.Grows\nTests: Map.h:3: void grow(): Assertion `N' failed.",
      { tests: ["Map.Grows"] },
    ],
  ],
  sanitizer: [
    [
      "HWASan",
      "==opt==7==ERROR: HWAddressSanitizer: tag-mismatch on address 0xe0 at pc 0xa1",
      { message: "HWAddressSanitizer: tag-mismatch", tool: "opt" },
    ],
    [
      "a summary alone",
      "SUMMARY: AddressSanitizer: stack-use-after-return /s/llvm/lib/A.cpp:4:2 in llvm::f(int)\n==7==ABORTING",
      {
        message: "AddressSanitizer: stack-use-after-return",
        location: { file: "llvm/lib/A.cpp", line: 4 },
      },
    ],
    [
      "a tail with frames",
      "    #3 0x55aa in llvm::g() /s/llvm/lib/B.cpp:8:1\n\nSUMMARY: MemorySanitizer: use-of-uninitialized-value /s/llvm/lib/A.cpp:4:2 in llvm::f()",
      { message: "MemorySanitizer: use-of-uninitialized-value" },
    ],
    [
      "a leak's tail",
      "SUMMARY: AddressSanitizer: 8 byte(s) leaked in 1 allocation(s).",
      { message: "LeakSanitizer: detected memory leaks" },
    ],
    [
      "a runtime that cannot start",
      "FATAL: ThreadSanitizer: unexpected memory mapping 0x5a00-0x5b00",
      {},
    ],
    [
      "a failed allocation",
      "==7==ERROR: AddressSanitizer failed to allocate 0x1000 (4096) bytes",
      {},
    ],
  ],
  timeout: [
    [
      "a silent step",
      "command timed out: 900 seconds without output running [b'ninja', b'check-lld'], attempting to kill\nprocess killed by signal 9",
      { command: "ninja check-lld" },
    ],
    [
      "a step's heading",
      "Step 4 (annotate) failure: 'python run.py' (failure) (timed out)\n...",
      {},
    ],
    ["lit's list", "Timed Out Tests (1):\n  lld :: ELF/huge.s", { tests: ["lld :: ELF/huge.s"] }],
    [
      "Python's watchdog",
      'Timeout (0:20:00)!\nThread 0x00007f00 (most recent call first):\n  File "a.py", line 4 in wait',
      {},
    ],
  ],
  "test-mismatch": [
    [
      "CHECK-NEXT on another line",
      "a.ll:3:15: error: CHECK-NEXT: is not on the line after the previous match\n; CHECK-NEXT: ret\n              ^",
      { message: "CHECK-NEXT: is not on the line after the previous match: ret" },
    ],
    [
      "a prefix named CRASH",
      "a.ll:3:10: error: CRASH: expected string not found in input\n; CRASH: LLVM ERROR: out of range\n         ^",
      { tool: "FileCheck" },
    ],
    ["unused prefix", "error: no check strings found with prefix 'X86:'", {}],
    [
      "-verify with severities",
      "error: diagnostics with 'warning' severity expected but not seen:\n  File /s/clang/test/a.c Line 4: unused",
      {
        message: "warning expected but not seen: unused",
        location: { file: "clang/test/a.c", line: 4 },
      },
    ],
    [
      "MLIR's -verify-diagnostics",
      'a.mlir:4:3: error: expected error "bad rank" was not produced',
      {},
    ],
    [
      "Google Test with MSVC",
      r`C:\s\ATest.cpp(9): error: Value of: ok()` + "\n  Actual: false\nExpected: true",
      { message: "Value of: ok() Expected: true" },
    ],
    [
      "libc's tests",
      "[ RUN      ] LlvmLibcAbs.Zero\nabs_test.cpp:9: FAILURE\n      Expected: abs(0)\n      Which is: 1\n[  FAILED  ] LlvmLibcAbs.Zero",
      { tests: ["LlvmLibcAbs.Zero"] },
    ],
    [
      "diff",
      "# | --- /s/test/Inputs/a.expected\n# | +++ /b/test/Output/a.tmp\n# | @@ -1 +1 @@\n# | -one\n# | +two",
      { message: "files differ: -one" },
    ],
    ["count", "Expected 0 lines, got 3.", {}],
    ["a reference leak", "test_gc leaked [4, 4, 4] references, sum=12", { tests: ["test_gc"] }],
  ],
  "compile-error": [
    [
      "MSVC",
      r`C:\s\llvm\lib\A.cpp(7): error C2039: 'size': is not a member of 'B'`,
      { symbols: ["size"], location: { file: "llvm/lib/A.cpp", line: 7 } },
    ],
    [
      "MSVC's warning as error",
      "A.cpp(7): error C2220: the following warning is treated as an error\nA.cpp(7): warning C4715: 'f': not all control paths return a value",
      { message: "'f': not all control paths return a value" },
    ],
    ["clang-cl", "A.cpp(7,3): error: unknown type name 'ssize_t'", { symbols: ["ssize_t"] }],
    [
      "a path with spaces",
      r`C:\Program Files\VC\include\vector(7): error C2065: 'x': undeclared identifier`,
      { location: { file: "C:/Program Files/VC/include/vector", line: 7 } },
    ],
    [
      "MSBuild",
      r`12>A.cpp(7,3): error C2065: 'x': undeclared identifier [C:\b\A.vcxproj]`,
      { message: "'x': undeclared identifier" },
    ],
    [
      "clang's missing header",
      "A.h:3:10: fatal error: 'Ops.h.inc' file not found",
      { symbols: ["Ops.h.inc"] },
    ],
    [
      "gcc's missing header",
      "A.h:3:10: fatal error: Ops.h.inc: No such file or directory",
      { symbols: ["Ops.h.inc"] },
    ],
    ["a static assertion", "A.h:3:1: error: static assertion failed: Assertion `x' failed", {}],
    [
      "flang",
      "error: Semantic errors in a.f90\n./a.f90:2:3: error: No explicit type declared for 'n'",
      { message: "No explicit type declared for 'n'" },
    ],
    ["the driver", "clang++: error: unknown argument: '-fbogus'", { tool: "clang++" }],
    ["a diagnostic with no location", "error: cannot bind non-const lvalue reference", {}],
    ["an assembler", "a.s:4: Error: no such instruction: `mv'", {}],
  ],
  "link-error": [
    [
      "ld64",
      'Undefined symbols for architecture arm64:\n  "llvm::f(int)", referenced from:\n      _main in A.cpp.o\n  "_puts2", referenced from:\n      _main in A.cpp.o\nld: symbol(s) not found for architecture arm64\nclang: error: linker command failed with exit code 1',
      { symbols: ["llvm::f", "puts2"], location: { file: "A.cpp", line: null } },
    ],
    [
      "link.exe",
      'A.cpp.obj : error LNK2019: unresolved external symbol "public: void __cdecl llvm::B::f(int)" (?f@B@llvm@@QEAAXH@Z) referenced in function main\nbin\\a.exe : fatal error LNK1120: 1 unresolved externals',
      { symbols: ["llvm::B::f"] },
    ],
    [
      "a vtable",
      "ld.lld: error: undefined symbol: vtable for llvm::B",
      { symbols: ["vtable for llvm::B"] },
    ],
    ["AIX", "ld: 0711-317 ERROR: Undefined symbol: .llvm::f(int)", { symbols: ["llvm::f"] }],
    [
      "a missing library",
      "/usr/bin/ld: cannot find -lLLVMGone: No such file or directory\ncollect2: error: ld returned 1 exit status",
      { message: "cannot find -lLLVMGone: No such file or directory" },
    ],
    [
      "a missing library on Windows",
      "LINK : fatal error LNK1104: cannot open file 'LLVMGone.lib'",
      { workerFault: null },
    ],
    [
      "a relocation",
      "ld.lld: error: a.o:(.text+0x4): relocation R_X86_64_PC32 out of range: 9 is not in [0, 1]",
      {},
    ],
    [
      "a truncated relocation",
      "a.o:(.text+0x4): relocation truncated to fit: R_AARCH64_CALL26 against `f'",
      {},
    ],
    [
      "nvlink",
      "nvlink error   : Undefined reference to 'omp_get_level' in 'a.cubin'",
      { symbols: ["omp_get_level"] },
    ],
  ],
  "runtime-error": [
    [
      "a GPU's fault",
      "AMDGPU fatal error 1: Memory access fault by GPU 2 at virtual address 0x7f00",
      {},
    ],
    [
      "CUDA",
      '"PluginInterface" error: Failure to synchronize: CUDA_ERROR_ILLEGAL_ADDRESS\nomptarget error: Consult https://example.org for debugging options.\nomptarget fatal error 1: failure of target construct',
      { message: expect.stringContaining("CUDA_ERROR_ILLEGAL_ADDRESS") },
    ],
    ["the loader", "bin/opt: symbol lookup error: lib/A.so: undefined symbol: _ZN1B1fEv", {}],
    ["dyld", "dyld[9]: Library not loaded: @rpath/libA.dylib", {}],
    [
      "an unknown option",
      "llc: Unknown command line argument '-debug-only=isel'.  Try: 'llc --help'",
      {},
    ],
    ["an LLVM tool", "llvm-profdata: error: a.profraw: malformed data", { tool: "llvm-profdata" }],
    [
      "an exception of a library",
      'Traceback (most recent call last):\n  File "a.py", line 3, in test_prompt\n    child.expect("$")\npexpect.exceptions.EOF: End Of File',
      { message: "pexpect.exceptions.EOF: End Of File", tests: ["test_prompt"] },
    ],
    [
      "an altered environment",
      "Warning -- os.environ was modified by test_site",
      { tests: ["test_site"] },
    ],
  ],
  "unexpected-pass": [
    [
      "lit's list",
      "Unexpectedly Passed Tests (1):\n  Clang :: Sema/a.c",
      { tests: ["Clang :: Sema/a.c"] },
    ],
    [
      "a banner alone",
      "******************** TEST 'Clang :: Sema/a.c' FAILED ********************\nExit Code: 0",
      {},
    ],
    ["unittest", "UNEXPECTED SUCCESS: test_step (TestStep.Case)", { tests: ["test_step"] }],
  ],
  "configure-error": [
    ["CMake on one line", 'CMake Error: The source directory "/s" does not exist.', {}],
    [
      "CMake under ninja",
      "[0/1] Re-running CMake...\nCMake Error at A.cmake:3 (message):\n  No such runtime\n\n-- Configuring incomplete, errors occurred!\nFAILED: build.ninja\n/usr/bin/cmake --regenerate-during-build\nninja: error: rebuilding 'build.ninja': subcommand failed",
      { message: "No such runtime", targets: ["build.ninja"] },
    ],
    ["a cycle", "ninja: build stopped: dependency cycle: a -> b -> a.", {}],
    [
      "make",
      "make[2]: *** No rule to make target 'a.td', needed by 'a.inc'.  Stop.\nmake: *** [all] Error 2",
      {},
    ],
    ["Bazel", "ERROR: /s/mlir/BUILD.bazel:9:11: no such target '//llvm:Gone'", {}],
    [
      "Sphinx with --keep-going",
      "/s/llvm/docs/A.rst:4: WARNING: undefined label: 'b'\nbuild finished with problems, 1 warning.",
      { location: { file: "llvm/docs/A.rst", line: 4 } },
    ],
  ],
  infrastructure: [
    [
      "a full disk under gcc",
      "a.cpp:9:1: fatal error: error writing to a.s: No space left on device",
      { workerFault: "disk" },
    ],
    [
      "a full disk under ld",
      "/usr/bin/ld: final link failed: No space left on device\ncollect2: error: ld returned 1 exit status",
      { workerFault: "disk" },
    ],
    [
      "a full disk under Python",
      'Traceback (most recent call last):\n  File "a.py", line 3, in save\n    out.write(data)\nOSError: [Errno 28] No space left on device',
      { workerFault: "disk" },
    ],
    [
      "a full disk under CMake",
      'CMake Error at cmake_install.cmake:4 (file):\n  file INSTALL cannot copy file "a" to "b": No space left on device.',
      { workerFault: "disk" },
    ],
    [
      "a killed compiler",
      "c++: fatal error: Killed signal terminated program cc1plus",
      { workerFault: "memory" },
    ],
    [
      "ninja's exit code",
      "FAILED: [code=137] lib/A.cpp.o\n/usr/bin/c++ -c A.cpp\nKilled",
      { workerFault: "memory" },
    ],
    [
      "MSVC's heap",
      "A.cpp(7): fatal error C1060: compiler is out of heap space",
      { workerFault: "memory" },
    ],
    [
      "a running program",
      r`LINK : fatal error LNK1104: cannot open file 'bin\llc.exe'`,
      { workerFault: "file-lock" },
    ],
    [
      "a running program under lld",
      r`lld-link: error: failed to write output 'bin\llc.exe': permission denied`,
      { workerFault: "file-lock" },
    ],
    [
      "a broken fetch",
      "error: RPC failed; curl 56 Recv failure\nfetch-pack: unexpected disconnect while reading sideband packet\nfatal: early EOF",
      { workerFault: "network" },
    ],
    [
      "a download under CMake",
      "CMake Error at download.cmake:9 (message):\n  Each download failed!\n\n    error: downloading 'https://example.org/a.zip' failed\n    status_string: \"Couldn't resolve host name\"",
      { workerFault: "network" },
    ],
    [
      "the source step",
      "Step 1 (checkout) failure: update (failure)\nfatal: unable to access 'https://example.org/a.git/': Could not resolve host: example.org",
      { workerFault: "checkout" },
    ],
    [
      "a silent source step",
      "Step 1 (checkout) failure: update (failure)",
      { workerFault: "checkout" },
    ],
    [
      "a lost worker",
      "remoteFailed: [Failure instance: twisted.internet.error.ConnectionLost]",
      { workerFault: "lost-worker" },
    ],
    [
      "a dirty checkout",
      "error: Your local changes to the following files would be overwritten by checkout:\n\ta.txt",
      { workerFault: null },
    ],
    ["a compiler cache", "sccache: error: Server startup failed", { workerFault: null }],
  ],
};

describe.each(Object.entries(FORMS))("%s", (kind, forms) => {
  test.each(forms)("%s", (_, log, expected) => {
    expect(findFailures(log).failures).toMatchObject([{ kind, certain: true, ...expected }]);
  });
});
