- id: generated-header-race
  title: A generated file was used before it was built
  scope: llvm
  match:
    message: '\.inc(. file not found|.?: No such file or directory)|Cannot open include file: .[\w./-]+\.inc'
  explanation: >-
    TableGen writes this `.inc` file during the build, and nothing makes the failing target wait for
    it. Build order decides, so the failure comes and goes and may be older than the change.
  advice: >-
    Add the generating target, such as `intrinsics_gen` or an `IncGen` one, to the library's
    `DEPENDS`. To reproduce, build only the failing object in a clean tree.
  references:
    - url: https://github.com/llvm/llvm-project/issues/111527
      note: an earlier race
    - url: https://github.com/llvm/llvm-project/pull/111603
      note: its fix
  examples:
    match:
      - |
        llvm/include/llvm/IR/Widget.h:9:10: fatal error: 'llvm/IR/Widget.inc' file not found
      - |
        mlir/include/mlir/Ops.h:9:10: fatal error: mlir/Ops.h.inc: No such file or directory
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:9:10: fatal error: 'llvm/IR/Widget.h' file not found

- id: stale-precompiled-header
  title: A precompiled header is stale
  match:
    message: "has been modified since the (precompiled header|PCH file|AST file)"
  explanation: >-
    The worker reused a precompiled header that was built from an older file, usually through
    ccache. Any edit to that file sets it off, however correct.
  advice: >-
    Ask the builder's owner to clear the cache and build directory.
    `-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON` avoids it.
  references:
    - url: https://github.com/llvm/llvm-project/issues/142449
      note: an earlier report
    - url: https://github.com/llvm/llvm-zorg/pull/464
      note: one builder's fix
  examples:
    match:
      - |
        fatal error: file '/src/include/Widget.h' has been modified since the precompiled header '/build/cmake_pch.hxx.pch' was built: size changed
    noMatch:
      - |
        lib/Widget.cpp:1:10: fatal error: 'cmake_pch.hxx' file not found

- id: narrowing-on-32-bit
  title: A 64-bit value is narrowed on a 32-bit host
  match:
    message: "(cannot be narrowed from type|narrowing conversion of .* from|loses integer precision:) .*(uint64_t|long long).* to .(std::)?size_t. .aka .unsigned int"
  explanation: >-
    `size_t` has 32 bits on this builder, so a conversion that is harmless on 64-bit hosts loses
    bits here.
  advice: >-
    Keep the value in `uint64_t`, or cast it where it is known to fit. `-m32` reproduces it.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: non-constant-expression cannot be narrowed from type 'uint64_t' to 'size_t' (aka 'unsigned int') in initializer list [-Wc++11-narrowing]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: non-constant-expression cannot be narrowed from type 'int' to 'char' in initializer list [-Wc++11-narrowing]

- id: min-max-mixed-types
  title: "std::min or std::max got two integer types"
  match:
    message: 'no matching function for call to .(std::)?(min|max|clamp)\b'
  explanation: >-
    Both arguments must have one type. `size_t` and `uint64_t` are the same on 64-bit Linux, but not
    on macOS or 32-bit hosts.
  advice: >-
    Name the type, as in `std::min<uint64_t>(A, B)`.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: no matching function for call to 'min'
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: no matching function for call to 'minimize'

- id: switch-misses-enumerator
  title: A switch misses an enumerator
  match:
    message: 'enumeration value .(?P<name>\w+). not handled in switch'
  explanation: >-
    A switch has no case for {name}. When an enum grows, its switches in projects that were not
    built locally are easy to miss, as lldb's are for clang's enums.
  advice: >-
    Add the case, and search the whole repository for a sibling enumerator to find the other
    switches. A `default` would hide the next one.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: enumeration value 'Wide' not handled in switch [-Werror,-Wswitch]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: duplicate case value 'Wide'

- id: default-in-covered-switch
  title: A fully covered switch has a default
  scope: llvm
  match:
    message: "default label in switch which covers all enumeration values"
  explanation: >-
    LLVM leaves `default` out of a switch that names every enumerator, so that a new one gives a
    warning.
  advice: >-
    Remove it, and put `llvm_unreachable` after the switch if the function returns a value.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: default label in switch which covers all enumeration values [-Werror,-Wcovered-switch-default]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: multiple default labels in one switch

- id: unused-without-assertions
  title: A name is unused in this configuration
  match:
    message: '-W(error=)?unused-(but-set-)?(variable|function|lambda-capture)\]'
  explanation: >-
    If it is used only inside `assert` or other debug-only code, it becomes unused on builders that
    have assertions off.
  advice: >-
    In that case mark it `[[maybe_unused]]` or move the expression into the assertion; otherwise
    delete it.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: unused variable 'Count' [-Werror,-Wunused-variable]
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: variable 'Count' set but not used [-Werror=unused-but-set-variable]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: unused parameter 'Count' [-Werror,-Wunused-parameter]

