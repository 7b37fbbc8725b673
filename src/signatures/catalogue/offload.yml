- id: hsa-invalid-signal
  title: The HSA runtime refused a signal
  match:
    message: '(?P<call>hsa_signal_\w+).*HSA_STATUS_ERROR_INVALID_(ARGUMENT|SIGNAL)'
  explanation: >-
    {call} was given a signal that was never created or is already destroyed. It reads like a GPU
    fault, but it usually comes from how the host code owns the signal.
  advice: >-
    Check that each signal is created before use and destroyed once, also on paths that start no
    kernel.
  references:
    - url: https://github.com/llvm/llvm-project/pull/188067
      note: a change that added a signal and met this
  examples:
    match:
      - |
        AMDGPU error: Error in hsa_signal_destroy: HSA_STATUS_ERROR_INVALID_SIGNAL: The signal is invalid.
    noMatch:
      - |
        AMDGPU error: Error in hsa_queue_create: HSA_STATUS_ERROR_INVALID_ARGUMENT: Bad size.

- id: gpu-out-of-resources
  title: The GPU runtime ran out of resources
  match:
    message: "HSA_STATUS_ERROR_OUT_OF_RESOURCES|CUDA_ERROR_OUT_OF_MEMORY|CUDA error: out of memory|hipErrorOutOfMemory"
  explanation: >-
    The device had no memory or queues left. Tests that share one GPU can exhaust it, and so can a
    leak or a kernel with a very large stack.
  advice: >-
    Run the test alone on the same kind of GPU. If it still fails, compare its allocations and stack
    size with the last good build.
  examples:
    match:
      - |
        AMDGPU error: Error in hsa_queue_create: HSA_STATUS_ERROR_OUT_OF_RESOURCES: No queue is free.
    noMatch:
      - |
        AMDGPU error: Error in hsa_queue_create: HSA_STATUS_ERROR_INVALID_AGENT: No such agent.

- id: gpu-memory-fault
  title: A kernel touched memory that the GPU cannot reach
  scope: llvm
  match:
    message: "[Mm]emory access fault by GPU|HSA_STATUS_ERROR_MEMORY_(APERTURE_VIOLATION|FAULT)|CUDA_ERROR_ILLEGAL_ADDRESS|an illegal memory access was encountered"
  explanation: >-
    This is the GPU's segmentation fault. The usual causes are a host pointer that was not mapped, a
    device stack overflow, or miscompiled device code.
  advice: >-
    For OpenMP, run with `LIBOMPTARGET_INFO=-1` to see each mapping and launch. If `-O0` behaves
    differently, compare the device IR.
  examples:
    match:
      - |
        Memory access fault by GPU node-2 (Agent handle: 0x5500) on address 0x1000. Reason: Page not present.
    noMatch:
      - |
        CUDA error: invalid device ordinal

- id: gpu-no-image
  title: No device image fits the GPU
  match:
    message: "CUDA_ERROR_NO_BINARY_FOR_GPU|no kernel image is available|hipErrorNoBinaryForGpu|HSA_STATUS_ERROR_(INVALID_ISA|INCOMPATIBLE_ARGUMENTS|INVALID_CODE_OBJECT)"
  explanation: >-
    The program holds no device code that this GPU and its driver accept: the architecture or the
    code object version differs.
  advice: >-
    Compare the `--offload-arch` in the failing command with the worker's GPU, and check whether a
    default architecture or code object version moved.
  examples:
    match:
      - |
        CUDA error: no kernel image is available for execution on the device
    noMatch:
      - |
        CUDA error: invalid device ordinal

- id: offload-device-runtime-missing
  title: The OpenMP device runtime was not linked
  scope: llvm
  match:
    message: "undefined (symbol:|reference to) .?__kmpc_(target_init|target_deinit|parallel_51|alloc_shared)"
  explanation: >-
    This symbol lives in the OpenMP device runtime, so the link found no runtime built for this GPU
    architecture.
  advice: >-
    Check that the device runtime is built for the GPU. Older trees take a list, as in
    `-DLIBOMPTARGET_DEVICE_ARCHITECTURES=gfx1012`.
  references:
    - url: https://github.com/llvm/llvm-project/issues/118824
      note: the report for gfx1012
    - url: https://github.com/llvm/llvm-project/pull/118857
      note: its fix
  examples:
    match:
      - |
        ld.lld: error: undefined symbol: __kmpc_target_init
        >>> referenced by kernel.o:(main_l4)
    noMatch:
      - |
        ld.lld: error: undefined symbol: __kmpc_fork_call

- id: openmp-collapse-tests-slow
  title: The OpenMP collapse tests ran out of time
  scope: llvm
  match:
    test: "omp_collapse_many_"
    kind: timeout
  explanation: >-
    The `omp_collapse_many` tests are known to be slow on a loaded worker, where they can pass the
    time limit without hanging.
  advice: >-
    If the change touches neither libomp nor OpenMP code generation, wait for the next build.
    Otherwise time one of them alone, with and without it.
  references:
    - url: https://github.com/llvm/llvm-project/issues/88319
      note: the report of their slowness
    - url: https://github.com/llvm/llvm-project/pull/201095
      note: a sighting
  examples:
    match:
      - |
        TIMEOUT: libomp :: worksharing/for/omp_collapse_many_int.c (7 of 90)
        Timeout: Reached timeout of 60 seconds
    noMatch:
      - |
        TIMEOUT: libomp :: tasking/task_depend.c (7 of 90)
        Timeout: Reached timeout of 60 seconds
      - |
        FAIL: libomp :: worksharing/for/omp_collapse_many_int.c (7 of 90)
        Exit Code: -11

- id: offload-suite-hang
  title: The offload tests stopped making progress
  scope: llvm
  match:
    message: "without output running .*check-offload"
    kind: timeout
  explanation: >-
    One offload test hung, and the log does not name it because lit prints a test only when it ends.
  advice: >-
    See whether neighbouring builds on this worker hang too. To find the test, run the suite with
    `LIT_OPTS=--timeout=100`.
  examples:
    match:
      - |
        command timed out: 900 seconds without output running [b'ninja', b'check-offload'], attempting to kill
    noMatch:
      - |
        command timed out: 900 seconds without output running [b'ninja', b'check-lld'], attempting to kill
