import { fillSample } from "./sample-history.js";
import { crashLog, REPO, startDashboard } from "./start-dashboard.js";

let dashboard, sample;
beforeEach(async () => {
  dashboard = await startDashboard();
  sample = await fillSample(dashboard);
});
afterEach(() => dashboard.close());

const pathOf = ({ fingerprint }) => `/repos/${REPO}/incidents/${fingerprint}`;

test("it shows the cause, the signature and a timeline by builder", async () => {
  expect(await dashboard.json(pathOf(sample.disk))).toMatchObject({
    cause: expect.stringContaining("No space left on device"),
    signature: { id: "disk-full", explanation: expect.stringContaining("space") },
    threads: 3,
    firstSeenAt: "2019-01-05T10:00:00.000Z",
    lastSeenAt: "2019-03-02T00:00:00.000Z",
    timeline: {
      daysPerStep: 2,
      builders: [
        {
          name: "arm-quick",
          steps: [{ date: "2019-01-05" }, { date: "2019-02-28" }, { date: "2019-03-02" }],
        },
        { name: "arm-full", failures: 1 },
      ],
    },
  });
});

test("a revert resolves it, despite a slow builder, until another thread meets it", async () => {
  const path = pathOf(sample.crash);
  expect((await dashboard.json(path)).resolutions).toMatchObject([
    { kind: "reverted", thread: 4, byNumber: 5, hasRecurred: false },
  ]);
  expect(await dashboard.text(path)).toContain(">resolved<");
  await dashboard.report(9, "2019-03-22T10:00:00Z", crashLog("The mask is 100% too_wide"));
  expect(await dashboard.text(path)).toContain("seen again since it was resolved");
});

test("joined incidents are one, from either side", async () => {
  const { crash, lanes } = sample;
  const other = { number: 4, url: `https://github.com/${REPO}/pull/4`, anchor: crash.anchor };
  await dashboard.mark("same-as", 6, "2019-03-13T10:00:00Z", { anchor: lanes.anchor, other });
  for (const [asked, joined] of [
    [crash, lanes],
    [lanes, crash],
  ]) {
    const incident = await dashboard.json(pathOf(asked));
    expect(incident).toMatchObject({
      threads: 2,
      joined: [{ fingerprint: joined.fingerprint }],
      marks: [{ kind: "same-as" }],
    });
    expect(incident.sightings.items).toHaveLength(5);
  }
});

test("a mark that was taken back is not shown", async () => {
  const { anchor } = sample.lanes;
  await dashboard.mark("flaky", 6, "2019-03-13T10:00:00Z", { anchor, note: "One run in ten" });
  await dashboard.mark("infra", 6, "2019-03-14T10:00:00Z", { anchor, undoneBy: "an undo" });
  expect((await dashboard.json(pathOf(sample.lanes))).marks).toMatchObject([
    { kind: "flaky", note: "One run in ten" },
  ]);
});

test("a signature that was switched off keeps only its id", async () => {
  await dashboard.fact({ fact: "repository", config: "disabledSignatures: [disk-full]" });
  expect(await dashboard.text(pathOf(sample.disk))).toMatch(/disk-full[^]*switched off/);
});

test("a generic failure is not passed off as one fault", async () => {
  expect(await dashboard.text(pathOf(sample.quiet))).toMatch(
    /need not share a cause[^]*does not show the cause/,
  );
});
