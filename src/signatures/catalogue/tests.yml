- id: test-needs-asserts
  title: A test uses an option that only builds with assertions have
  scope: llvm
  match:
    message: "Unknown command line argument .(?P<option>--?debug(-only)?)[=']"
  explanation: >-
    {option} exists only in builds with assertions, and this builder has them off.
  advice: >-
    Add `REQUIRES: asserts` to the test, or move that `RUN` line to a test that has it.
  examples:
    match:
      - |
        opt: Unknown command line argument '-debug-only=licm'.  Try: 'opt --help'
      - |
        llc: Unknown command line argument '--debug'.  Try: 'llc --help'
    noMatch:
      - |
        opt: Unknown command line argument '-debugify-all'.  Try: 'opt --help'

- id: test-needs-statistics
  title: A test reads statistics that this build does not collect
  scope: llvm
  match:
    message: "Statistics are disabled"
  explanation: >-
    `-stats` prints nothing in a build without assertions.
  advice: >-
    Add `REQUIRES: asserts` to the test.
  examples:
    match:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input
        ; CHECK: 2 licm
                 ^
        <stdin>:1:1: note: scanning from here
        Statistics are disabled.  Build with asserts or with -DLLVM_FORCE_ENABLE_STATS
        ^

        Input file: <stdin>
    noMatch:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: test-needs-target
  title: A test needs a target that this builder does not build
  scope: llvm
  match:
    message: "No available targets are compatible with triple .[a-z]|unable to get target for .[a-z]|error: invalid target .[a-z]"
  explanation: >-
    The builder's `LLVM_TARGETS_TO_BUILD` leaves out the target that the test asks for.
  advice: >-
    Add a line such as `REQUIRES: x86-registered-target` (in lld, `REQUIRES: x86`), or move the test
    into that target's directory.
  examples:
    match:
      - |
        error: unable to create target: 'No available targets are compatible with triple "riscv64"'
      - |
        llc: error: unable to get target for 'aarch64', see --version and --triple.
    noMatch:
      - |
        ninja: error: unknown target 'llc'

- id: test-unexpectedly-passes
  title: A test marked XFAIL passed
  match:
    kind: unexpected-pass
    test: " :: "
  explanation: >-
    lit counts it as a failure when a test marked `XFAIL` passes. Either its bug is fixed, or the
    mark covers more configurations than the bug does.
  advice: >-
    Remove the `XFAIL` or narrow its condition. If the test passes only some of the time, use
    `UNSUPPORTED`.
  examples:
    match:
      - |
        XPASS: LLVM :: Transforms/widget.ll (7 of 90)
        ******************** TEST 'LLVM :: Transforms/widget.ll' FAILED ********************
    noMatch:
      - |
        FAIL: LLVM :: Transforms/widget.ll (7 of 90)
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: test-tool-not-built
  title: A test runs a tool that was not built
  scope: llvm
  match:
    message: '(?P<tool>[\w.+-]+).?: command not found'
    test: " :: "
  explanation: >-
    {tool} was not on the test's path. A local tree may hold it from an earlier build, while a
    builder makes only what the suite depends on.
  advice: >-
    Add an LLVM tool to the suite's test dependencies in `CMakeLists.txt`. For a system tool, guard
    the test with `REQUIRES` or avoid it.
  examples:
    match:
      - |
        FAIL: Clang :: Driver/widget.c (7 of 90)
        # | 'llvm-widget': command not found
        # error: command failed with exit status: 127
    noMatch:
      - |
        build.sh: line 3: cmake: command not found

- id: test-writes-outside-temp
  title: A test writes where it may not
  scope: llvm
  match:
    message: "(unable to open|cannot open) output file .*Permission denied"
    test: " :: "
  explanation: >-
    Some builders run tests in a read-only directory, so a command that writes to the current one
    fails there alone.
  advice: >-
    Send the output to `%t`, or to `/dev/null` if nothing reads it.
  references:
    - url: https://github.com/llvm/llvm-project/pull/119285
      note: an earlier fix
  examples:
    match:
      - |
        FAIL: Clang :: CodeGen/widget.c (7 of 90)
        error: unable to open output file 'widget.o': 'Permission denied'
    noMatch:
      - |
        FAIL: Clang :: CodeGen/widget.c (7 of 90)
        error: unable to open output file 'a/b.o': 'No such file or directory'

