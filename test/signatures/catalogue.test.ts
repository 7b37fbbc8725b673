import { findFailures } from "../../src/log/find-failures.js";
import { checkExamples } from "../../src/signatures/check-examples.js";
import { matchSignature } from "../../src/signatures/match-signature.js";
import { loadCatalogue } from "../../src/app/load-catalogue.js";

const catalogue = loadCatalogue();

const inFull = (example) => (typeof example === "string" ? { log: example } : example);

test("ids are unique", () => {
  const ids = catalogue.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
});

describe.each(catalogue)("$id", (signature) => {
  test("passes its examples", () => {
    expect(checkExamples(signature)).toEqual([]);
  });

  test("wins its matching examples against the whole catalogue", () => {
    const winners = signature.examples.match.map(inFull).map(({ log, builder = null }) => {
      const [failure] = findFailures(log).failures;
      return matchSignature(failure, catalogue, { builder, isLlvm: true })?.signature.id;
    });
    expect(new Set(winners)).toEqual(new Set([signature.id]));
  });

  test("is tried against a real failure that it must not match", () => {
    const failures = signature.examples.noMatch.flatMap(
      (it) => findFailures(inFull(it).log).failures,
    );
    expect(failures).not.toEqual([]);
  });
});
