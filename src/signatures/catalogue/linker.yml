- id: library-dependency-missing
  title: A library is missing from the link
  scope: llvm
  match:
    message: "undefined symbol: (llvm|clang|mlir|Fortran|fir|hlfir|lld|lldb_private|polly)::|undefined symbol: _ZNK?(4llvm|5clang|4mlir|7Fortran)"
    kind: link-error
  explanation: >-
    If the symbol has a definition, its library is probably not among this target's dependencies.
    Static builds often hide that; shared-library builds do not.
  advice: >-
    Add the library that defines it to `LINK_COMPONENTS` (LLVM's own) or `LINK_LIBS`. Reproduce with
    `-DBUILD_SHARED_LIBS=ON`.
  references:
    - url: https://github.com/llvm/llvm-project/pull/155422
      note: an earlier fix
  examples:
    match:
      - |
        ld.lld: error: undefined symbol: llvm::Widget::run()
        >>> referenced by Tool.cpp
      - |
        /usr/bin/ld: Tool.cpp:(.text+0x1c): undefined reference to `mlir::Widget::run()'
    noMatch:
      - |
        ld.lld: error: undefined symbol: compress2

- id: indirect-shared-library
  title: A shared library is linked only indirectly
  match:
    message: "DSO missing from command line"
  explanation: >-
    The target uses a symbol from a shared library that only one of its dependencies links. The
    linker wants it named directly.
  advice: >-
    Add that library to the target's own link libraries. With CMake, reproduce with
    `-DBUILD_SHARED_LIBS=ON`.
  examples:
    match:
      - |
        /usr/bin/ld: lib/libWidget.so.3: error adding symbols: DSO missing from command line
    noMatch:
      - |
        /usr/bin/ld: lib/libWidget.a: error adding symbols: file format not recognized

- id: vtable-undefined
  title: A class's key function is not linked
  match:
    message: 'undefined symbol: vtable for (?P<class>\S+)'
  explanation: >-
    The vtable of {class} is emitted with its first virtual function that is not inline. That
    function has no definition, or its library is not linked.
  advice: >-
    Define it, or add its source file or library to the target.
  examples:
    match:
      - |
        ld.lld: error: undefined symbol: vtable for llvm::Widget
    noMatch:
      - |
        ld.lld: error: undefined symbol: widget_table

- id: target-not-linked
  title: A tool initializes a target that it does not link
  scope: llvm
  match:
    message: 'undefined symbol: _?LLVMInitialize\w+(Target|TargetMC|TargetInfo|AsmParser|AsmPrinter|Disassembler)\b'
  explanation: >-
    Either the tool does not link this target's component, or the list of targets changed and an old
    build directory kept the earlier one.
  advice: >-
    Check `LLVM_LINK_COMPONENTS` for the `AllTargets` components that it needs. If they are there,
    try a clean build.
  examples:
    match:
      - |
        ld.lld: error: undefined symbol: LLVMInitializeSparcTargetInfo
    noMatch:
      - |
        ld.lld: error: undefined symbol: LLVMCreateBuilder

- id: dump-method-missing
  title: A dump method is missing from a release build
  scope: llvm
  match:
    message: 'undefined symbol: (llvm|clang)::[\w:]+::dump\b'
  explanation: >-
    Most `dump()` methods are compiled only with assertions or `LLVM_ENABLE_DUMP`, though they are
    always declared.
  advice: >-
    Put the call inside `LLVM_DEBUG`, or call `print` instead.
  examples:
    match:
      - |
        ld.lld: error: undefined symbol: llvm::Value::dump() const
    noMatch:
      - |
        ld.lld: error: undefined symbol: llvm::Value::dumpster() const

- id: atomics-library-missing
  title: Wide atomics need libatomic
  match:
    message: 'undefined symbol: __atomic_\w+'
  explanation: >-
    This target has no instructions for an atomic of this size, so the compiler calls into
    `libatomic`. It is typical of 64-bit atomics on 32-bit hosts.
  advice: >-
    Link `libatomic` on such targets, or use a narrower type.
  examples:
    match:
      - |
        /usr/bin/ld: Pool.cpp:(.text+0x1c): undefined reference to `__atomic_fetch_add_8'
    noMatch:
      - |
        ld.lld: error: undefined symbol: atomic_counter

- id: duplicate-symbol
  title: One name is defined twice
  match:
    message: "duplicate symbol: "
    kind: link-error
  explanation: >-
    Usually a header defines it without `inline`, or two files each have a class or helper of this
    name outside an anonymous namespace.
  advice: >-
    Compare the two places that the linker names. Make a header's definition `inline`, and a file's
    own `static` or anonymous.
  examples:
    match:
      - |
        ld.lld: error: duplicate symbol: widgetCount
        >>> defined at A.cpp
        >>> defined at B.cpp
    noMatch:
      - |
        ld.lld: error: undefined symbol: widgetCount

- id: binary-too-large
  title: A binary outgrew its relocations
  match:
    message: "relocation truncated to fit: R_(X86_64_(PC32|32S?)|AARCH64_(CALL|JUMP)26|ARM_(THM_)?CALL|PPC64_REL24)|relocation R_X86_64_(PC32|32S?) out of range"
  explanation: >-
    Code or data lies further apart than the relocation can reach. A large debug or instrumented
    binary near the limit tips over with any growth.
  advice: >-
    Compare the binary's size with the last good build. Shared libraries or a higher optimization
    level shrink it.
  examples:
    match:
      - |
        ld.lld: error: Big.o:(.text+0x10): relocation R_X86_64_PC32 out of range: 2147483700 is not in [-2147483648, 2147483647]
    noMatch:
      - |
        ld.lld: error: relocation R_X86_64_32 cannot be used against local symbol; recompile with -fPIC
