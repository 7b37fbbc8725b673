import { VERIFIER } from "../app/watched-project.js";
import { LOGS } from "../support/sample-logs.js";

export const FLAKY_TEST = "lldb-shell :: Unwind/frame.test";

/**
 * Ends with a batch's compile error on two builders and a full disk on a third. Before that, one
 * test flakes twice, and another is broken for one build and then reverted. `text` is put into
 * every name and title.
 */
export async function fillWatched({ master, newProject }, { text = "", ...options } = {}) {
  const project = newProject(options);
  const { repo } = project;
  const build = (name, log?) => project.build(name + text, log);
  const merge = async (files, more = {}) => {
    const pull = repo.addPull({ files, title: `A change${text}`, merged: false, ...more });
    await pull.merge();
    master.commit({ revision: pull.mergeCommit, repository: repo.url });
    return pull;
  };
  const buildHead = (name, log?) =>
    project.build(name + text, log, { revision: repo.commits.at(-1).sha });
  for (const name of ["fast", "slow", "full", "idle"]) build(name);
  master.admins[`${project.builderName(`full${text}`)}-1`] = `Lab team${text}`;

  const green = await merge(["llvm/docs/a.rst"]);
  for (const log of [
    undefined,
    LOGS["lldb mismatch"],
    undefined,
    LOGS["lldb mismatch"],
    undefined,
  ]) {
    await merge(["llvm/lib/Support/Path.cpp"]);
    buildHead("fast", log);
  }
  const reverted = await merge(["flang/test/Lower/array.f90"]);
  buildHead("fast", LOGS["flang mismatch"]);
  await merge(["flang/test/Lower/array.f90"], {
    body: `Reverts ${repo.fullName}#${reverted.number}`,
  });
  buildHead("fast");
  buildHead("slow");

  const bystander = await merge(["llvm/docs/b.rst"]);
  const guilty = await merge([VERIFIER]);
  await merge(["llvm/lib/Support/Path.cpp"]);
  for (const name of ["fast", "slow"]) buildHead(name, LOGS["compile error"]);
  for (let count = 0; count < 3; count++) {
    await merge(["llvm/docs/c.rst"]);
    buildHead("full", LOGS["full disk"]);
  }

  const red = await project.red();
  const { id } = red.find(({ failure }) => failure.kind === "compile-error");
  const path = `/repos/${repo.fullName}`;
  const lists = [
    "now",
    "breakages",
    "flaky-tests",
    "flaky-builders",
    "flakes",
    "threads",
    "requests",
  ];
  const pages = [...lists, `breakages/${id}`, `threads/${guilty.number}/builds`];
  const paths = [path, ...pages.map((page) => `${path}/${page}`)];
  return { project, green, bystander, guilty, id, path, paths };
}