- id: test-has-no-run-line
  title: lit took a file with no RUN line for a test
  match:
    message: "Test has no .RUN:. line"
  explanation: >-
    lit treats every file with a test suffix as a test. A helper file, or one left in the source
    tree by an earlier run, shows up this way.
  advice: >-
    Move helper files into an `Inputs` directory. A stray file stays on the worker until a test or
    its owner deletes it.
  examples:
    match:
      - |
        UNRESOLVED: LLVM :: tools/helper.ll (7 of 90)
        ******************** TEST 'LLVM :: tools/helper.ll' FAILED ********************
        Test has no 'RUN:' line
        ********************
    noMatch:
      - |
        FAIL: LLVM :: tools/helper.ll (7 of 90)
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: filecheck-unused-prefix
  title: A FileCheck prefix has no checks
  match:
    message: "no check strings found with prefix"
  explanation: >-
    FileCheck refuses a prefix that the file never uses. Regenerating checks can leave one unused
    when the `RUN` lines' outputs come to agree or to differ.
  advice: >-
    Drop the prefix from the `RUN` line, or restore its checks.
  examples:
    match:
      - |
        FAIL: LLVM :: CodeGen/X86/add.ll (7 of 90)
        error: no check strings found with prefix 'AVX:'
    noMatch:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: filecheck-empty-input
  title: The command before FileCheck printed nothing
  match:
    message: "FileCheck error: .<stdin>. is empty"
  explanation: >-
    FileCheck never compared anything: the command piped into it failed early, or wrote to a file or
    to stderr.
  advice: >-
    Run that command alone and read its stderr. If silence is right, give FileCheck `--allow-empty`.
  examples:
    match:
      - |
        FAIL: LLVM :: CodeGen/X86/add.ll (7 of 90)
        FileCheck error: '<stdin>' is empty.
    noMatch:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: filecheck-not-matches-path
  title: A CHECK-NOT matched the builder's own path
  match:
    message: 'excluded string found in input(?s:.*)note: found here\n.*(ModuleID|source_filename|\.file\s|InstalledDir|DIFile)'
  explanation: >-
    The excluded text turned up on a line that holds a file path, which differs from builder to
    builder.
  advice: >-
    If the match is inside the path, make the pattern more exact, or feed the input through stdin as
    in `opt < %s`.
  examples:
    match:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK-NOT: excluded string found in input
        ; CHECK-NOT: call
                     ^
        <stdin>:1:20: note: found here
        ; ModuleID = '/b/tail-call/add.ll'
                           ^~~~

        Input file: <stdin>
    noMatch:
      - |
        llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK-NOT: excluded string found in input
        ; CHECK-NOT: call
                     ^
        <stdin>:9:3: note: found here
          call void @g()
          ^~~~

        Input file: <stdin>

- id: output-order-unstable
  title: Output depends on the order of a hash table
  scope: llvm
  match:
    builder: "reverse-iteration|rev-iter"
    kind: test-mismatch
  explanation: >-
    This builder walks unordered containers backwards. A test that fails only here has output that
    depends on the order of a `DenseMap`, `DenseSet` or `SmallPtrSet`.
  advice: >-
    Use `MapVector` or `SetVector`, or sort before emitting. Reproduce with
    `-DLLVM_REVERSE_ITERATION=ON`.
  examples:
    match:
      - builder: reverse-iteration
        log: |
          llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input
    noMatch:
      - builder: clang-x86_64-debian
        log: |
          llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: expensive-checks-mismatch
  title: A test's output differs under expensive checks
  scope: llvm
  match:
    builder: "expensive"
    kind: test-mismatch
  explanation: >-
    With expensive checks, `llvm::sort` shuffles its input first and extra verifier passes run. If
    only such builders fail, suspect a sort that leaves ties, or a test that lists passes.
  advice: >-
    Reproduce with `-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON`. Break ties or use `llvm::stable_sort`; in a
    pipeline test, pass `-verify-machineinstrs=0`.
  examples:
    match:
      - builder: llvm-x86_64-expensive-checks
        log: |
          llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input
    noMatch:
      - builder: clang-x86_64-debian
        log: |
          llvm/test/CodeGen/X86/add.ll:12:10: error: CHECK: expected string not found in input

- id: lldb-dap-timing
  title: An lldb-dap test missed an event
  scope: llvm
  match:
    test: "TestDAP"
    message: "no response|[Tt]ime(d )?out|stopped event"
  explanation: >-
    lldb-dap's tests wait for events from another process, and have a history of missing them on
    busy builders.
  advice: >-
    Check the tracking issue for this test, and the builder's next build. If the change touches
    lldb, run the test in a loop.
  references:
    - url: https://github.com/llvm/llvm-project/issues/137660
      note: the tracking issue
  examples:
    match:
      - |
        TIMEOUT: lldb-api :: tools/lldb-dap/launch/TestDAP_launch.py (7 of 90)
        Timeout: Reached timeout of 60 seconds
    noMatch:
      - |
        TIMEOUT: lldb-api :: commands/watch/TestWatch.py (7 of 90)
        Timeout: Reached timeout of 60 seconds

- id: test-suite-silent
  title: A test suite stopped printing
  scope: llvm
  match:
    message: "without output running .*check"
    kind: timeout
  explanation: >-
    Buildbot killed the step after a long silence. lit prints a test only when it ends, so one that
    hangs is not named.
  advice: >-
    Run the suite with `LIT_OPTS="--timeout=300 --time-tests"` to name it. An endless loop and an
    overloaded worker look alike here, so compare the next build.
  examples:
    match:
      - |
        command timed out: 900 seconds without output running [b'ninja', b'check-llvm'], attempting to kill
    noMatch:
      - |
        command timed out: 900 seconds without output running [b'git', b'fetch'], attempting to kill
