import { findFailures } from "../../src/log/find-failures.js";

/** Each form is [name, log, what the first failure's cause must hold]. */
const FORMS = {
  crash: [
    ["AIX's abort", "t.sh: line 4: 77 IOT/Abort trap (core dumped) opt", "IOT/Abort"],
    ["ksh's fault", "sh: 77 Memory fault(coredump)", "Memory fault"],
    ["Solaris's fault", "Segmentation Fault - core dumped", "Segmentation"],
    ["CMake's word for a signal", "FAILED: a.inc\ncmake -E env gen\nSubprocess aborted", "aborted"],
    ["ninja's status alone", "FAILED: [code=3221225477] a.inc\ngen.exe -o a.inc", "code="],
    ["a signal under ninja's status", "FAILED: [code=139] a.inc\ngen -o a.inc\nBus error", "Bus"],
    ["MSBuild's status", "a.targets(2,5): error MSB8066: gen exited with code -1073741819.", "gen"],
    ["a caught exception", "unknown file: error: SEH exception with code 0xc0000005 thrown", "SEH"],
    [
      "a complaint above a bare dump",
      "cannot lower this call\nStack dump:\n0.\tProgram arguments: llc",
      "cannot lower",
    ],
    [
      "an indented unhandled error",
      "  Program aborted due to an unhandled Error:\n\n  no streamer",
      "no streamer",
    ],
    [
      "Chromium's check",
      "[7:9:0102/030405.6:FATAL:cart.cc(41)] Check failed: !items_.empty().",
      "items_",
    ],
    ["Skia's", 'src/Cart.cpp:41: fatal error: "assert(fCount >= 0)"', "fCount"],
    ["Scudo", "Scudo ERROR: invalid chunk state when deallocating address 0x7f10", "Scudo"],
    ["MSVC's checks", "Run-Time Check Failure #2 - Stack around 'n' was corrupted.", "Stack"],
    [
      "libstdc++'s debug mode",
      "In function:\n    std::sort\n\nError: comparison is not\nirreflexive.\nStack dump:",
      "is not\nirreflexive",
    ],
    [
      "a stale analysis",
      "PostDominatorTree is different than a freshly computed one!\nStack dump:",
      "freshly",
    ],
  ],
  sanitizer: [
    ["an unfit kernel", "FATAL: MemorySanitizer requires a larger address space.", "requires"],
    ["Windows's hooks", "==7==interception_win: unhandled instruction at 0x7f10: 90", "unhandled"],
    ["a check with no name", "==7==Sanitizer CHECK failed: a.cpp:3 ((n)) != (0)", "CHECK"],
    ["the minimal runtime", "ubsan: mul-overflow by 0x55aa10", "mul-overflow"],
  ],
  timeout: [
    ["the test suite's timer", "timeit: TIMING OUT PROCESS!", "TIMING"],
    ["a watchdog in mid-line", "test_a (test.test_b.C) ... Timeout (0:05:00)!", "Timeout"],
  ],
  "test-mismatch": [
    [
      "lit's copy of a failure",
      "unittests/A.cpp:9\nExpected: (a) < (b), actual: 2 vs 1",
      "(a) < (b)",
    ],
    ["a mock", "unknown file: Failure\n\nUnexpected mock function call - returning.", "mock"],
    ["a diff in lit", "# | --- want.txt\n# | +++ got.txt\n# | @@ -1 +1 @@\n# | -one", "-one"],
    ["a diff under bash", "--- a.txt\n+++ /b/Output/a.tmp\n@@ -1 +1 @@\n-one", "-one"],
    ["libc++'s ABI list", "Symbol added: _ZNSt3__13fooEv", "_ZNSt3__13fooEv"],
    ["doctest", 'File "a.rst", line 3, in default\nFailed example:\n    f()', "Failed example"],
  ],
  "compile-error": [
    ["an assembler", "/tmp/a.s: Fatal error: can't close a.o: file too big", "too big"],
    ["Intel's compiler", "a.c(18): error #192: unrecognized escape sequence", "#192"],
    ["a front end of EDG", '"a.c", line 18: error: identifier "tax" is undefined', "tax"],
    ["MASM", "a.asm(3) : error A2006:undefined symbol : f", "A2006"],
    ["the resource compiler", "a.rc(3) : fatal error RC1015: cannot open 'a.h'.", "RC1015"],
    ["ptxas", "ptxas fatal   : Unresolved extern function 'f'", "Unresolved"],
  ],
  "link-error": [
    ["AIX", "ld: 0711-781 ERROR: TOC overflow.", "TOC"],
    [
      "a wrapper",
      "nvlink-wrapper: error: no input\nclang: error: nvlink command failed with exit code 1",
      "no input",
    ],
    ["z/OS", " IEW2456E 9207 SYMBOL f UNRESOLVED.", "IEW2456E"],
    ["a discarded section", "`f' in a.o: defined in discarded section `.text.f' of b.o", "`f'"],
    [
      "any last words",
      "ld: something new\nclang: error: linker command failed with exit code 1",
      "something new",
    ],
  ],
  "runtime-error": [
    ["dyld", "dyld[7]: weak-def symbol not found '_f'", "weak-def"],
    ["AIX's loader", "exec(): 0509-036 Cannot load program a because of errors:", "0509-036"],
    ["FreeBSD's loader", 'ld-elf.so.1: Shared object "liba.so" not found', "liba.so"],
    ["Windows's loader", "FAIL: A :: b.c (1 of 1)\nExit Code: 3221225781", "3221225781"],
    ["Fortran's STOP", "Fortran STOP: code 2", "code 2"],
    ["CUDA", "CUDA failed with 719 in Launch", "719"],
    ["HIP", "HIP error: invalid device function", "invalid device"],
    ["an option's value", "opt: for the --level option: 'x' value invalid!", "--level"],
    ["a missing program", "t.sh: line 1: llvm-new: command not found", "llvm-new"],
    ["cmd.exe", "'gen' is not recognized as an internal or external command,", "'gen'"],
    ["lit's shell", "FAIL: A :: b.c (1 of 1)\nshell parser error on RUN: at line 2: a |", "parser"],
    [
      "a complaint in any words",
      "# executed command: cd a b\n# .---command stderr---\n# | one path only\n# `---\n# error: command failed with exit status: 1",
      "one path only",
    ],
  ],
  "unexpected-pass": [
    ["syslog's times", "Mar  3 01:02:03 XPASS: A :: b/c.ll (1 of 1)", "b/c.ll"],
    ["unittest's total", "FAILED (skipped=2, unexpected successes=1)", "successes"],
    ["a list with no heading", "  A :: b/c.ll\n\n  Unexpectedly Passed: 1 (1.00%)", "b/c.ll"],
  ],
  "configure-error": [
    [
      "lit's configuration",
      "Traceback (most recent call last):\n  File \"test/lit.cfg.py\", line 2, in <module>\nNameError: name 'a' is not defined",
      "NameError",
    ],
    [
      "Sphinx's configuration",
      'Configuration error:\nSee below:\n\nTraceback (most recent call last):\n  File "docs/conf.py", line 2, in <module>\nImportError: no theme',
      "no theme",
    ],
    ["MyST", "docs/A.md:3:Heading skips a level [myst.header]", "skips"],
    ["Sphinx's exception", "sphinx.errors.SphinxWarning: docs/A.rst:3:bad label", "bad label"],
  ],
  infrastructure: [
    ["AIX's full disk", "cp: a.o: There is not enough space in the file system.", "space"],
    ["a name lookup", "URLError: <urlopen error [Errno -2] Name or service not known>", "Name"],
    ["git's memory", "fatal: Out of memory, realloc failed", "memory"],
    ["a damaged clone", "fatal: bad object HEAD", "bad object"],
    ["sccache", "sccache: Server startup failed: cannot read the cache", "startup"],
    ["apt", "E: The repository 'http://example.org x Release' is not signed.", "not signed"],
    ["a database that cannot be written", "LINK : fatal error LNK1201: error writing", "LNK1201"],
  ],
};

