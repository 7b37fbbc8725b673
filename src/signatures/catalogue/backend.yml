- id: machine-verifier
  title: The machine verifier rejected the code
  scope: llvm
  match:
    message: "Bad machine code: "
  explanation: >-
    The machine verifier runs by default only in builds with expensive checks, so a test can pass
    everywhere else while its code is invalid.
  advice: >-
    Add `-verify-machineinstrs` to the `llc` command to reproduce it in any build. The `# After`
    line above the dump names the pass.
  examples:
    match:
      - |
        *** Bad machine code: Using an undefined physical register ***
        - function:    sum
    noMatch:
      - |
        LLVM ERROR: Bad register class

- id: cannot-select
  title: Instruction selection has no pattern for a node
  scope: llvm
  match:
    message: "Cannot select: "
  explanation: >-
    A node reached instruction selection that no pattern covers. Either a combine made it after
    legalization, or it needs a subtarget feature that is off.
  advice: >-
    Check the test's `-mattr` and the operation's legality for that type. `llc -debug-only=isel`
    shows where the node appears.
  examples:
    match:
      - |
        LLVM ERROR: Cannot select: t9: v4i32 = ctpop t4
    noMatch:
      - |
        LLVM ERROR: Cannot open the selection

- id: globalisel-cannot-legalize
  title: GlobalISel has no rule for an instruction
  scope: llvm
  match:
    message: "unable to legalize instruction|cannot select: .*G_[A-Z]+|unable to (map|translate) instruction"
  explanation: >-
    GlobalISel has no rule for this operation at this type, and the command forbids falling back to
    SelectionDAG.
  advice: >-
    Add the rule, or stop the combine from making the instruction. `-global-isel-abort=2` falls back
    and reports instead.
  examples:
    match:
      - |
        LLVM ERROR: unable to legalize instruction: %3:_(s128) = G_MUL %1:_, %2:_ (in function: f)
    noMatch:
      - |
        LLVM ERROR: unable to write nop sequence

- id: broken-ir
  title: A pass left invalid IR
  scope: llvm
  match:
    message: 'Broken (module|function) found|!verifyFunction\(|Instruction does not dominate all uses'
  explanation: >-
    The IR verifier rejected the module. It usually runs well after the pass that broke it, so the
    pass on the stack may be innocent.
  advice: >-
    Run the pipeline in `opt` with `-verify-each` to stop at the first bad pass, then shrink the
    input with `llvm-reduce`.
  examples:
    match:
      - |
        LLVM ERROR: Broken module found, compilation aborted!
    noMatch:
      - |
        LLVM ERROR: Broken pipe

- id: analyses-not-invalidated
  title: A pass changed the IR but said it had not
  scope: llvm
  match:
    message: 'changed by \S+ without invalidating analyses|CFG unexpectedly changed by|Pass modifies its input and doesn.t report it'
  explanation: >-
    The pass reported analyses as preserved although it changed the IR. Builds with expensive checks
    compare before and after.
  advice: >-
    Set the pass's changed flag on every path that edits the IR, dead-code clean-up included.
    Reproduce with `-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON`.
  examples:
    match:
      - |
        LLVM ERROR: Function @sum changed by WidgetPass without invalidating analyses
    noMatch:
      - |
        LLVM ERROR: Function @sum has no analyses

- id: musttail-unsupported
  title: The target cannot make a required tail call
  scope: llvm
  match:
    message: "failed to perform tail call elimination on a call site marked musttail"
  explanation: >-
    Not every target can honour `musttail`; PowerPC and Thumb-1 are the usual limits. C++ coroutines
    emit it without being asked.
  advice: >-
    Give the test a triple that supports it, or emit `musttail` only where
    `TargetTransformInfo::supportsTailCallFor` allows.
  examples:
    match:
      - |
        LLVM ERROR: failed to perform tail call elimination on a call site marked musttail
    noMatch:
      - |
        LLVM ERROR: failed to perform relaxation

- id: option-registered-twice
  title: Two copies of LLVM are in one process
  scope: llvm
  match:
    message: "Option .(?P<option>[^']+). registered more than once"
  explanation: >-
    {option} was registered twice. Either two `cl::opt` share the name, or a component is linked
    both statically and through `libLLVM`.
  advice: >-
    Search for the name. If it is unique, list LLVM libraries under `LINK_COMPONENTS` instead of
    `LINK_LIBS`, and test with `-DLLVM_LINK_LLVM_DYLIB=ON`.
  examples:
    match:
      - |
        opt: CommandLine Error: Option 'widget-limit' registered more than once!
    noMatch:
      - |
        opt: Unknown command line argument '-widget-limit'.

- id: jit-relocation-out-of-range
  title: JIT memory landed too far apart
  scope: llvm
  match:
    message: "incr_module.*out of range of Delta32 fixup"
  explanation: >-
    The JIT placed code and data more than 2 GB apart. That depends on the address layout, and has
    made `clang-repl` tests flaky under ASan.
  advice: >-
    Look at the builder's neighbouring builds. Earlier tests with this fault were marked
    `UNSUPPORTED: asan`.
  references:
    - url: https://github.com/llvm/llvm-project/issues/102858
      note: the flakiness report
    - url: https://github.com/llvm/llvm-project/pull/135402
      note: a test marked unsupported
  examples:
    match:
      - |
        FAIL: Clang :: Interpreter/globals.cpp (7 of 90)
        JIT session error: In graph incr_module_3, section .text: relocation target "g" is out of range of Delta32 fixup
    noMatch:
      - |
        FAIL: Clang :: Interpreter/globals.cpp (7 of 90)
        JIT session error: Symbols not found: [ g ]

- id: flang-not-yet-implemented
  title: Flang reached a feature that it does not lower yet
  scope: llvm
  match:
    message: "not yet implemented: "
    file: "flang/"
  explanation: >-
    This is a deliberate `TODO` stop in flang, not memory corruption: the source uses a construct
    that has no lowering yet.
  advice: >-
    If the test compiled before, find what now routes it to this `TODO`. A test that expects the
    stop runs under `%not_todo_cmd`.
  examples:
    match:
      - |
        error: loc("a.f90":3:1): /src/llvm-project/flang/lib/Lower/Bridge.cpp:90: not yet implemented: coarray in a loop
    noMatch:
      - |
        LLVM ERROR: not yet implemented: wide jumps
