- id: amdgpu-resource-expression-revisited
  title: AMDGPU resource propagation met one expression twice
  scope: llvm
  match:
    message: "already visited expression"
    file: 'AMDGPUMCResourceInfo\.cpp'
  explanation: >-
    The recursion check in AMDGPU resource propagation takes a callee that two callers share for a
    cycle.
  advice: >-
    Reproduce with a kernel that reaches one function by two call paths. The check has to tell an
    expression that is shared from one that contains itself.
  references:
    - url: https://github.com/llvm/llvm-project/pull/111004
      note: the change that added the check
    - url: https://github.com/llvm/llvm-project/pull/112013
      note: its revert
    - url: https://github.com/llvm/llvm-project/pull/112251
      note: its reland
  examples:
    match:
      - |
        already visited expression
        UNREACHABLE executed at /src/llvm-project/llvm/lib/Target/AMDGPU/AMDGPUMCResourceInfo.cpp:88!
    noMatch:
      - |
        already visited expression
        UNREACHABLE executed at /src/llvm-project/llvm/lib/MC/MCExpr.cpp:88!

- id: amdgpu-function-not-generated
  title: AMDGPU resource analysis met a function with no machine code
  scope: llvm
  match:
    message: "function must have been generated already"
    file: 'AMDGPUResourceUsageAnalysis\.cpp'
  explanation: >-
    An unused internal function got no `MachineFunction`, but the analysis expects one for every
    function. The bug is old, and any change that leaves such a function in the module can expose
    it.
  advice: >-
    Look in the device IR for an internal function with no callers. If the branch predates the
    removal of this assertion, backport that.
  references:
    - url: https://github.com/llvm/llvm-project/issues/64863
      note: an early report
    - url: https://github.com/llvm/llvm-project/pull/102913
      note: the change that removed it
    - url: https://github.com/llvm/llvm-project/issues/71594
      note: a later report
    - url: https://github.com/llvm/llvm-project/issues/65077
      note: a second report
    - url: https://github.com/llvm/llvm-project/issues/65188
      note: a third report
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/lib/Target/AMDGPU/AMDGPUResourceUsageAnalysis.cpp:120: void run(): Assertion `MF && "function must have been generated already"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/Target/AMDGPU/AMDGPUResourceUsageAnalysis.cpp:120: void run(): Assertion `Callee && "callee is unknown"' failed.
