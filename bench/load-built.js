import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** A module of a built checkout. */
export function loadBuilt(checkout, path) {
  return import(pathToFileURL(join(checkout, "dist", path)).href);
}

/** Gives a function that reads a log and writes the reply, as that checkout does. */
export async function loadExplainer(checkout) {
  const { explainText } = await loadBuilt(checkout, "decide/explain-text.js");
  const folder = existsSync(join(checkout, "dist/app")) ? "app" : "triage";
  const catalogue = (await loadBuilt(checkout, `${folder}/load-catalogue.js`)).loadCatalogue();
  return (text) => explainText(text, { catalogue });
}
