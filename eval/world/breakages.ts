import { dirname } from "node:path/posix";
import { BOOTSTRAP_TOOLS, type Builder } from "./builders.js";
import * as changes from "./changes.js";
import { MIX } from "./mix.js";
import {
  makeFunctionName,
  makeTest,
  NOUNS,
  pickComponent,
  pickRoutine,
  type Area,
  type Routine,
  type Test,
} from "./project.js";
import { repeat, type Random } from "./random.js";
import * as symptoms from "./symptoms.js";
import type { Change, Edit, World } from "./world.js";

/** How a change would break the build, if it turns out to be a bad one. */
export interface Risk {
  kind: string;
  symptom: symptoms.Symptom;
  canShowOn(builder: Builder): boolean;
  isIntermittent: boolean;
}

interface Setting {
  random: Random;
  world: World;
  /** The function that the change is mainly about, and its area. */
  routine: Routine;
  area: Area;
}

interface Recipe extends Partial<Omit<Risk, "kind">> {
  symptom: symptoms.Symptom;
  /** Beside the change's ordinary edits. */
  edits?: Edit[];
}

const { DIAGNOSTICS } = symptoms;
const hasAssertions = ({ traits }: Builder) => !traits.includes("no assertions");

const RECIPES: Record<keyof typeof MIX.breakages.kinds, (setting: Setting) => Recipe> = {
  "compile error in an edited file"({ random, routine }) {
    const line = routine.line + random.between(4, 60);
    const diagnostic = random.pick([
      DIAGNOSTICS.unused(`Num${random.pick(NOUNS)}s`),
      DIAGNOSTICS.conversion(routine.file.className),
      DIAGNOSTICS.undeclared(makeFunctionName(random)),
    ]);
    // Taking away a variable's last use gives an error some lines above the edit.
    const edit = random.chance(0.75)
      ? changes.editRoutine(random, routine, line, diagnostic.source)
      : changes.editRoutine(random, routine, line + random.between(5, 30));
    return { edits: [edit], symptom: symptoms.compileError(routine.file, line, diagnostic) };
  },

  "renamed member breaks a caller"(setting) {
    const { random, routine } = setting;
    const { header, className } = routine.file;
    const caller = pickRoutine(random, pickDependentArea(setting));
    const declare = (name: string) => [`  bool ${name}(Value *V);`];
    const hunk = { removed: declare(routine.name), added: declare(makeFunctionName(random)) };
    const diagnostic = DIAGNOSTICS.noMember(className, routine.name);
    return {
      edits: [changes.editLines(header, { line: 52, heading: `class ${className} {`, ...hunk })],
      symptom: symptoms.compileError(caller.file, caller.line + 9, diagnostic),
    };
  },

  "dropped include breaks another file"(setting) {
    const { random, routine } = setting;
    const user = pickRoutine(random, pickDependentArea(setting));
    const removed = [`#include "llvm/ADT/${random.pick(NOUNS)}Extras.h"`];
    const diagnostic = DIAGNOSTICS.undeclared(makeFunctionName(random));
    return {
      edits: [changes.editLines(routine.file.header, { line: 14, removed })],
      symptom: symptoms.compileError(user.file, user.line + 9, diagnostic),
    };
  },

  "link error"({ random, routine, area }) {
    const callee = pickRoutine(random, random.pick(area.component.areas));
    return {
      edits: [changes.editRoutine(random, routine, undefined, `  Info.${callee.name}(V);`)],
      symptom: symptoms.linkError(routine, callee),
      canShowOn: ({ traits }) => traits.includes("shared"),
    };
  },

  "configure error"({ random, routine, area }) {
    const target = `${random.pick(NOUNS)}${random.pick(NOUNS)}Gen`;
    const edit = changes.editBuildList(routine, [`add_dependencies(LLVM${area.name} ${target})`]);
    const message = `The dependency target "${target}" of target "LLVM${area.name}" does not exist.`;
    const symptom = symptoms.configureError(area.component.name, edit.path, [
      "add_dependencies",
      message,
    ]);
    return { edits: [edit], symptom };
  },

  "shared CMake module"({ random, world }) {
    const user = pickRoutine(random, random.favour(pickComponent(random, world.project).areas));
    const added = [`append("-Wunused" CMAKE_CXX_FLAGS)`];
    const diagnostic = DIAGNOSTICS.unused(`Num${random.pick(NOUNS)}s`);
    return {
      edits: [changes.editLines("cmake/Modules/CommonFlags.cmake", { line: 31, added })],
      symptom: symptoms.compileError(user.file, user.line + 9, diagnostic),
    };
  },

  "bad download address"({ random, routine, area }) {
    const url = `https://${random.pick(NOUNS).toLowerCase()}.example.org/deps.git/`;
    return {
      edits: [changes.editBuildList(routine, [`FetchContent_Declare(deps GIT_REPOSITORY ${url})`])],
      symptom: symptoms.unreachableHost("configure", area.component.name, url),
    };
  },

  "compiler runs out of memory"({ random, area }) {
    const symptom = symptoms.outOfMemory([random.favour(area.files)]);
    return { symptom: { ...symptom, component: area.component.name } };
  },

  "its own test fails"({ random, area }) {
    const isNew = random.chance(0.6);
    const test = isNew ? makeTest(random, area) : random.pick(area.tests);
    return {
      edits: [isNew ? changes.addTest(test) : changes.editTest(random, test)],
      symptom: makeTestSymptom(random, [test]),
    };
  },

  "untouched test of its area": ({ random, area }) => ({
    symptom: symptoms.mismatch(pickTests(random, area), random.between(0, 5)),
  }),

  "assertion in an edited file"({ random, routine, area }) {
    const isNew = random.chance(0.4);
    const asserting = isNew ? routine : random.pick(routine.file.routines);
    const condition = conditionOf(asserting);
    const edit = changes.editRoutine(random, routine, routine.line + 20, `  assert(${condition});`);
    return {
      edits: isNew ? [edit] : [],
      symptom: symptoms.crash(pickTests(random, area), makeStack(random, asserting), condition),
      canShowOn: hasAssertions,
    };
  },

  "sanitizer report"({ random, routine, area }) {
    const stack = makeStack(random, random.chance(0.5) ? routine : pickRoutine(random, area));
    if (stack[0] !== routine && random.chance(0.5)) stack.splice(2, 0, routine);
    return {
      symptom: symptoms.sanitizerReport(pickTests(random, area), stack),
      canShowOn: ({ traits }) => traits.includes("sanitizer"),
    };
  },

  "distant test, no textual link"(setting) {
    const { random, world, area } = setting;
    const { name } = area.component;
    const isMiscompile = BOOTSTRAP_TOOLS.includes(name) && random.chance(0.3);
    // Polly is linked into LLVM's own tools, and a bootstrap builds them with the new toolchain.
    const llvm = world.project.components.find((component) => component.name === "llvm");
    const reachesLlvm = llvm && (isMiscompile || name === "polly");
    const victim = reachesLlvm ? random.pick(llvm.areas) : pickDependentArea(setting);
    return {
      symptom: makeTestSymptom(random, pickTests(random, victim)),
      canShowOn: ({ traits }) => !isMiscompile || traits.includes("bootstrap"),
    };
  },

  "test that was already flaky"({ random, world, area }) {
    const flaky = world.faults
      .flatMap(({ origin, symptom }) => (origin === "old flake" ? symptom.tests : []))
      .filter((test) => dependsOn(test.area, area));
    const test = random.pick(flaky.length > 0 ? flaky : area.tests);
    return { symptom: makeTestSymptom(random, [test]) };
  },

  "endless loop": ({ random, area }) => ({
    symptom: random.chance(0.5)
      ? symptoms.timeout(pickTests(random, area))
      : symptoms.hungStep(area.component.name),
  }),

  "unknown tool": ({ random, routine, area }) => ({
    symptom: symptoms.bindingsFailure(
      random,
      random.chance(0.3) ? routine : pickRoutine(random, area),
    ),
  }),

  race(setting) {
    const { random, routine, area } = setting;
    const tests = [random.pick((random.chance(0.6) ? area : pickDependentArea(setting)).tests)];
    const symptom = random.chance(0.3)
      ? symptoms.crash(tests, makeStack(random, routine))
      : makeFlakySymptom(random, tests);
    return { symptom, isIntermittent: true };
  },

  "adds a flaky test"({ random, area }) {
    const test = makeTest(random, area);
    const symptom = makeFlakySymptom(random, [test]);
    return { edits: [changes.addTest(test)], symptom, isIntermittent: true };
  },
};

