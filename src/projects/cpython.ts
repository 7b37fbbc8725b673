import type { Project } from "./project.js";

export const CPYTHON: Project = {
  id: "cpython",
  repository: /\/cpython$/i,
  ownPaths: /^(?:Lib\/test|Misc\/NEWS\.d|Include\/internal)\//,
  logMarks:
    /cpython[^/\s]*[/\\](?:Lib|Modules|Objects|Python)\b|\bLib[/\\]test[/\\]|== Tests result: |python-traceback|\b(?:Objects|Modules|Python|Parser)[/\\]\w+\.c\b/,
  roots: [
    /(?:^|\/)(?:build|cpython[^/]*)\/(?=(?:Lib|Modules|Objects|Python|Parser|Include|Programs|Tools|PC|Doc)\/)/,
  ],
  utilityFiles: /(?:^|\/)(?:Include\/(?:object|refcount)\.h|Objects\/(?:call|obmalloc)\.c)$/,
  utilityFunctions:
    /^_?Py_(?:X?(?:INC|DEC)REF|Dealloc|FatalError\w*|NegativeRefcount)$|^_PyObject_AssertFailed$/,
  testDirectories: new Map(),
  checkTargets: [],
};
