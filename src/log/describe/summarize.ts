import type { Failure } from "../failure.js";

type Facts = Omit<Failure, "summary">;

export function summarize(failure: Facts): string {
  const { kind, cause, message, tool, pass, symbols } = failure;
  if (kind === "timeout") return `${subject(failure) ?? "The step"} timed out`;
  if (kind === "unexpected-pass")
    return `${subject(failure) ?? "A test"} passed, but is expected to fail`;
  if (!cause) return `${subject(failure) ?? "The build"} failed, and the log does not show why`;
  if (kind === "crash") {
    const crashed = `${tool ?? subject(failure) ?? "A program"} crashed`;
    if (message.startsWith("crash")) return crashed + message.slice("crash".length);
    return `${crashed}${pass ? ` in pass ${pass}` : ""}: ${message}`;
  }
  if (kind === "link-error" && symbols.length > 1)
    return `${message}, and ${symbols.length - 1} more`;
  const file = failure.location?.file.split("/").at(-1);
  const words = message || cause.text.replaceAll("\n", " ");
  return file ? `${file}: ${words}` : words;
}

function subject({ tests, targets }: Facts): string | undefined {
  if (tests.length > 1) return `${tests.length} tests`;
  return tests[0] ?? (targets.length > 1 ? `${targets.length} targets` : targets[0]);
}
