import { markersOf } from "../app/running-app.js";
import { faults, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { CREATE, report, useSharedApp } from "../server/deployment.js";

// In each test a comment appears after the App has posted it again, and no webhook tells of it.

const deployment = useSharedApp({ RECHECK_SECONDS: "8" }, { ownProcess: true, allowErrors: true });
const LATE = 3500;

function delayNextComment({ repo }, fault = faults.status(502)) {
  return deployment.github.inject(faults.late(fault, LATE), { repo, on: CREATE, times: 1 });
}

async function markersAfterCleanUp(pull) {
  const deletions = () => deployment.requestsAbout(pull, "issues/delete-comment");
  await waitFor(() => deletions().some(({ answer }) => answer), { what: "a deletion" });
  return markersOf(pull);
}

test.concurrent.each([
  ["a 502", faults.status(502)],
  ["a lost connection", faults.drop],
])("one triage comment remains when the first appears long after %s", async (_, fault) => {
  const pull = deployment.newPull();
  delayNextComment(pull, fault);
  await pull.comment("llvm-ci", report());
  expect(await markersAfterCleanUp(pull)).toEqual(["verdict this-change"]);
});

test.concurrent("one alert remains", async () => {
  const pull = deployment.newPull();
  await pull.comment("llvm-ci", llvmComment(LOGS["full disk"]));
  await waitFor(() => pull.appComments[0]);
  delayNextComment(pull);
  await pull.comment("llvm-ci", report());
  expect(await markersAfterCleanUp(pull)).toEqual(["verdict this-change", "alert"]);
});

test.concurrent("one reply remains, also on a muted thread", async () => {
  const pull = deployment.newPull();
  delayNextComment(pull);
  const delivered = pull.comment(pull.author, "/triage mute");
  const { id } = pull.lastComment;
  await delivered;
  expect(await markersAfterCleanUp(pull)).toEqual([`reply ${id}`]);
});

test.concurrent("a comment that appears after its report was deleted is taken down", async () => {
  const pull = deployment.newPull();
  const fault = delayNextComment(pull);
  await pull.comment("llvm-ci", report());
  await waitFor(() => fault.hits > 0);
  await pull.deleteComment(pull.comments[0]);
  await markersAfterCleanUp(pull);
  await waitFor(() => pull.appComments.length === 0, { what: "no comment to be left" });
});

test("one comment remains when the server is killed during the POST", async () => {
  const pull = deployment.newPull();
  const fault = deployment.github.inject(faults.hang, { repo: pull.repo, on: CREATE, times: 1 });
  await pull.comment("llvm-ci", report());
  await waitFor(() => fault.hits > 0);
  await deployment.app.kill();
  await deployment.app.restart();
  await waitFor(() => pull.appComments[0]);

  deployment.github.webhooks.targets = [];
  fault.lift();
  expect(await markersAfterCleanUp(pull)).toEqual(["verdict this-change"]);
});
