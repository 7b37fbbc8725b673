import { crashLog, DISK_FULL, REPO, type Dashboard } from "./start-dashboard.js";

const GUILTY = { files: [{ path: "llvm/lib/CodeGen/Widen.cpp" }] };

/** Ten failures of March 2019 and one of January, in four incidents. */
export async function fillSample({ report, mark, fact }: Dashboard) {
  const on = (builder: string, worker: string, record = {}) => ({ builder, worker, record });
  const tooWide = crashLog("The mask is 100% too_wide");
  const silent = "FAIL: Clang :: Sema/quiet.c (1 of 1)";

  await report(1, "2019-01-05T10:00:00Z", DISK_FULL, on("arm-quick", "board-1"));
  const disk = await report(2, "2019-03-01T00:00:00Z", DISK_FULL, on("arm-quick", "board-1"));
  await report(2, "2019-03-01T23:59:59Z", DISK_FULL, on("arm-full", "board-1"));
  await report(3, "2019-03-02T00:00:00Z", DISK_FULL, on("arm-quick", "board-2"));

  const crash = await report(4, "2019-03-10T10:00:00Z", tooWide, on("x86-debug", "rack-1", GUILTY));
  for (const hour of [11, 12, 13]) {
    await report(4, `2019-03-10T${hour}:00:00Z`, tooWide, on("x86-debug", "rack-1", GUILTY));
  }
  const revert = { byNumber: 5, url: `https://github.com/${REPO}/pull/5` };
  await fact({
    fact: "outcome",
    kind: "reverted",
    number: 4,
    at: "2019-03-10T12:30:00Z",
    ...revert,
  });

  const other = crashLog("Élan's lanes overlap", "MLIR :: Dialect/lanes.mlir");
  const lanes = await report(6, "2019-03-12T10:00:00Z", other, on("x86-debug", "rack-2"));
  const quiet = await report(7, "2019-03-19T10:00:00Z", silent, on("Windows-MSVC", "desk-1"));
  await report(8, "2019-03-20T10:00:00Z", silent, on("Windows-MSVC", "desk-1"));
  await mark("caused", 8, "2019-03-25T10:00:00Z", { note: "It drops the flag" });
  return { disk, crash, lanes, quiet };
}

/** Every kind of page that a repository has. */
export function pathsOf(repository: string, fingerprint: string | undefined, thread: number) {
  const lists = [
    "incidents",
    "unexplained",
    "builders",
    "workers",
    "overrules",
    "failures",
    "threads",
  ];
  return ["", ...lists, `incidents/${fingerprint}`, `threads/${thread}`].map((rest) =>
    `/repos/${repository}/${rest}`.replace(/\/$/, ""),
  );
}
