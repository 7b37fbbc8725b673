import type { Progress } from "../comment/triage.js";
import { bisect } from "../verdict/bisect.js";
import type { Experiment } from "../verdict/experiment.js";
import type { Circumstances } from "../verdict/scene.js";

/** What an experiment's builds show so far, as seen from the failures of one thread. */
export function traceExperiment(experiment: Experiment, shown: Circumstances[]): Progress {
  const { fingerprint, build, kind } = experiment;
  const subject = shown.find(
    ({ failure, report }) =>
      failure.fingerprint === fingerprint && report.header?.url === build.url,
  );
  const course = subject?.course ?? null;
  return {
    ...experiment,
    course,
    isAwaited: subject?.report.build?.isAwaited === true,
    bisection: kind === "bisect" && subject && course ? bisect(course, subject) : null,
  };
}

/** The same fingerprint may belong to an older breakage, so the build has to be one of this one's. */
export function isAboutFailure(
  { fingerprint, build }: Experiment,
  group: Circumstances[],
): boolean {
  return group.some(({ failure, report, course }) => {
    const others = course ? [...course.streak, ...course.elsewhere] : [];
    const urls = [report.header?.url, ...others.map(({ url }) => url)];
    return failure.fingerprint === fingerprint && urls.includes(build.url);
  });
}
