const WEB_PROTOCOL = /^https?:$/;

/** A stored address may be anything, and only a web address may become a link. */
export function webUrl(address: string | null | undefined): string | null {
  const url = URL.parse(address ?? "");
  return url && WEB_PROTOCOL.test(url.protocol) ? url.href : null;
}
