- id: ninja-unknown-target
  title: The builder asks for a target that does not exist
  scope: llvm
  match:
    message: 'unknown target .(?P<target>[\w.+-]+).'
  explanation: >-
    CMake did not define {target} in this configuration: it was renamed, or its project or a
    condition for it is off.
  advice: >-
    Read the configure step's output. Builders' target lists live in llvm-zorg, so a renamed target
    needs a change there or an alias here.
  examples:
    match:
      - |
        ninja: error: unknown target 'check-widget'
    noMatch:
      - |
        ninja: error: loading 'build.ninja': No such file or directory

- id: ninja-missing-input
  title: The build needs a file that nothing makes
  match:
    message: "missing and no known rule to make it"
  explanation: >-
    A file was moved, deleted or never committed while a build rule still names it. An incremental
    build directory can also remember a file that is rightly gone.
  advice: >-
    Search the CMake files for its name. If nothing names it, the worker needs a clean build.
  examples:
    match:
      - |
        ninja: error: 'lib/Widget.td', needed by 'lib/Widget.inc', missing and no known rule to make it
    noMatch:
      - |
        ninja: error: loading 'build.ninja': No such file or directory

- id: cmake-dependency-cycle
  title: Libraries depend on each other in a cycle
  match:
    message: "inter-target dependency graph contains the following"
  explanation: >-
    CMake allows cycles among static libraries only, so a new dependency can break shared-library
    builds alone.
  advice: >-
    Move the shared code into a lower library. Reproduce with `-DBUILD_SHARED_LIBS=ON`.
  examples:
    match:
      - |
        CMake Error: The inter-target dependency graph contains the following strongly connected component (cycle):
          "Widget" of type SHARED_LIBRARY
    noMatch:
      - |
        CMake Error: The source directory "/src" does not exist.

- id: cmake-unlisted-source
  title: A source file is not listed in CMake
  scope: llvm
  match:
    message: "Found (unknown|erroneous configuration for) source file"
  explanation: >-
    LLVM requires every source file in a directory to belong to its target.
  advice: >-
    List the file in `CMakeLists.txt`. If the directory holds several targets, give them
    `PARTIAL_SOURCES_INTENDED`.
  examples:
    match:
      - |
        CMake Error at cmake/modules/LLVMProcessSources.cmake:110 (message):
          Found erroneous configuration for source file Widget.cpp
    noMatch:
      - |
        CMake Error at CMakeLists.txt:9 (add_library):
          No SOURCES given to target: Widget

- id: cmake-compiler-broken
  title: CMake's test program did not build
  match:
    message: "is not able to compile a simple test program"
  explanation: >-
    The compiler could not build and link a trivial program. In a runtimes or second-stage build
    that compiler was just built, so the fault can be in the source and not the worker.
  advice: >-
    Read the compiler's own error in the output that CMake quotes below this message.
  examples:
    match:
      - |
        CMake Error at Modules/CMakeTestCCompiler.cmake:67 (message):
          The C compiler

            "/build/bin/clang"

          is not able to compile a simple test program.
    noMatch:
      - |
        CMake Error at CMakeLists.txt:9 (project):
          No CMAKE_C_COMPILER could be found.

- id: sphinx-warning
  title: Sphinx treats a warning as an error
  scope: llvm
  match:
    file: '\.(rst|md)$'
    kind: configure-error
  explanation: >-
    The documentation builders fail on any Sphinx warning, and an ordinary build never runs Sphinx.
  advice: >-
    Configure with `-DLLVM_ENABLE_SPHINX=ON` and build the project's target, such as
    `docs-llvm-html` or `docs-clang-html`.
  examples:
    match:
      - |
        Warning, treated as error:
        /src/llvm-project/llvm/docs/Widget.rst:14:Title underline too short.
    noMatch:
      - |
        CMake Error at docs/CMakeLists.txt:9 (message):
          Sphinx is missing
