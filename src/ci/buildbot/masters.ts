const SEPARATOR = /[\s,]+/;
const CREDENTIALS = /[^/]*@/;
/** A proxy that decodes these could climb out of the listed path. */
const ENCODED_SLASH = /%2f|%5c/i;

export interface BuildLink {
  /** The listed master that allows it. */
  master: URL;
  /** All before the `#`. It may lie deeper than `master`, on a host that serves several. */
  base: string;
  builder: number;
  /** Counted per builder, unlike Buildbot's `buildid`. */
  number: number;
  /** The same for every way to write the link. */
  url: string;
}

/** Before 3.8, Buildbot wrote no slash after the `#`. */
const BUILD_PAGE = /^#\/?builders\/(?<builder>\d{1,9})\/builds\/(?<number>\d{1,9})(?:[/?]|$)/;

/** Reads a variable such as `BUILDBOT_URLS`. Each URL's path ends in a slash. */
export function parseMasters(list: string, variable = "BUILDBOT_URLS"): URL[] {
  return list
    .split(SEPARATOR)
    .filter(Boolean)
    .map((entry) => parseMaster(entry, variable));
}

/** The listed master that a URL lies under, if any. */
export function masterOf(url: URL, masters: readonly URL[]): URL | undefined {
  if (ENCODED_SLASH.test(url.pathname)) return undefined;
  return masters.find(
    (master) => master.origin === url.origin && baseOf(url).href.startsWith(baseOf(master).href),
  );
}

/** Its origin and path alone, with a final slash. */
export function baseOf({ origin, pathname }: URL): URL {
  return new URL(origin + pathname + (pathname.endsWith("/") ? "" : "/"));
}

function parseMaster(entry: string, variable: string): URL {
  const refusal = (problem: string) =>
    new Error(`${variable}: "${entry.replace(CREDENTIALS, "***@")}" ${problem}`);
  const url = URL.parse(entry);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw refusal("is not a URL that starts with https:// or http://");
  }
  if (url.username || url.password) throw refusal("holds credentials, which are not supported");
  if (url.search) throw refusal("has a query; give the address of the master's front page");
  return baseOf(url);
}

/** Null unless it is a build's page on one of the masters. */
export function parseBuildLink(url: string, masters: readonly URL[]): BuildLink | null {
  const parsed = URL.parse(url);
  const page = parsed && BUILD_PAGE.exec(parsed.hash)?.groups;
  const master = page && masterOf(parsed, masters);
  if (!master) return null;
  const builder = { master, base: baseOf(parsed).href, builder: Number(page.builder) };
  return linkToBuild(builder, Number(page.number));
}

export function linkToBuild(
  { master, base, builder }: Pick<BuildLink, "master" | "base" | "builder">,
  number: number,
): BuildLink {
  return { master, base, builder, number, url: `${base}#/builders/${builder}/builds/${number}` };
}
