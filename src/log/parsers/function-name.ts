const ANONYMOUS_NAMESPACE = /(?:\(anonymous namespace\)|\{anonymous\}|`anonymous namespace')::/g;
const SYMBOLIC_OPERATOR = /operator ?(?:\(\)|\[\]|->\*?|<=>|<<=?|>>=?|[<>]=?|[-+*/%^&|~!=,]{1,2})/y;
const NAMED_OPERATOR = /operator [\w: ]+/y;
const DECLTYPE = /decltype ?\([^()]*\)/g;
const ABI_TAG = /\[abi:\w+\]/g;

/** `virtual bool a::B<int>::run(M &) const` gives `a::B::run`, as every compiler can agree on. */
export function functionName(signature: string): string {
  const text = signature
    .replace(ANONYMOUS_NAMESPACE, "")
    .replace(DECLTYPE, "auto")
    .replace(ABI_TAG, "");
  let name = "";
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "o" && depth === 0) {
      const operator = matchAt(SYMBOLIC_OPERATOR, text, at) ?? matchAt(NAMED_OPERATOR, text, at);
      if (operator) return name + operator.trimEnd();
    }
    if (char === "<") depth++;
    else if (char === ">") depth = Math.max(0, depth - 1);
    else if (depth > 0) continue;
    else if (char === "(" || char === "[") break;
    else if (!" *&".includes(char)) name += char;
    // What came before was a return type, unless only gdb's arguments follow.
    else if (!"([".includes(text.charAt(at + 1))) name = "";
  }
  return name;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
