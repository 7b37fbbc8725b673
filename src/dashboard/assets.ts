import { createHash } from "node:crypto";
import type { Reply } from "./reply.js";
import { BASE_STYLES, CHART_STYLES, CONTENT_STYLES } from "./styles.js";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<rect x="2" y="12" width="5.5" height="10" rx="1.5" fill="#d9532c"/>
<rect x="9.25" y="2" width="5.5" height="20" rx="1.5" fill="#2f7fd1"/>
<rect x="16.5" y="8" width="5.5" height="14" rx="1.5" fill="#97a1ae"/>
</svg>`;

const assets = new Map<string, Reply>();

export const ICON_PATH = publish("svg", "image/svg+xml", ICON);
export const STYLES_PATH = publish("css", "text/css", BASE_STYLES + CONTENT_STYLES + CHART_STYLES);

// Periods and pages link to each other without end, and a crawler would visit them all.
assets.set("/robots.txt", {
  status: 200,
  headers: { "content-type": "text/plain" },
  body: "User-agent: *\nDisallow: /\n",
});

export function assetAt(path: string): Reply | undefined {
  return assets.get(path);
}

/** Named after its content, so that it can be cached for good. */
function publish(extension: string, type: string, body: string): string {
  const path = `/assets/${createHash("sha256").update(body).digest("hex").slice(0, 12)}.${extension}`;
  const headers = { "content-type": type, "cache-control": "public, max-age=31536000, immutable" };
  assets.set(path, { status: 200, headers, body });
  return path;
}
