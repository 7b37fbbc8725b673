export const PROJECT_IDS = ["llvm", "cpython"] as const;
export type ProjectId = (typeof PROJECT_IDS)[number];

/** What is known of one project's source tree. None of it applies to any other project. */
export interface Project {
  id: ProjectId;
  /** Matches `owner/name` of its repository and of forks. */
  repository: RegExp;
  /** Matches paths of its repository that no other project has. */
  ownPaths: RegExp;
  /** Names that show a log to be of this project. */
  logMarks: RegExp;
  /** Each matches a path up to the repository's root. The first is the surest. */
  roots: readonly RegExp[];
  /** Code that everything calls, so that a crash in it is the caller's fault. */
  utilityFiles: RegExp;
  utilityFunctions: RegExp;
  /** The directory of each lit suite that can be run from the source tree. */
  testDirectories: ReadonlyMap<string, string>;
  /**
   * The code behind the tests that are named otherwise. A key is `suite` or `suite :: folder`, which
   * may go on with `/folder` or `/*.extension`.
   */
  testedCode?: ReadonlyMap<string, readonly string[]>;
  /** The build target of each suite that lit can find only through the build tree. */
  checkTargets: readonly (readonly [suites: RegExp, target: string])[];
}

export interface Component {
  /** Directories or files, relative to the repository. */
  paths: string[];
  /** Lit suites. A name also covers its variants: `Clang` covers `Clang-Unit`. */
  suites: string[];
  /** The components that it is built from or tested with. */
  needs: string[];
  /** Some builder builds all the others with it, so it can reach any test. */
  bootstrap: boolean;
  /** The builders on which it goes into the compiler, and so can reach any test. */
  bootstrapsOn?: RegExp;
  /** Its files that are each one test, and that no other component's tests read. */
  testCases?: RegExp;
  /** Components that only some of its tests need. */
  someTestsNeed?: { tests: RegExp; needs: string[] }[];
}

export type ComponentMap = Record<string, Component>;