/**
 * Somebody's next change, and how it could go wrong. Good and bad changes come from the same
 * recipes, so that nothing in a patch gives a bad one away.
 */
export function draftChange(random: Random, world: World): { change: Change; risk: Risk | null } {
  const area = random.favour(pickComponent(random, world.project).areas);
  const routine = pickRoutine(random, area);
  const title = changes.writeTitle(random, area);
  const component = area.component.name;
  const draft = (edits: Edit[], kind: string, recipe: Recipe | null) => ({
    change: changes.makeChange(title, edits),
    risk: recipe && {
      kind,
      symptom: recipe.symptom,
      isIntermittent: recipe.isIntermittent ?? false,
      canShowOn: recipe.canShowOn ?? (() => true),
    },
  });

  switch (random.choose(MIX.commits.kinds)) {
    case "code": {
      const kind = random.choose(MIX.breakages.kinds);
      const recipe = RECIPES[kind]({ random, world, routine, area });
      const isCodeToo = kind !== "shared CMake module";
      const ordinary = isCodeToo ? changes.ordinaryEdits(random, world.project, routine) : [];
      const { canShowOn = () => true } = recipe;
      return draft([...(recipe.edits ?? []), ...ordinary], kind, {
        ...recipe,
        canShowOn: (builder) =>
          (!isCodeToo || builder.compiles.includes(component)) && canShowOn(builder),
      });
    }
    case "tests only": {
      const kind = random.chance(0.85) ? "its own test fails" : "adds a flaky test";
      const recipe = RECIPES[kind]({ random, world, routine, area });
      return draft(recipe.edits ?? [], kind, recipe);
    }
    case "docs only": {
      const [line, label] = [random.between(10, 900), random.pick(NOUNS).toLowerCase()];
      const edit = changes.editDocs(random, component, line, label);
      const canShowOn = ({ watches }: Builder) => watches.includes(component);
      const symptom = symptoms.docsError(edit.path, line, label);
      return draft([edit], "broken docs", { symptom, canShowOn });
    }
    case "comments only": {
      const hunk = { removed: ["  // Skip teh rest."], added: ["  // Skip the rest."] };
      return draft(
        [changes.editLines(routine.file.path, { line: routine.line, ...hunk })],
        "",
        null,
      );
    }
    case "Bazel port": {
      const path = `utils/bazel/llvm-project-overlay/${component}/BUILD.bazel`;
      const added = [`        "${dirname(routine.file.path)}/*.h",`];
      const port = `[bazel] Port ${world.commits.at(-1)?.sha.slice(0, 12) ?? area.name}`;
      const edit = changes.editLines(path, { line: 300, added });
      return { change: changes.makeChange(port, [edit]), risk: null };
    }
  }
}

