const WEB_URL = /https?:\/\/[^\s<>()[\]`"']{1,500}/gi;
const SENTENCE_END = /[.,;:!]$/;
const BUILD_PAGE = /#\/?builders\/[^/]+\/builds\/\d+/;

function urlsIn(text: string): string[] {
  const urls = (text.match(WEB_URL) ?? []).map((url) => url.replace(SENTENCE_END, ""));
  return urls.filter((url) => URL.canParse(url));
}

export function findUrl(text: string): string | null {
  return urlsIn(text)[0] ?? null;
}

export function findBuildUrl(text: string): string | null {
  return urlsIn(text).find((url) => BUILD_PAGE.test(url)) ?? null;
}
