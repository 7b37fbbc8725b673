import { findUrl, headOf, logAfter, splitProjects, unwrap, wrapped } from "./message-parts.js";
import type { Layout } from "./report.js";

const HEADER = wrapped(
  String.raw`(?:\b(?<owner>\w{1,40}) )?Buildbot has detected a new failure on builder (?<builder>[^]{1,200}?) ` +
    String.raw`running on (?<worker>[^]{1,200}?) (?:while building (?<projects>[^]{0,500}?) )?` +
    String.raw`at step (?<step>\d+|\?)(?: ["“](?<stepName>[^]{0,300}?)["”])?\.?` +
    String.raw`(?: Full details are available at: (?<url>\S{1,1000}))?`,
);

/** LLVM's pull request comment, with or without `<details>`, also as quoted in a mail. */
export const llvm: Layout = (message) => {
  const found = HEADER.exec(headOf(message));
  if (!found?.groups) return null;
  const { owner, builder, worker, projects, step, stepName, url } = found.groups;
  return {
    header: {
      builder: unwrap(builder),
      worker: unwrap(worker),
      projects: splitProjects(projects),
      step: step === "?" ? null : Number(step),
      stepName: stepName === "?" ? null : unwrap(stepName),
      url: findUrl(url ?? ""),
    },
    owner: owner ?? null,
    isOneCommit: owner?.toUpperCase() === "LLVM",
    ...logAfter(message, found.index + found[0].length),
  };
};
