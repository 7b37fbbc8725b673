import { importRecord } from "../src/archive/import-line.js";
import { search } from "../src/dashboard/queries/search.js";
import { openDatabase } from "../src/store/open-database.js";
import { share } from "./fragments.js";
import type { LabelledCase } from "./history.js";

const FIRST_PAGE = { page: 1, perPage: 25 };
const PATH = /(?:[A-Za-z]:)?(?:[/\\][\w.@+-]+){2,}(?=[/\\][\w.+-]+)/g;
const LINE_NUMBER = /(?<=\.\w+[:(]|\bline )\d+/g;

/** The first line of the log that holds its labelled cause. */
function errorLine({ log, expect }: LabelledCase): string | undefined {
  const holdsCause = (line: string) => expect.cause.some((cause) => line.includes(cause));
  return log.split("\n").find(holdsCause)?.trim();
}

function litTest({ expect }: LabelledCase): string | undefined {
  return expect.tests.findLast((test) => test.includes(" :: "));
}

/** Each gives what somebody would paste to find a case, if the case has such a thing. */
const QUERIES: Record<string, (labelled: LabelledCase) => string | undefined> = {
  "its error line": errorLine,
  "the same behind lit's gutter": (each) => errorLine(each)?.replace(/^(?!# \|)/, "# | "),
  "the same from another checkout and line": (each) =>
    errorLine(each)?.replace(PATH, "/home/me/src").replace(LINE_NUMBER, "9$&"),
  "the same with curly quotes": (each) => errorLine(each)?.replace(/['`]([^']*)'/g, "‘$1’"),
  "its last test's banner": (each) => litTest(each)?.replace(/.+/, "**** TEST '$&' FAILED ****"),
  "that test's path": (each) => litTest(each)?.replace(/.+ :: /, "project/test/"),
  "its whole log": ({ log }) => log,
};

/** With all cases stored, whether a query puts its case's thread on the first page. */
export async function measureSearch(cases: LabelledCase[]): Promise<void> {
  const db = await openDatabase(":memory:");
  for (const labelled of cases)
    await importRecord({ db, catalogue: [], publicUrl: null }, labelled, true);

  const rows: Record<string, object> = {};
  const misses: string[] = [];
  for (const [name, queryFor] of Object.entries(QUERIES)) {
    const asked = cases.filter((each) => queryFor(each) !== undefined);
    const tally = { found: 0, verbatim: 0, others: 0 };
    for (const each of asked) {
      const q = queryFor(each) ?? "";
      const { items } = await search(db, "signed-in", { q, repo: each.repo }, FIRST_PAGE);
      const numbers = new Set(items.map(({ thread }) => thread.number));
      const isListed = ({ repo, number }: LabelledCase) =>
        repo === each.repo && numbers.has(number);
      const ofIncident = cases.filter(
        (other) => other.incident === each.incident && isListed(other),
      );
      if (isListed(each)) tally.found++;
      else misses.push(`  not found by ${name}: ${each.id}`);
      tally.verbatim += Number(each.body.includes(q));
      tally.others += Number(new Set(ofIncident.map(({ number }) => number)).size < numbers.size);
    }
    rows[name] = {
      "buildbot-triage": share(tally.found, asked),
      "also lists other incidents": share(tally.others, asked),
      "a scan for the exact text": share(tally.verbatim, asked),
    };
  }
  await db.destroy();
  console.log("\nSearch finds a thread by");
  console.table(rows);
  for (const miss of misses) console.log(miss);
}