describe.each(Object.entries(FORMS))("%s", (kind, forms) => {
  test.each(forms)("%s", (_, log, cause) => {
    const [first] = findFailures(log).failures;
    expect([first?.kind, first?.cause?.text]).toEqual([kind, expect.stringContaining(cause)]);
  });
});

test.each(["fatal: bad object HEAD", "LINK : fatal error LNK1201: error writing"])(
  "%s is no proof of a worker's fault",
  (log) => {
    expect(findFailures(log).failures).toMatchObject([{ workerFault: null }]);
  },
);

test.each(["--- a/llvm/A.cpp\n+++ b/llvm/A.cpp\n@@ -1 +1 @@\n-one", "Fortran STOP: code 0"])(
  "%j is no mismatch or runtime error",
  (log) => {
    expect(findFailures(log).failures.filter(({ certain }) => certain)).toEqual([]);
  },
);

test.each([
  "test_a (test.test_b.C) ... Timeout (0:05:00)!",
  "0:09:00 [3/9/1] test_a crashed (Exit code 1)\nTimeout (0:05:00)!",
])("a watchdog names the test in %j", (log) => {
  expect(findFailures(log).failures).toMatchObject([{ kind: "timeout", tests: ["test_a"] }]);
});

test("an excerpt that begins at a test's last words gives them to the listed test", () => {
  const log = `t.sh: line 2: 77 Aborted (core dumped) opt\n\n--\n\n${"*".repeat(20)}\nFailed Tests (1):\n  A :: b.ll`;
  expect(findFailures(log).failures).toMatchObject([{ kind: "crash", tests: ["A :: b.ll"] }]);
});

