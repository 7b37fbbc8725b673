import { findFailures } from "../log/find-failures.js";
import { matchSignature } from "./match-signature.js";
import type { Signature } from "./signature.js";

export interface ExampleProblem {
  /** Inside the signature. */
  path: (string | number)[];
  message: string;
}

type Example = string | { log: string; builder?: string };

export function checkExamples(signature: Signature): ExampleProblem[] {
  return (["match", "noMatch"] as const).flatMap((list) =>
    (signature.examples?.[list] ?? []).flatMap((example, index) => {
      const message = exampleProblem(signature, example, list === "match");
      return message ? [{ path: ["examples", list, index], message }] : [];
    }),
  );
}

function exampleProblem(signature: Signature, example: Example, mustMatch: boolean): string | null {
  const { log, builder = null } = typeof example === "string" ? { log: example } : example;
  const { failures } = findFailures(log);
  const matches = failures.some((failure) =>
    matchSignature(failure, [signature], { builder, isLlvm: true }),
  );
  if (matches === mustMatch) return null;
  if (matches) return "The signature matches this example, but must not";

  const [first] = failures;
  if (!first) return "No failure was found in this example; include the lines that report it";
  if (signature.match.builder !== undefined && builder === null) {
    return "The signature asks for a builder, so give this example the keys log and builder";
  }
  return `The signature does not match this example, whose failure is (${first.kind}) ${first.summary}`;
}
