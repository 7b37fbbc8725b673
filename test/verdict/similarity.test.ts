import { readEdits } from "../../src/verdict/signals/read-edits.js";
import { compareTexts, termsOfEdits, termsOfTitle } from "../../src/verdict/signals/similarity.js";
import { measured } from "./measured.js";

const editsOf = (lines, path = "lib/a.cpp") =>
  readEdits({ files: [{ path, patch: `@@ -1,9 +1,9 @@\n${lines}` }], filesComplete: true });

/** How much each patch reads like the log, beside two that have nothing to do with it. */
function likeness(log, ...patches) {
  const documents = [...patches, "+count++;", "+total--;"].map((it) => termsOfEdits(editsOf(it)));
  return compareTexts(log, documents);
}

test.each([
  ["dllexport.cpp", "+has<DLLExportAttr>();"],
  ["autocomplete.c", "+runAutocompletion();"],
  ["thunks.cpp", "+run(); // Thunks go last."],
  ["thunks.cpp", " void emitThunk() {\n+  run();"],
])("%s is like the patch %j", (log, patch) => {
  const [own, other] = likeness(log, patch);
  expect(own).toBeGreaterThan(0);
  expect(other).toBe(0);
});

test("words in the same order count for more than the same words apart", () => {
  const [joined, apart] = likeness("debug-info.c", "+emitDebugInfo();", "+infoEmitDebug();");
  expect(joined).toBeGreaterThan(apart);
});

test("a name in an edit counts for more than one beside it", () => {
  const [edited, beside] = likeness("thunks.cpp", " run();\n+thunk();", " thunk();\n+run();");
  expect(edited).toBeGreaterThan(beside);
});

test("a patch of nothing but comments is like no log", () => {
  expect(likeness("thunks.cpp", "+// Thunks go last.")[0]).toBe(0);
});

test("the folder of an error is compared with a commit's paths, and not with its code", () => {
  const log = "lib/thunks/emit.cpp:9:1: error: expected expression";
  expect(measured(log, "lib/a.cpp", "+thunks();").measures.patchText).toBe(0);
  expect(measured(log, "lib/a.cpp", "+emit();").measures.patchText).toBeGreaterThan(0);
  expect(measured(log, "lib/thunks/a.cpp", "+run();").measures.titleText).toBeGreaterThan(0);
});

test("a word counts for more in a title than in a path", () => {
  const titles = [
    termsOfTitle("thunks", editsOf("+run();", "lib/order.cpp")),
    termsOfTitle("order", editsOf("+run();", "lib/thunks.cpp")),
  ];
  const [inTitle, inPath] = compareTexts("thunks.cpp", titles);
  expect(inTitle).toBeGreaterThan(inPath);
});
