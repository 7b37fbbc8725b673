import { MINUTE } from "./agenda.js";
import { MIX } from "./mix.js";
import type { Project } from "./project.js";
import { itemAt, repeat, type Random } from "./random.js";

export interface Builder extends Profile {
  id: number;
  /** The top-level directories in which a commit starts a build. */
  watches: string[];
  /** The components that it compiles: those that it tests, and all that they need. */
  compiles: string[];
  workers: Worker[];
  duration: number;
  batches: boolean;
  /** It also checks out another repository, which overwrites `got_revision`. */
  hasSecondCheckout: boolean;
  /** How often its clean-up step fails, which cannot fail the build. Null when it has none. */
  cleanUpFailureRate: number | null;
  /** One script runs its steps, and that script's step repeats their output. */
  isAnnotated: boolean;
  /** It runs all tests in one step, instead of a step for each component. */
  checksAllAtOnce: boolean;
}

export interface Worker {
  id: number;
  name: string;
  builder: Builder;
}

export type Trait = "shared" | "sanitizer" | "bootstrap" | "no assertions" | "docs" | "bindings";

interface Profile {
  name: string;
  tests: string[];
  minutes: readonly [number, number];
  compiler: "clang" | "gcc" | "msvc";
  traits: Trait[];
  /** Components that it uses, but whose commits start no build. */
  overlooks: string[];
}

const FAST = [4, 15] as const;
const USUAL = [12, 60] as const;
const SLOW = [60, 240] as const;

function profile(name: string, tests: string, rest: Partial<Profile> = {}): Profile {
  const usual = { minutes: USUAL, compiler: "clang" as const, traits: [], overlooks: [] };
  return { name, tests: tests.match(/\S+/g) ?? [], ...usual, ...rest };
}

const PROFILES = [
  profile("llvm-clang-x86_64-fast", "llvm clang", { minutes: FAST }),
  profile("lldb-x86_64-debian", "lldb", { overlooks: ["libcxx"] }),
  profile("openmp-offload-amdgpu", "offload openmp", { minutes: FAST, overlooks: ["libc"] }),
  profile("sanitizer-x86_64-bootstrap", "llvm clang lld libcxx", {
    minutes: SLOW,
    traits: ["sanitizer", "bootstrap"],
  }),
  profile("mlir-gcc", "mlir", { compiler: "gcc", traits: ["bindings"] }),
  profile("flang-aarch64-sharedlibs", "flang mlir", { traits: ["shared"] }),
  profile("clang-x64-windows", "llvm clang lld clang-tools-extra", { compiler: "msvc" }),
  profile("sanitizer-aarch64-linux", "compiler-rt"),
  profile("llvm-sphinx-docs", "", { minutes: FAST, traits: ["docs"] }),
  profile("clang-ppc64le-release", "llvm clang compiler-rt", { traits: ["no assertions"] }),
  profile("libc-x86_64-debian", "libc", { minutes: FAST, overlooks: ["clang", "lld"] }),
  profile("polly-x86_64-linux", "llvm polly", { compiler: "gcc", traits: ["shared"] }),
  profile("clang-aarch64-2stage", "llvm clang clang-tools-extra flang", {
    minutes: SLOW,
    traits: ["bootstrap"],
    overlooks: ["lld", "libcxx"],
  }),
  profile("bolt-x86_64-ubuntu", "bolt", { compiler: "gcc", overlooks: ["clang", "lld"] }),
  profile("llvm-x86_64-bindings", "llvm", { minutes: FAST, traits: ["bindings"] }),
  profile("lldb-aarch64-ubuntu", "lldb lld", { overlooks: ["libcxx"] }),
  profile("clang-s390x-linux", "llvm clang clang-tools-extra", { compiler: "gcc" }),
  profile("openmp-clang-flang", "openmp offload flang mlir"),
  profile("lld-x86_64-ubuntu", "llvm lld", { minutes: FAST }),
  profile("premerge-monolithic", "llvm clang lld mlir flang polly bolt clang-tools-extra libcxx"),
];

const FAST_SHARE = PROFILES.filter(({ minutes }) => minutes === FAST).length / PROFILES.length;

/** What a builder that bootstraps builds its second stage with. */
export const BOOTSTRAP_TOOLS = ["clang", "lld", "libcxx"];

export function makeBuilders(random: Random, project: Project, count: number): Builder[] {
  const shares = MIX.builders;
  let workerId = 0;
  return repeat(count, (index) => {
    const profile = itemAt(PROFILES, index % PROFILES.length);
    const compiles = componentsCompiledBy(profile, project);
    const watches = profile.traits.includes("docs") ? ["llvm", "clang"] : compiles;
    const cleanUpFailureRate = random.chance(shares.optionalStepBroken) ? 1 : 0.002;
    const builder: Builder = {
      ...profile,
      id: index + 1,
      name: `${profile.name}-${Math.floor(index / PROFILES.length) + 1}`,
      compiles,
      watches: watches.filter((name) => !profile.overlooks.includes(name)),
      workers: [],
      duration: random.spread(profile.minutes) * MINUTE,
      // Only a fast builder can keep up with one build for each commit.
      batches: profile.minutes !== FAST || random.chance(1 - (1 - shares.batch) / FAST_SHARE),
      hasSecondCheckout: random.chance(shares.secondCheckout),
      cleanUpFailureRate: random.chance(shares.optionalStep) ? cleanUpFailureRate : null,
      isAnnotated: random.chance(shares.annotated),
      checksAllAtOnce: random.chance(0.5),
    };
    const workers = random.chance(shares.severalWorkers) ? random.between(2, 4) : 1;
    builder.workers = repeat(workers, () => ({ id: ++workerId, name: `bot-${workerId}`, builder }));
    return builder;
  });
}

function componentsCompiledBy({ tests, traits }: Profile, { components }: Project): string[] {
  const needed = components.flatMap(({ name, needs }) => (tests.includes(name) ? needs : []));
  return [
    ...new Set([...tests, ...needed, ...(traits.includes("bootstrap") ? BOOTSTRAP_TOOLS : [])]),
  ];
}
