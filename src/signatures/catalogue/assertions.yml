- id: cast-wrong-type
  title: A cast met a value of another type
  scope: llvm
  match:
    message: 'cast(_or_null|_if_present)?<Ty>\(\) argument of incompatible type'
  explanation: >-
    A `cast<>` assumed a class that the value does not have. The fault is in its caller, not in
    `Casting.h`; an `IRBuilder` call that folded to a constant is a common source.
  advice: >-
    Go to the first frame outside `Casting.h`. Use `dyn_cast<>` and handle the other case, unless
    that case should never get there.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/Support/Casting.h:120: void run(): Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/IR/Type.cpp:120: void run(): Assertion `Ty && "incompatible type"' failed.

- id: cast-null
  title: A cast or isa was given null
  scope: llvm
  match:
    message: "isa<> used on a null pointer|dyn_cast on a non-existent value"
  explanation: >-
    `isa<>`, `cast<>` and `dyn_cast<>` do not accept null, and their caller passed it.
  advice: >-
    Go to the first frame outside `Casting.h`. If null is valid there, use `dyn_cast_if_present<>`
    or `isa_and_present<>`.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/Support/Casting.h:120: void run(): Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/IR/Use.cpp:120: void run(): Assertion `Val && "null pointer"' failed.

- id: container-index-out-of-range
  title: An LLVM container was read past its end
  scope: llvm
  match:
    message: 'idx < size\(\)|Index < (Length|size\(\))|!empty\(\)'
    file: '(SmallVector|ArrayRef|StringRef)\.h'
  explanation: >-
    Many unrelated faults end in this bounds check. Without assertions the same code reads out of
    bounds silently, so release builders may stay green.
  advice: >-
    Go to the first frame outside `llvm/ADT`, and try it with an empty or shorter list.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/SmallVector.h:120: void run(): Assertion `idx < size()' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/Support/Queue.cpp:120: void run(): Assertion `!empty()' failed.

- id: apint-value-too-wide
  title: A value does not fit its APInt
  scope: llvm
  match:
    message: "Value is not an N-bit (un)?signed value"
  explanation: >-
    The `APInt` constructor does not truncate by itself. Usually a negative number was passed as
    unsigned, or a 64-bit mask was built for a narrower type.
  advice: >-
    Pass `isSigned`, or use `getSigned`, `getSignedConstant` or `getAllOnes`. Pass `implicitTrunc`
    only where losing bits is meant.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/APInt.h:120: void run(): Assertion `llvm::isIntN(BitWidth, val) && "Value is not an N-bit signed value"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/APInt.h:120: void run(): Assertion `BitWidth && "zero width values not allowed"' failed.

- id: apint-width-mismatch
  title: Two APInts differ in width
  scope: llvm
  match:
    message: "Bit widths must (be the same|match)|Comparison requires equal bit widths"
  explanation: >-
    An `APInt` operation needs both sides at one width. Pointer and index widths that differ on some
    targets often expose this.
  advice: >-
    Extend or truncate one side with `zextOrTrunc` or `sextOrTrunc`, or compare with
    `APInt::isSameValue`.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/lib/Support/APInt.cpp:120: void run(): Assertion `BitWidth == RHS.BitWidth && "Bit widths must be the same"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/Support/APInt.cpp:120: void run(): Assertion `width <= BitWidth && "Invalid APInt Truncate request"' failed.

- id: apint-over-64-bits
  title: A wide constant was read as 64 bits
  scope: llvm
  match:
    message: "Too many bits for u?int64_t"
  explanation: >-
    `getZExtValue` or `getSExtValue` was called on a constant that needs more than 64 bits, such as
    a large `i128`.
  advice: >-
    Keep the value as an `APInt`, or use `tryZExtValue` or `getLimitedValue`. Add an `i128` test.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/APInt.h:120: void run(): Assertion `getActiveBits() <= 64 && "Too many bits for uint64_t"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/APInt.h:120: void run(): Assertion `Bit < BitWidth && "Bit position out of bounds!"' failed.

- id: scalable-size-as-fixed
  title: A scalable size was used as a fixed one
  scope: llvm
  match:
    message: "Invalid size request on a scalable vector|Request for a fixed (element count|size) on a scalable|Cannot implicitly convert a scalable size"
  explanation: >-
    Code took the size of a scalable vector (SVE or RVV) as a plain integer, though it is known only
    at run time.
  advice: >-
    Keep it as a `TypeSize` or `ElementCount`, or leave early when `isScalable()`. Test with a type
    such as `<vscale x 4 x i32>`.
  examples:
    match:
      - |
        LLVM ERROR: Invalid size request on a scalable vector.
    noMatch:
      - |
        LLVM ERROR: Invalid section size

