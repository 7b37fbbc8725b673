import { findUrl, headOf, logAfter, splitProjects, unwrap, wrapped } from "./message-parts.js";
import type { Layout } from "./report.js";

const HEADER = wrapped(
  String.raw`The Buildbot has detected an? (?:new failure|failed build|failure|build exception|problem in the build) ` +
    String.raw`on builder (?<builder>[^]{1,200}?) while building (?<projects>[^]{1,500}?)\.(?=\s|$)`,
);
const DETAILS = wrapped(String.raw`Full details are available at: (\S{1,1000})`);
const WORKER = wrapped(String.raw`(?:Worker|Buildslave) for this Build: (\S{1,200})`);
const FIRST_STEP = /^[ \t>]*Step (?<step>\d+) \((?<stepName>.{1,300}?)\) (?:failure|exception)/m;
const SIGN_OFF = wrapped(String.raw`Sincerely, (\w{1,40}) Buildbot`);

/** The mail that Buildbot sends to the people on its blame list. */
export const mail: Layout = (message) => {
  const head = headOf(message);
  const found = HEADER.exec(head);
  if (!found?.groups) return null;
  const { step, stepName } = FIRST_STEP.exec(head)?.groups ?? {};
  return {
    header: {
      builder: unwrap(found.groups.builder),
      worker: unwrap(WORKER.exec(head)?.[1]),
      projects: splitProjects(found.groups.projects),
      step: step === undefined ? null : Number(step),
      stepName: stepName ?? null,
      url: findUrl(DETAILS.exec(head)?.[1] ?? ""),
    },
    owner: SIGN_OFF.exec(message.slice(-1000))?.[1] ?? null,
    ...logAfter(message, found.index + found[0].length),
  };
};
