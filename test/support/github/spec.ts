import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import type { RecordedRequest } from "./api.js";

type Reference<T> = T | { $ref: string };

interface Content {
  content?: { "application/json"?: { schema: object } };
}

interface SpecOperation {
  operationId: string;
  parameters?: Reference<{ name: string; in: string; schema: object }>[];
  requestBody?: Content & { required?: boolean };
  responses: Record<string, Reference<Content>>;
}

interface Spec {
  paths: Record<string, Record<string, SpecOperation>>;
  components: Record<string, Record<string, unknown>>;
}

// The package's entry point would load every edition of the spec.
const file = createRequire(import.meta.url).resolve(
  "@octokit/openapi/generated/api.github.com.json",
);
const spec = JSON.parse(readFileSync(file, "utf8"), toJsonSchema) as Spec;

function toJsonSchema(key: string, value: unknown): unknown {
  if (key === "$ref") return String(value).replace("#/components/schemas/", "urn:schema:");
  // OpenAPI 3.0 lets `nullable` stand without a `type`, or beside an `enum` that lacks null.
  if ((value as { nullable?: unknown } | null)?.nullable !== true) return value;
  const { nullable, ...schema } = value as Record<string, unknown>;
  return { anyOf: [{ type: "null" }, schema] };
}

function validator(coerceTypes: boolean) {
  const ajv = addFormats.default(new Ajv({ strict: false, logger: false, coerceTypes }));
  for (const [name, schema] of Object.entries(spec.components.schemas ?? {})) {
    ajv.addSchema(schema as object, `urn:schema:${name}`, undefined, false);
  }
  return (schema: object, value: unknown, dataVar: string): string[] =>
    ajv.validate(schema, value) ? [] : [ajv.errorsText(ajv.errors, { dataVar })];
}
const validateJson = validator(false);
const validateText = validator(true);

function resolve<T extends object>(value: Reference<T>): T {
  if (!("$ref" in value)) return value;
  const [, , section = "", name = ""] = value.$ref.split("/");
  return spec.components[section]?.[name] as T;
}

const PARAMETER = /\{(\w+)\}/g;

// The most literal template wins: `/issues/comments` before `/issues/{issue_number}`.
const templates = Object.entries(spec.paths)
  .map(([template, methods]) => ({
    methods,
    parameterCount: template.match(PARAMETER)?.length ?? 0,
    pattern: new RegExp(
      `^${template.replace(PARAMETER, (_, name: string) => `(?<${name}>${name === "path" ? ".+" : "[^/]+"})`)}$`,
    ),
  }))
  .sort((a, b) => a.parameterCount - b.parameterCount);

function findOperation({ method, path }: Pick<RecordedRequest, "method" | "path">) {
  for (const { methods, pattern } of templates) {
    const operation = methods[method.toLowerCase()];
    const match = operation && pattern.exec(path);
    if (match) return { operation, pathParameters: { ...match.groups } };
  }
  return null;
}

export function operationIdOf(request: Pick<RecordedRequest, "method" | "path">) {
  return findOperation(request)?.operation.operationId;
}

function requestViolations(request: RecordedRequest, operation: SpecOperation, inPath: object) {
  const parameters = (operation.parameters ?? []).map(resolve);
  const violations = Object.entries({ ...inPath, ...request.query }).flatMap(([name, value]) => {
    const parameter = parameters.find((candidate) => candidate.name === name);
    if (!parameter) return [`no parameter ${name}`];
    // In a URL, a number fits both choices of "a number or a string".
    const { oneOf } = parameter.schema as { oneOf?: object[] };
    return validateText(oneOf ? { anyOf: oneOf } : parameter.schema, value, name);
  });
  const { content, required } = operation.requestBody ?? {};
  const schema = content?.["application/json"]?.schema;
  if (!schema || !(request.body ?? required)) return violations;
  return [...violations, ...validateJson(schema, request.body, "request")];
}

function answerViolations({ answer }: RecordedRequest, operation: SpecOperation): string[] {
  if (!answer || answer.injected) return [];
  const response = operation.responses[answer.status];
  // The spec leaves out most of the errors and redirects that any call can get.
  if (!response) return answer.status < 300 ? [`no answer with status ${answer.status}`] : [];
  const schema = resolve(response).content?.["application/json"]?.schema;
  return schema ? validateJson(schema, answer.body, "answer") : [];
}

/** Holds recorded requests, and their answers, to GitHub's own OpenAPI description. */
export function checkAgainstSpec(requests: readonly RecordedRequest[]) {
  const violations: string[] = [];
  const operationIds = requests.map((request) => {
    const found = findOperation(request);
    const faults = found
      ? [
          ...requestViolations(request, found.operation, found.pathParameters),
          ...answerViolations(request, found.operation),
        ]
      : ["no such operation"];
    violations.push(...faults.map((fault) => `${request.method} ${request.path}: ${fault}`));
    return found?.operation.operationId ?? null;
  });
  return { violations, operationIds };
}