test.each([
  ["two source files", "a.c", "", "z.c", 2],
  ["two targets of make", "a.h", "make: *** [a.o] Error 1\n", "z.h", 2],
  ["two headers of one command", "a.h", "", "z.h", 1],
])("the errors of %s are told apart by their commands", (_, first, between, second, count) => {
  const log = `${first}:1:9: error: 'tax' undeclared\n${between}${second}:1:9: error: 'rate' undeclared`;
  expect(findFailures(log).failures).toHaveLength(count);
});

test.each([
  "lib/cart.c:12:3: error:\n\t'tax_rate' undeclared",
  "lib/cart.c:12:3:\nerror: 'tax_rate' undeclared",
  "  lib/cart.c:12:3:\n  error:\n  'tax_rate' undeclared",
  "cart.c:(.text+0x1c): undefined\nreference to `tax_rate'",
  "cart.c:(.text+0x1c): undefined reference\nto `tax_rate'",
  "ld: cart.c.o:(.bss+0x0): multiple\ndefinition of `tax_rate';",
  "ld: cart.c.o:(.bss+0x0): multiple definition\nof `tax_rate';",
])("a diagnostic reads the same when it is wrapped as %j", (log) => {
  const [{ kind, message, location, symbols }] = findFailures(log.replace(/\s+/g, " ")).failures;
  expect(symbols).toEqual(["tax_rate"]);
  expect(findFailures(log).failures).toMatchObject([{ kind, message, location, symbols }]);
});

