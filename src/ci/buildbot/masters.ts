const SEPARATOR = /[\s,]+/;
const CREDENTIALS = /[^/]*@/;
/** A proxy that decodes these could climb out of the listed path. */
const ENCODED_SLASH = /%2f|%5c/i;

/** Reads `BUILDBOT_URLS`. Each URL's path ends in a slash. */
export function parseMasters(list: string): URL[] {
  return list.split(SEPARATOR).filter(Boolean).map(parseMaster);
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

function parseMaster(entry: string): URL {
  const refusal = (problem: string) =>
    new Error(`BUILDBOT_URLS: "${entry.replace(CREDENTIALS, "***@")}" ${problem}`);
  const url = URL.parse(entry);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw refusal("is not a URL that starts with https:// or http://");
  }
  if (url.username || url.password) throw refusal("holds credentials, which are not supported");
  if (url.search) throw refusal("has a query; give the address of the master's front page");
  return baseOf(url);
}
