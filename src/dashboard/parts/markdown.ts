import { html, type SafeHtml } from "@remix-run/html-template";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { markerOf } from "../../comment/markers.js";
import { outsideLink } from "../links.js";

const DETAILS_START = /^<details><summary>([^<]*)<\/summary>$/;
const OWN_TAGS = [html`</details>`, html`<sub>`, html`</sub>`];

/** The Markdown that src/comment writes. Any other HTML in it is shown as text, and no image is. */
export function markdown(text: string): SafeHtml {
  return html`<div class="markdown">${render(fromMarkdown(text))}</div>`;
}

function render(node: Nodes): SafeHtml {
  const inside = html`${"children" in node ? node.children.map(render) : "value" in node ? node.value : ""}`;
  switch (node.type) {
    case "paragraph":
    case "heading":
      return html`<p>${inside}</p>`;
    case "strong":
      return html`<strong>${inside}</strong>`;
    case "emphasis":
      return html`<em>${inside}</em>`;
    case "inlineCode":
      return html`<code>${inside}</code>`;
    case "code":
      return html`<pre><code>${inside}</code></pre>`;
    case "list":
      return html`<ul>${inside}</ul>`;
    case "listItem":
      return html`<li>${inside}</li>`;
    case "break":
      return html`<br>`;
    case "link":
      return outsideLink(inside, node.url);
    case "image":
      return html`${node.alt}`;
    case "html":
      return ownHtml(node.value);
    default:
      return inside;
  }
}

function ownHtml(source: string): SafeHtml {
  if (source.startsWith("<!--") && markerOf(source) !== null) return html``;
  const summary = DETAILS_START.exec(source)?.[1];
  if (summary !== undefined) return html`<details><summary>${summary}</summary>`;
  return OWN_TAGS.find((tag) => String(tag) === source) ?? html`${source}`;
}