function dependsOn({ component }: Area, other: Area): boolean {
  return component === other.component || component.needs.includes(other.component.name);
}

/** Half of the time it is in the change's own component, and otherwise in any that needs it. */
function pickDependentArea({ random, world, area }: Setting): Area {
  const areas = world.project.components.flatMap((component) => component.areas);
  return random.pick(
    random.chance(0.5) ? area.component.areas : areas.filter((each) => dependsOn(each, area)),
  );
}

function pickTests(random: Random, area: Area): Test[] {
  const count = random.chance(0.6) ? 1 : Math.round(random.spread([2, 12]));
  return [...new Set(repeat(count, () => random.pick(area.tests)))];
}

function makeStack(random: Random, top: Routine): [Routine, ...Routine[]] {
  const { area } = top.file;
  const callers = [area, area, random.favour(area.component.areas)];
  return [top, ...callers.map((each) => pickRoutine(random, each))];
}

/** Each function has one assertion, so that two faults can trip the same one. */
function conditionOf({ name, file }: Routine): string {
  const topic = name.replace(/^[a-z]+/, "");
  return `${topic} && "${topic.toLowerCase()} must be known to the ${file.className}"`;
}

function makeTestSymptom(random: Random, tests: Test[]): symptoms.Symptom {
  const routine = pickRoutine(random, random.pick(tests).area);
  const stack = makeStack(random, routine);
  return {
    mismatch: symptoms.mismatch(tests, random.between(0, 5)),
    assertion: symptoms.crash(tests, stack, conditionOf(routine)),
    segfault: symptoms.crash(tests, stack),
    exit: symptoms.silentExit(tests),
  }[random.choose({ mismatch: 60, assertion: 20, segfault: 10, exit: 10 })];
}

export function makeFlakySymptom(random: Random, tests: Test[]): symptoms.Symptom {
  return random.chance(0.25) ? symptoms.timeout(tests) : makeTestSymptom(random, tests);
}
