import { baseOf, masterOf } from "./masters.js";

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