test.each([
  [
    "a backtrace of gdb",
    "Program received signal SIGSEGV, Segmentation fault.\n#0  0x5555 in add_tax (c=0x0) at cart.c:12",
    { kind: "crash", frames: [{ function: "add_tax", file: "cart.c", line: 12 }] },
  ],
  [
    "pytest's summary with times",
    "FAILED [0.81s] test_cart.py::test_adds - AssertionError: 2 is not 3",
    { tests: ["test_cart.py::test_adds"] },
  ],
  [
    "V8's check with its place",
    "#\n# Fatal error in ../../src/cart.cc, line 14\n# Debug check failed: is_open().\n#",
    { message: "Debug check failed: is_open().", location: { file: "src/cart.cc", line: 14 } },
  ],
  [
    "WebRTC's check",
    "# Fatal error in: ../../pc/cart.cc, line 14\n# last system error: 0\n# Check failed: is_open()",
    { message: "Check failed: is_open()", location: { file: "pc/cart.cc", line: 14 } },
  ],
  [
    "an assembler that reads the compiler's output",
    "{standard input}: Assembler messages:\n{standard input}:12: Error: bad register name",
    { kind: "compile-error", location: null },
  ],
  [
    "Bazel with time stamps",
    "(04:00:01) ERROR: /w/BUILD:3:10: no such target '//:tax': target 'tax' not declared",
    { kind: "configure-error", location: { file: "/w/BUILD", line: 3 } },
  ],
  [
    "an old Meson",
    "Meson encountered an error in file src/meson.build, line 4, column 0:\nNative dependency zlib not found.",
    { kind: "configure-error", message: "Native dependency zlib not found." },
  ],
  [
    "a container that cannot start",
    'OCI runtime create failed: exec: "/bin/zsh": stat /bin/zsh: no such file or directory',
    { kind: "configure-error", workerFault: null },
  ],
  [
    "a panic whose message starts with an empty line",
    "thread 'adds' panicked at src/cart.rs:9:5:\n\nthe totals differ",
    { cause: { text: "the totals differ" } },
  ],
  [
    "an expectation of RSpec that spans lines",
    "  1) Cart adds\n     Failure/Error:\n       expect {\n         cart.add\n       }.to change(cart, :size)\n\n       expected size to have changed",
    { message: "expected size to have changed" },
  ],
  [
    "a bare assertion of the JVM",
    "java.lang.AssertionError: 2 is not 3",
    { kind: "test-mismatch" },
  ],
  [
    "a linker that rustc quotes",
    "error: linking with `cc` failed: exit status: 1\n  |\n  = note: /usr/bin/ld: cannot find -ltax\n\nerror: could not compile `cart`",
    { kind: "link-error", message: "cannot find -ltax" },
  ],
  [
    "a compiler driver that finds no linker",
    "collect2: fatal error: cannot find 'ld'",
    { kind: "link-error", message: "cannot find 'ld'" },
  ],
  [
    "a symbol that is wrapped on to the next line",
    "ld: cart.o: undefined reference to symbol\n'tax_of'",
    { symbols: ["tax_of"], cause: { text: expect.stringContaining("tax_of") } },
  ],
  [
    "a symbol that a kernel module lacks",
    'ERROR: modpost: "tax_of" [drivers/cart.ko] undefined!',
    { kind: "link-error", symbols: ["tax_of"] },
  ],
  [
    "a kernel's fault",
    "[   12.345678] BUG: scheduling while atomic: cart\n[   12.345679] Call Trace:",
    { kind: "crash", certain: false, cause: { text: "BUG: scheduling while atomic: cart" } },
  ],
  [
    "an npm that another npm ran",
    "npm ERR! code 1\nnpm ERR! npm ERR! code ETARGET\nnpm ERR! npm ERR! notarget No matching version found for tax@9.",
    { kind: "configure-error", symbols: ["tax"] },
  ],
  [
    "a package that apt cannot install",
    "The following packages have unmet dependencies:\n cart : Depends: tax but it is not installable\nE: Unable to correct problems, you have held broken packages.",
    { message: "cart : Depends: tax but it is not installable", symbols: ["cart"] },
  ],
  [
    "a package that apt cannot find, after another that it could not install",
    "The following packages have unmet dependencies:\n cart : Depends: tax\nE: Unable to locate package shop",
    { symbols: ["shop"] },
  ],
  [
    "a line that only seems to go on with a symbol",
    "ld: cart.o: undefined reference to\ncollect2: error: ld returned 1 exit status",
    { symbols: [] },
  ],
  [
    "the last words of a test that aborted under CTest",
    "1/2 Test #1: cart ....Subprocess aborted***Exception:   0.01 sec\nInvariant failed in src/cart.c:12: total >= 0",
    { kind: "crash", certain: false, tests: ["cart"], location: { file: "src/cart.c", line: 12 } },
  ],
  [
    "a test that aborted under CTest without a word",
    "1/2 Test #1: cart ....Subprocess aborted***Exception:   0.01 sec\nadding three items",
    { kind: "crash", message: "Aborted" },
  ],
  [
    "a result of regrtest that follows the next test's name",
    "0:00:09 load avg: 1.00 [3/9/1] test_tax -- test_cart failed",
    { tests: ["test_cart"] },
  ],
])("%s is read", (_, log, expected) => {
  expect(findFailures(log).failures).toMatchObject([expected]);
});

test.each([" 58s ", "1086s ", "[  123s] ", "[    4.500000][    T1] "])(
  "%j before each line is dropped",
  (time) => {
    const log = "thread 'adds' panicked at src/cart.rs:9:5:\nassertion `left == right` failed";
    expect(findFailures(log.replace(/^/gm, time))).toEqual(findFailures(log));
  },
);

test("each BUILD file that fails as it is evaluated is a failure of its own", () => {
  const traceback = (folder) =>
    `ERROR: Traceback (most recent call last):\n\tFile "/w/${folder}/BUILD", line 7, column 9, in <toplevel>\nError in fail: it needs a rate\n`;
  const other = "ERROR: /w/BUILD:3:10: name 'cc_libary' is not defined";
  expect(findFailures(traceback("cart") + traceback("shop") + other).failures).toMatchObject([
    { message: "it needs a rate (in cart)", location: { file: "/w/cart/BUILD", line: 7 } },
    { message: "it needs a rate (in shop)" },
    { symbols: ["cc_libary"] },
  ]);
});

test("no-break spaces are spaces", () => {
  const log = "a.c:1:1: error: unknown type name 'size'\n1 error generated.";
  expect(findFailures(log.replaceAll(" ", "\u00a0"))).toEqual(findFailures(log));
});

test.each(['"', "'", "`", 'stderr: "'])(
  "%s before a compiler's error is not in its path",
  (mark) => {
    const { failures } = findFailures(`${mark}lib/cart.c:3:4: error: expected expression`);
    expect(failures).toMatchObject([{ location: { file: "lib/cart.c", line: 3 } }]);
  },
);
