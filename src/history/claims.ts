/** What a merged pull request or a commit says that it does to an earlier thread or commit. */
export interface Claim {
  kind: "reverted" | "relanded" | "fixed";
  number: number | null;
  commit: string | null;
}

type Reference = Pick<Claim, "number" | "commit">;

const LONGEST_MESSAGE = 10_000;
const REFERENCE =
  /https?:\/\/[\w.:-]+\/(?<urlRepo>[\w.-]+\/[\w.-]+)\/(?:(?:pull|issues)\/(?<urlNumber>\d{1,9})|commit\/(?<urlCommit>[0-9a-f]{7,40}))|(?<![\w/.-])(?:(?<repo>[\w.-]+\/[\w.-]+)#|(?:PR ?)?#|GH-)(?<number>\d{1,9})\b|(?<![\w/-])(?<commit>(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40})\b/gi;
const TAGS = String.raw`^\s*(?:\[[^\]]*\]\s*)*`;
/** CPython's titles begin with the issue that they work on, which is not what they revert. */
const ISSUE_PREFIX = /\b(?:(?:gh|bpo)-\d+, ?){0,5}(?:gh|bpo)-\d+: ?/gi;
const REVERT_TITLE = new RegExp(String.raw`${TAGS}revert(?:s|ed|ing)?\b`, "i");
const RELAND_TITLE = new RegExp(
  String.raw`\bre-?(?:land|appl[yi]|commit|submit)|${TAGS}revert\W+revert\b`,
  "i",
);
/** LLVM's begin with the branch, and CPython's with the version. */
const BACKPORT_TITLE = /\bback-?port|\bcherry.?pick|^\s*(?:\[?release\/\d|\[\d+\.[\dx]+\])/i;
const DOUBLE_REVERT_TITLE = new RegExp(String.raw`${TAGS}revert\W+revert\b`, "i");
const REVERT_SENTENCE = /^[\s*-]*(?:this (?:\w+ )?)?reverts\b/i;
const RELAND_SENTENCE = /\bre-?(?:land|appl[yi]|commit)/i;
const SAYS_IT_RELANDS = /^[\s*-]*(?:this (?:\w+ ){0,2})?re-?(?:land|appl[yi]|commit)/i;
const CLOSES = /\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?)(?: for| issue)?:?\s*$/i;
const MENDS_AFTER =
  /\b(?:fix(?:e[sd]|ing)?|unbreaks?|repairs?)\b.*\b(?:after|following|from|(?:caused|broken|introduced) (?:by|in|with))(?: commit| PR)?\s*$/i;
const BREAKAGE =
  /\b(?:build(?:s|bots?)?|bots?|tests?|fail\w*|errors?|warnings?|crash\w*|regression|break\w*|broken|unbreaks?|link\w*|compil\w+|assert\w*|leak)\b/i;
const UPDATES_TEST_AFTER =
  /\b(?:updat|regenerat)\w+ .*(?:\btests?|\bchecks|\.(?:ll|mir|mlir|test|c|s))\b.* (?:after|following)(?: commit| PR)?\s*$/i;
/** LLVM's Bazel and GN ports follow most changes, and no Buildbot builds them. */
const PORT = /\b(?:bazel|gn)\b/i;
const NEGATED = /\b(?:not|n't|never|partially|partly)\b[^.]{0,20}$/i;
const SENTENCE_BREAK = /\n|(?<=[.!?])\s/;
const HIDDEN = /<!--[\s\S]*?-->|```[\s\S]*?```|^>.*$/gm;

/**
 * `message` is a title, then a description. `own` is its own pull request, which titles repeat. With
 * no repository, a reference into any one counts.
 */
export function claimsIn(message: string, repository: string | null, own: number | null): Claim[] {
  // Every reference to a thread or a commit holds a digit, and most messages hold none.
  if (!/\d/.test(message)) return [];
  const [heading = "", ...description] = message.slice(0, LONGEST_MESSAGE).split("\n");
  const title = heading.replace(ISSUE_PREFIX, "");
  const sentences = description.join("\n").replace(HIDDEN, "").split(SENTENCE_BREAK);
  const references = (text: string) =>
    referencesIn(text, repository).filter(({ number }) => number === null || number !== own);
  const claim = (kind: Claim["kind"]) => (found: Reference) => ({
    kind,
    number: found.number,
    commit: found.commit,
  });

  const reverts = sentences.filter((each) => REVERT_SENTENCE.test(each));
  const reverted = reverts.flatMap((each) => references(each).filter(isObjectOfRevert));
  if (REVERT_TITLE.test(title)) {
    // In nested titles the outermost pull request comes last, and the original first.
    const named = references(title);
    const lastQuoted = (quote: string) => references(quote).filter(isInQuotes).slice(-1);
    const isDouble = DOUBLE_REVERT_TITLE.test(title);
    const outermost = title.includes('"') ? quotesIn(title).flatMap(lastQuoted) : named;
    const targets = [...reverted, ...(outermost.length > 0 ? outermost : named.slice(0, 1))];
    const relanded = isDouble ? named.slice(0, 1).map(claim("relanded")) : [];
    return distinct(isDouble ? relanded : targets.map(claim("reverted")));
  }
  if (RELAND_TITLE.test(title)) {
    const relands = [title, ...sentences.filter((each) => RELAND_SENTENCE.test(each))];
    return distinct(relands.map(references).flatMap(firstList).map(claim("relanded")));
  }
  const fixed = PORT.test(title) ? [] : [title, ...sentences].flatMap(references).filter(isFixed);
  const relands = sentences.filter((each) => SAYS_IT_RELANDS.test(each));
  return distinct([
    ...reverted.map(claim("reverted")),
    ...relands.map(references).flatMap(firstList).map(claim("relanded")),
    ...fixed.map(claim("fixed")),
  ]);
}

/** The revert of a revert lands something again. */
export function isRevertTitle(title: string): boolean {
  const bare = title.replace(ISSUE_PREFIX, "");
  return REVERT_TITLE.test(bare) && !DOUBLE_REVERT_TITLE.test(bare);
}

/** It says that it mends a build or a test, whether or not it says whose. */
export function isFixTitle(title: string): boolean {
  return /\b(?:fix(?:e[sd]|ing)?|unbreaks?|repairs?)\b/i.test(title) && BREAKAGE.test(title);
}

export function isRelandTitle(title: string): boolean {
  return RELAND_TITLE.test(title.replace(ISSUE_PREFIX, "")) || /\bre-?enabl/i.test(title);
}

export function isBackportTitle(title: string): boolean {
  return BACKPORT_TITLE.test(title);
}

export function relandedBy(message: string, repository: string, own: number | null): number[] {
  const claims = claimsIn(message, repository, own);
  return claims.flatMap((claim) => (claim.kind === "relanded" ? (claim.number ?? []) : []));
}

/** Whether a message mentions a pull request or its commit in any way. */
export function mentions(message: string, number: number | null, commit: string | null): boolean {
  return referencesIn(message, null).some((found) => isAbout(found, number, commit));
}

export function isAbout(found: Reference, number: number | null, commit: string | null): boolean {
  if (found.commit !== null) return commit?.startsWith(found.commit) ?? false;
  return found.number === number;
}

/** GitHub adds the pull request's number to the title of a squashed commit. */
export function withoutPullNumber(title: string): string {
  return title.replace(/ \(#\d+\)$/, "");
}

/** The pull request that a squashed or merged commit came from. */
export function pullRequestOf(commitMessage: string): number | null {
  const title = commitMessage.split("\n", 1)[0] ?? "";
  const found =
    /\((?:#|GH-)(\d{1,9})\)\s*$/i.exec(title) ?? /^Merge pull request #(\d{1,9})/.exec(title);
  return found ? Number(found[1]) : null;
}

interface PlacedReference extends Reference {
  before: string;
  after: string;
}

function referencesIn(text: string, repository: string | null): PlacedReference[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ groups = {}, index }) => {
    const named = groups.urlRepo ?? groups.repo;
    if (repository && named && named.toLowerCase() !== repository.toLowerCase()) return [];
    const number = groups.urlNumber ?? groups.number;
    return {
      number: number === undefined ? null : Number(number),
      commit: (groups.urlCommit ?? groups.commit)?.toLowerCase() ?? null,
      before: text.slice(Math.max(0, index - 200), index),
      after: text.slice(index, index + 200),
    };
  });
}

/** In "Reverts #1 because of #2" only the first is reverted. */
function isObjectOfRevert({ before }: PlacedReference): boolean {
  return !/\b(?:because|due|since|as|see|which|until|after|fix\w*|breaks?|broke)\b/i.test(before);
}

/** In "Reland #1 and #2 after #3" the last is not landed again. */
function firstList(references: PlacedReference[]): PlacedReference[] {
  const end = references.findIndex(({ before }, at) => at > 0 && !/\d(?:,|,? and) $/.test(before));
  return end < 0 ? references : references.slice(0, end);
}

/** One commit may revert several: `Revert "A (#1)" and "B (#2)"`. */
function quotesIn(title: string): string[] {
  return title.split(/(?<=")(?=[\s,&]+(?:and )?(?:revert )?")/i);
}

function isInQuotes({ after }: PlacedReference): boolean {
  return after.includes('"');
}

function isFixed({ before }: PlacedReference): boolean {
  if (NEGATED.test(before)) return false;
  if (CLOSES.test(before) || UPDATES_TEST_AFTER.test(before)) return true;
  return MENDS_AFTER.test(before) && BREAKAGE.test(before);
}

function distinct(claims: Claim[]): Claim[] {
  return [...new Map(claims.map((claim) => [JSON.stringify(claim), claim])).values()];
}
