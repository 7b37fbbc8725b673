import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { type Signature, signatureSchema } from "../signatures/signature.js";

// The YAML is not copied by the build, so dist/ reads it from src/, which the package includes.
const CATALOGUE = new URL("../../src/signatures/catalogue/", import.meta.url);

let catalogue: Signature[] | undefined;

/** The built-in signatures. They are read once, so callers must not change them. */
export function loadCatalogue(): Signature[] {
  return (catalogue ??= readCatalogue());
}

function readCatalogue(): Signature[] {
  return readdirSync(CATALOGUE)
    .filter((name) => name.endsWith(".yml"))
    .sort()
    .map((name): unknown => parse(readFileSync(new URL(name, CATALOGUE), "utf8")))
    .flatMap((signatures) => signatureSchema.array().parse(signatures));
}