- id: unchecked-error
  title: An Error or Expected was never checked
  scope: llvm
  match:
    message: "Program aborted due to an unhandled Error|Expected<T> must be checked before"
  explanation: >-
    An `llvm::Error` or `Expected<T>` was dropped or read without being handled. Only builds with
    ABI-breaking checks, which assertions switch on, notice.
  advice: >-
    Test it on every path, success included. Return a failure, or end it with `handleErrors`,
    `toString` or `consumeError`.
  examples:
    match:
      - |
        Program aborted due to an unhandled Error:
        Error value was Success.
    noMatch:
      - |
        LLVM ERROR: unhandled relocation

- id: value-deleted-while-used
  title: A value was deleted while still in use
  scope: llvm
  match:
    message: "Uses remain when a value is destroyed|Use still stuck around after Def is destroyed|operation destroyed but still has uses"
  explanation: >-
    Something still uses the value that was erased, so the replacement missed a user or the erasures
    came in the wrong order.
  advice: >-
    Replace all its uses first, and erase users before what they use.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/lib/IR/Value.cpp:120: void run(): Assertion `materialized_use_empty() && "Uses remain when a value is destroyed!"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/IR/Value.cpp:120: void run(): Assertion `New && "replacement is null"' failed.

- id: iterator-invalidated
  title: An iterator outlived a change to its container
  scope: llvm
  match:
    message: 'isHandleInSync\(\)'
  explanation: >-
    A `DenseMap`, `DenseSet` or `SmallPtrSet` was modified while an iterator into it was alive. Any
    insertion invalidates them all.
  advice: >-
    Look the entry up again after inserting, or collect the changes and apply them after the loop.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/DenseMap.h:120: void run(): Assertion `isHandleInSync() && "invalid iterator access!"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/include/llvm/ADT/DenseMap.h:120: void run(): Assertion `Ptr != End && "dereferencing end() iterator"' failed.

- id: operand-out-of-range
  title: An operand that does not exist was read
  scope: llvm
  match:
    message: 'getOperand\(\) out of range|Invalid child # of SDNode'
  explanation: >-
    The code assumed more operands than this instruction or node has, usually because a match lets
    in an opcode or intrinsic of another shape.
  advice: >-
    Check the opcode before reading operands, in the first frame below `getOperand`.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/include/llvm/IR/User.h:120: void run(): Assertion `i < NumUserOperands && "getOperand() out of range!"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/include/llvm/IR/Function.h:120: void run(): Assertion `i < NumArgs && "getArg() out of range!"' failed.

- id: vplan-cost-models-disagree
  title: The loop vectorizer's two cost models disagree
  scope: llvm
  match:
    message: "VPlan cost model and legacy cost model disagreed"
  explanation: >-
    With assertions on, the loop vectorizer checks that its VPlan and legacy cost models pick the
    same factor. A change to a target's costs can part them without touching the vectorizer.
  advice: >-
    Reduce the loop, and compare each recipe's cost with its instruction's under
    `-debug-only=loop-vectorize`.
  examples:
    match:
      - |
        llc: /src/llvm-project/llvm/lib/Transforms/Vectorize/LoopVectorize.cpp:120: void run(): Assertion `Same && " VPlan cost model and legacy cost model disagreed"' failed.
    noMatch:
      - |
        llc: /src/llvm-project/llvm/lib/Transforms/Vectorize/VPlan.cpp:120: void run(): Assertion `Cost.isValid() && "invalid cost"' failed.

- id: empty-optional-read
  title: An empty optional was read
  match:
    message: '_M_is_engaged\(\)|optional operator(\*|->) called on a disengaged value'
  explanation: >-
    A `std::optional` with no value was dereferenced. Only a hardened standard library checks this;
    elsewhere it reads garbage.
  advice: >-
    Handle the empty case in the first frame outside the standard library. Reproduce with
    `-D_GLIBCXX_ASSERTIONS` or libc++'s hardening.
  examples:
    match:
      - |
        /usr/include/c++/12/optional:477: int& get(): Assertion 'this->_M_is_engaged()' failed.
    noMatch:
      - |
        /usr/include/c++/12/bits/stl_vector.h:1123: int& at(): Assertion '__n < this->size()' failed.
