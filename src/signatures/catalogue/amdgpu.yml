- id: amdgpu-resource-expression-revisited
  title: AMDGPU resource propagation met one expression twice
  scope: llvm
  match:
    message: already visited expression
    file: AMDGPUMCResourceInfo\.cpp
  explanation: >-
    The recursion check in AMDGPU resource propagation takes a callee that two callers share for a
    cycle.
  advice: >-
    Check that the tree has the relanded form of the check. If it does, reduce the call graph with
    `llvm-reduce` and look for a function that is reached by two paths.
  references:
    - url: https://github.com/llvm/llvm-project/pull/111004
      note: Added the check
    - url: https://github.com/llvm/llvm-project/pull/112013
      note: Reverted it
    - url: https://github.com/llvm/llvm-project/pull/112251
      note: Relanded it