- id: sign-compare-in-gtest
  title: A gtest comparison mixes signed and unsigned
  match:
    message: "sign-compare"
    file: 'gtest\.h'
  explanation: >-
    The error points into gtest, but comes from an `EXPECT_EQ` or the like that compares an unsigned
    value with a signed one.
  advice: >-
    Follow the instantiation note to the test, and write the literal as unsigned, as in `1u`.
  examples:
    match:
      - |
        third-party/gtest/gtest.h:41:7: error: comparison of integers of different signs: 'const unsigned long' and 'const int' [-Werror,-Wsign-compare]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: comparison of integers of different signs: 'unsigned long' and 'int' [-Werror,-Wsign-compare]

- id: missing-standard-include
  title: A standard header is not included
  match:
    message: 'no (member|type|template) named .\w+. in namespace .std.$|.\w+. (is not a member of .std.$|in namespace .std. does not name)|(unknown type name .u?int\d+_t|u?int\d+_t. (does not name a type|was not declared|has not been declared))'
  explanation: >-
    Standard libraries differ in what their headers include in passing, so a missing `#include`
    shows on some builders only. The name may also be newer than the project's C++ standard.
  advice: >-
    Include the header that declares it in the file that uses it.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: no member named 'array' in namespace 'std'
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: ‘uint64_t’ does not name a type
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: no member named 'arrange' in 'llvm::Widget'

- id: return-needs-move
  title: "An older compiler needs std::move on a return"
  scope: llvm
  match:
    message: 'could not convert .\w+. from .std::unique_ptr<.* to .(llvm::)?(Expected|ErrorOr)<'
  explanation: >-
    Older GCC does not move a local when the return converts it to another type, so it tries to copy
    the `unique_ptr`.
  advice: >-
    Write `return std::move(Value);`.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: could not convert 'Buf' from 'std::unique_ptr<Buffer>' to 'llvm::Expected<std::unique_ptr<Buffer> >'
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: could not convert 'Buf' from 'int' to 'llvm::StringRef'

- id: captured-structured-binding
  title: A lambda captures a structured binding
  match:
    message: 'reference to local binding .\w+. declared in enclosing|captured structured bindings are a C\+\+20 extension'
  explanation: >-
    C++17 does not let a lambda capture a structured binding, although some compilers accept it.
  advice: >-
    Capture it with an initializer, as in `[&Key = Key]`, or use a plain variable.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: reference to local binding 'Key' declared in enclosing function 'run'
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: reference to local variable 'Key' declared in enclosing function 'run'

- id: gcc-changes-meaning
  title: A member has the name of its own type
  match:
    message: "declaration of .* changes meaning of"
  explanation: >-
    GCC rejects a member that reuses the name of a type used earlier in the class. Clang accepts it.
  advice: >-
    Rename the member, or qualify the type with its namespace.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: declaration of 'llvm::Triple Widget::Triple' changes meaning of 'Triple' [-fpermissive]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: declaration of 'Triple' shadows a member

- id: msvc-pretty-function
  title: MSVC has no __PRETTY_FUNCTION__
  scope: llvm
  match:
    message: "__PRETTY_FUNCTION__.: undeclared identifier"
  explanation: >-
    `__PRETTY_FUNCTION__` is an extension of GCC and Clang.
  advice: >-
    Use `LLVM_PRETTY_FUNCTION` from `llvm/Support/Compiler.h`.
  examples:
    match:
      - |
        C:\src\Widget.cpp(41): error C2065: '__PRETTY_FUNCTION__': undeclared identifier
    noMatch:
      - |
        C:\src\Widget.cpp(41): error C2065: 'Count': undeclared identifier

- id: too-many-sections
  title: An object file has too many sections for COFF
  match:
    message: "number of sections exceeded object file format limit|too many sections"
  explanation: >-
    Each template instantiation takes sections, so a large file can pass the limit after a small
    addition, mostly in debug builds.
  advice: >-
    Compile that file with `/bigobj` (MinGW: `-Wa,-mbig-obj`), or split it.
  examples:
    match:
      - |
        C:\src\Widget.cpp(1): fatal error C1128: number of sections exceeded object file format limit: compile with /bigobj
    noMatch:
      - |
        C:\src\Widget.cpp(1): fatal error C1004: unexpected end-of-file found

- id: deprecated-call
  title: A deprecated function is still called
  match:
    message: '-W(error=)?deprecated-declarations\]'
  explanation: >-
    This builder treats the warning as an error. A deprecation and a new caller that land close
    together each pass their own checks and fail only once both are in.
  advice: >-
    Move the call to the replacement, and search the other subprojects for more callers.
  examples:
    match:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: 'getWidth' is deprecated: use width [-Werror,-Wdeprecated-declarations]
    noMatch:
      - |
        llvm/lib/IR/Widget.cpp:41:7: error: 'getWidth' is a private member of 'Widget'
