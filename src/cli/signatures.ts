import { configJsonSchema } from "../config/config.js";
import { checkConfig, describeProblem, parseConfig } from "../config/parse-config.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { nameOf, readText } from "./read-input.js";
import { complain, harmless, print } from "./terminal.js";

export async function listSignatures({ json }: { json?: boolean }): Promise<void> {
  const catalogue = loadCatalogue();
  const width = Math.max(...catalogue.map(({ id }) => id.length));
  for (const signature of catalogue) {
    await print(
      json ? JSON.stringify(signature) : `${signature.id.padEnd(width)}  ${signature.title}`,
    );
  }
}

export async function checkSignatures(file: string): Promise<void> {
  const text = await readText(file);
  const { config, problems } = parseConfig(text);
  const builtIn = loadCatalogue().map(({ id }) => id);
  const found = config ? checkConfig(text, config, builtIn) : problems;
  for (const problem of found) complain(`${nameOf(file)}: ${describeProblem(problem)}`);
  if (!config || found.length > 0) return;

  const examples = config.signatures.flatMap(({ examples }) => [
    ...(examples?.match ?? []),
    ...(examples?.noMatch ?? []),
  ]);
  await print(
    harmless(
      `${nameOf(file)} is valid. Signatures: ${config.signatures.length}. Examples passed: ${examples.length}.`,
    ),
  );
}

export function printSchema(): Promise<void> {
  return print(JSON.stringify(configJsonSchema(), null, 2));
}
