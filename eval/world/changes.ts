import { dirname } from "node:path/posix";
import { MIX } from "./mix.js";
import {
  makeFunctionName,
  makeTest,
  NOUNS,
  pickComponent,
  pickRoutine,
  ROUTINE_LENGTH,
  type Area,
  type Project,
  type Routine,
  type Test,
} from "./project.js";
import { repeat, type Random } from "./random.js";
import { checkOf } from "./symptoms.js";
import type { Change, Edit } from "./world.js";

interface Hunk {
  line: number;
  heading?: string;
  context?: string[];
  removed?: string[];
  added?: string[];
}

export function editLines(path: string, hunk: Hunk): Edit {
  const { line, heading = "", context = [], removed = [], added = [] } = hunk;
  const start = line - context.length;
  const sizeOf = (lines: string[]) => context.length + lines.length;
  const patch = [
    `@@ -${start},${sizeOf(removed)} +${start},${sizeOf(added)} @@ ${heading}`.trimEnd(),
    ...context.map((text) => ` ${text}`),
    ...removed.map((text) => `-${text}`),
    ...added.map((text) => `+${text}`),
  ];
  return { path, status: "modified", patch: patch.join("\n") };
}

/** A line of C++. It calls the area's functions, so that bystanders' patches hold their names too. */
function writeStatement(random: Random, area: Area): string {
  const call = random.chance(0.4) ? pickRoutine(random, area).name : makeFunctionName(random);
  const [first, second] = [random.favour(NOUNS), random.pick(NOUNS)];
  return random.pick([
    `  auto *${first} = ${call}(${second});`,
    `  if (!${first}->${call}())`,
    `  ${first}s.push_back(${call}(${second}));`,
    `  return ${call}(${first}, ${second});`,
    `  // The ${first.toLowerCase()} may have no ${second.toLowerCase()} yet.`,
  ]);
}

/** `first` is added at `line`, ahead of some ordinary code. */
export function editRoutine(random: Random, routine: Routine, line?: number, first?: string): Edit {
  const { file, name } = routine;
  const write = (count: number) => repeat(count, () => writeStatement(random, file.area));
  return editLines(file.path, {
    line: line ?? routine.line + random.between(4, ROUTINE_LENGTH - 20),
    heading: `bool ${file.className}::${name}(Value *V) {`,
    context: write(3),
    removed: write(random.between(0, 4)),
    added: [...(first ? [first] : []), ...write(Math.round(random.spread([1, 20])))],
  });
}

export function editTest(random: Random, test: Test): Edit {
  const { line, text } = checkOf(test, random.between(0, 5));
  const removed = [`; CHECK-NEXT: ${random.pick(NOUNS).toLowerCase()} r0`];
  return editLines(test.path, { line, removed, added: [`; CHECK-NEXT: ${text}`] });
}

export function addTest(test: Test): Edit {
  const checks = repeat(6, (which) => `; CHECK-NEXT: ${checkOf(test, which).text}`);
  const lines = [`; RUN: ${test.area.component.tool} %s | FileCheck %s`, ...checks];
  const patch = [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)];
  return { path: test.path, status: "added", patch: patch.join("\n") };
}

export function editBuildList({ file }: Routine, added: string[]): Edit {
  return editLines(`${dirname(file.path)}/CMakeLists.txt`, { line: 24, added });
}

export function editDocs(random: Random, component: string, line: number, label: string): Edit {
  const page = random.favour(["ReleaseNotes", "LangRef", ...NOUNS.map((noun) => `${noun}Guide`)]);
  const added = [`See :ref:\`${label}\` for the rules that apply.`];
  return editLines(`${component}/docs/${page}.rst`, { line, added });
}

export function writeTitle(random: Random, area: Area): string {
  const verb = random.pick(["Fix", "Add", "Support", "Simplify", "Handle", "Avoid", "Improve"]);
  const topic = repeat(3, () => random.pick(NOUNS).toLowerCase());
  return `[${area.name}] ${verb} ${topic[0]} ${topic[1]} in ${topic[2]}s`;
}

/** The edits that go with any change to the code around `routine`. */
export function ordinaryEdits(random: Random, project: Project, routine: Routine): Edit[] {
  const { area, header } = routine.file;
  const editIn = (where: Area) => editRoutine(random, pickRoutine(random, where));
  const anyArea = () => random.favour(pickComponent(random, project).areas);
  const sometimes = (chance: number, make: () => Edit[]) => (random.chance(chance) ? make() : []);
  const declaration = `  bool ${makeFunctionName(random)}(Value *V);`;
  return [
    editRoutine(random, routine),
    ...repeat(Math.floor(random.wait(1.2)), () => editIn(area)),
    ...sometimes(0.3, () => [editLines(header, { line: 40, added: [declaration] })]),
    ...sometimes(0.3, () => [addTest(makeTest(random, area))]),
    ...sometimes(0.45, () =>
      repeat(Math.ceil(random.wait(2)), () => editTest(random, random.pick(area.tests))),
    ),
    ...sometimes(0.08, () => [editDocs(random, area.component.name, 90, "changes")]),
    ...sometimes(MIX.commits.inTwoComponents, () => [editIn(anyArea())]),
    ...sometimes(MIX.commits.treeWide, () => repeat(500, () => editIn(anyArea()))),
  ];
}

/** Of several edits to one file, the first is kept. */
export function makeChange(title: string, edits: Edit[], description = ""): Change {
  const byPath = new Map(edits.toReversed().map((edit) => [edit.path, edit]));
  const sorted = [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  return { title, description, edits: sorted };
}

export function undoEdit({ path, status, patch }: Edit): Edit {
  const undone = patch
    .replace(/^@@ -(\S+) \+(\S+)/, "@@ -$2 +$1")
    .replace(/^[+-]/gm, (sign) => (sign === "+" ? "-" : "+"));
  const opposite = { added: "removed", removed: "added", modified: "modified" } as const;
  return { path, status: opposite[status], patch: undone };
}
