import { readFileSync } from "node:fs";
import { parse } from "yaml";

export interface Manifest {
  name: string;
  default_events: string[];
  default_permissions: Record<string, "read" | "write">;
}

export function readManifest(): Manifest {
  return parse(readFileSync(new URL("../../app.yml", import.meta.url), "utf8")) as Manifest;
}
