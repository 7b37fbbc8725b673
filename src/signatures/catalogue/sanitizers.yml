- id: use-after-free
  title: Memory was used after it was freed
  scope: llvm
  match:
    message: "AddressSanitizer: heap-use-after-free"
  explanation: >-
    In LLVM this is often a reference into a `SmallVector` or `DenseMap` that has since grown, or an
    instruction used after it was erased.
  advice: >-
    Read the "freed by" stack in the full log first. Reproduce with `-DLLVM_USE_SANITIZER=Address`.
  examples:
    match:
      - |
        ==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08
    noMatch:
      - |
        ==71==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08

- id: dangling-view
  title: A view outlived the temporary behind it
  scope: llvm
  match:
    message: "AddressSanitizer: stack-use-after-(scope|return)"
  explanation: >-
    `StringRef`, `ArrayRef`, `Twine`, `function_ref` and MLIR's ranges do not own their data, and
    one that is made from a temporary dangles after that statement.
  advice: >-
    Keep the data in an owning variable such as `std::string` or `SmallVector`. Reproduce with
    `-DLLVM_USE_SANITIZER=Address`.
  examples:
    match:
      - |
        ==71==ERROR: AddressSanitizer: stack-use-after-scope on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08
    noMatch:
      - |
        ==71==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08

- id: use-after-poison
  title: An object was used after its allocator took it back
  scope: llvm
  match:
    message: "AddressSanitizer: use-after-poison"
  explanation: >-
    LLVM's own allocators poison what they recycle, so this is a use after free with no "freed by"
    stack. It is often an erased `MachineInstr` or a deleted `SDNode`.
  advice: >-
    Look for a pointer that is kept across an erasure or a replacement. Reproduce with
    `-DLLVM_USE_SANITIZER=Address`.
  examples:
    match:
      - |
        ==71==ERROR: AddressSanitizer: use-after-poison on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08
    noMatch:
      - |
        ==71==ERROR: AddressSanitizer: global-buffer-overflow on address 0x6020000000f0 at pc 0x55aa10 bp 0x7ffd10 sp 0x7ffd08

- id: uninitialized-value
  title: A value was read before it was set
  scope: llvm
  match:
    message: "MemorySanitizer: use-of-uninitialized-value"
  explanation: >-
    MSan reports where the value decides something, which may be far from where it was left unset. A
    new field with no initializer is the usual source.
  advice: >-
    Build with `-DLLVM_USE_SANITIZER=MemoryWithOrigins` to see the origin. That needs an
    instrumented libc++, which llvm-zorg's `buildbot_bootstrap_msan.sh` builds.
  examples:
    match:
      - |
        ==71==WARNING: MemorySanitizer: use-of-uninitialized-value
    noMatch:
      - |
        ==71==ERROR: MemorySanitizer: stack-overflow on address 0x7ffd08

- id: memory-leak
  title: Memory was never freed
  scope: llvm
  match:
    message: "LeakSanitizer: detected memory leaks"
    frame: "^(llvm|clang|mlir|lld|Fortran)::"
  explanation: >-
    Common in LLVM: an instruction or operation that was removed or never inserted, or an object in
    a bump allocator that owns heap memory, as its destructor never runs.
  advice: >-
    Start from the first "Direct leak" stack; indirect leaks follow from it. Reproduce with
    `-DLLVM_USE_SANITIZER=Address`.
  examples:
    match:
      - |
        ==71==ERROR: LeakSanitizer: detected memory leaks

        Direct leak of 64 byte(s) in 1 object(s) allocated from:
            #0 0x55aa10 in llvm::BinaryOperator::Create() /src/llvm-project/llvm/lib/IR/Instructions.cpp:90:3
    noMatch:
      - |
        ==71==ERROR: LeakSanitizer: detected memory leaks

        Direct leak of 64 byte(s) in 1 object(s) allocated from:
            #0 0x55aa10 in make_buffer /src/test/leak.c:9:3

- id: shift-too-wide
  title: A shift is as wide as its type
  scope: llvm
  match:
    message: 'shift exponent \d+ is too large'
  explanation: >-
    Shifting by the full width is undefined, and processors differ in what they give. It usually
    comes from a mask such as `(1ULL << N) - 1`.
  advice: >-
    Use `maskTrailingOnes` from `MathExtras.h` or an `APInt`, or handle the full width apart.
  examples:
    match:
      - |
        llvm/lib/MC/Mask.cpp:12:20: runtime error: shift exponent 32 is too large for 32-bit type 'int'
    noMatch:
      - |
        llvm/lib/MC/Mask.cpp:12:20: runtime error: division by zero

- id: invalid-enum-or-bool
  title: A bool or enum holds an impossible value
  match:
    message: 'load of value \d+, which is not a valid value for type'
  explanation: >-
    The variable was probably never initialized, or a number outside the enum's range was cast to
    it.
  advice: >-
    Give the field an initializer. If the enum has grown, check the counts and loops that depend on
    its last value.
  examples:
    match:
      - |
        lib/Flags.cpp:12:20: runtime error: load of value 190, which is not a valid value for type 'bool'
    noMatch:
      - |
        lib/Flags.cpp:12:20: runtime error: load of null pointer of type 'bool'

- id: misaligned-access
  title: Bytes were read through a wider type
  scope: llvm
  match:
    message: "runtime error: .*misaligned address"
  explanation: >-
    A byte buffer was cast to a type that needs more alignment. x86 tolerates it, and some other
    hosts trap.
  advice: >-
    Read it with `support::endian::read` or `memcpy`, or use an unaligned type such as
    `support::ulittle32_t`.
  examples:
    match:
      - |
        llvm/lib/Object/Read.cpp:12:20: runtime error: load of misaligned address 0x7f01 for type 'const uint32_t', which requires 4 byte alignment
    noMatch:
      - |
        llvm/lib/Object/Read.cpp:12:20: runtime error: division by zero

- id: null-passed-to-memcpy
  title: A null pointer reached memcpy or the like
  match:
    message: 'null pointer passed as argument \d+, which is declared to never be null'
  explanation: >-
    An empty container's `data()` may be null, which `memcpy` and `memcmp` do not allow even for a
    length of zero.
  advice: >-
    Skip the call when the length is zero, or use `std::copy`.
  examples:
    match:
      - |
        lib/Copy.cpp:12:20: runtime error: null pointer passed as argument 2, which is declared to never be null
    noMatch:
      - |
        lib/Copy.cpp:12:20: runtime error: member call on null pointer of type 'Widget'

- id: sanitizer-address-layout
  title: The sanitizer cannot lay out its shadow memory
  match:
    message: "unexpected memory mapping|memory layout is incompatible|incompatible memory layout|Shadow memory range interleaves"
  explanation: >-
    The sanitizer stopped at start-up because the address space is not laid out as it expects. A
    kernel with high address randomization is the usual reason.
  advice: >-
    Unless the change touches the sanitizer's memory map, ask the worker's owner to check
    `vm.mmap_rnd_bits`; 28 is known to work.
  references:
    - url: https://github.com/google/sanitizers/issues/1716
      note: the sanitizers' issue
  examples:
    match:
      - |
        FATAL: ThreadSanitizer: unexpected memory mapping 0x5e0000001000-0x5e0000002000
    noMatch:
      - |
        WARNING: ThreadSanitizer: data race (pid=71)
