import type { Nodes } from "mdast";
import pc from "picocolors";
import type { Block } from "../comment/markdown.js";
import type { Blame } from "../verdict/evidence.js";

const colours = pc.createColors(
  pc.isColorSupported && (process.stdout.isTTY || "FORCE_COLOR" in process.env),
);
const VERDICT_COLOURS = {
  "this-change": colours.red,
  "not-this-change": colours.green,
  unclear: colours.yellow,
};
const SUMMARY = /<summary>(.*)<\/summary>/;

/** The comment's own blocks for a terminal, with its links as numbered notes. */
export function renderTerminal(blocks: Block[], blame: Blame): string {
  const urls: string[] = [];
  let isVerdict = true;

  const inner = (node: Nodes, gap = ""): string =>
    "children" in node ? node.children.map(show).join(gap) : "";
  const show = (node: Nodes): string => {
    switch (node.type) {
      case "text":
        return node.value;
      case "inlineCode":
        return colours.isColorSupported ? colours.cyan(node.value) : `\`${node.value}\``;
      case "code":
        return node.value.replace(/^/gm, "    ");
      case "html":
        return SUMMARY.test(node.value)
          ? colours.bold(`${SUMMARY.exec(node.value)?.[1] ?? ""}:`)
          : "";
      case "list":
        return inner(node, "\n").replace(/^/gm, "  - ");
      case "link":
        if (!urls.includes(node.url)) urls.push(node.url);
        return `${inner(node)}${colours.dim(` [${urls.indexOf(node.url) + 1}]`)}`;
      case "strong": {
        const tint = isVerdict ? VERDICT_COLOURS[blame] : String;
        isVerdict = false;
        return colours.bold(tint(inner(node)));
      }
      default:
        return inner(node);
    }
  };

  const text = blocks.map(show).filter(Boolean).join("\n\n");
  const notes = urls.map((url, index) =>
    colours.dim(`[${index + 1}] ${url.replace("//redirect.", "//")}`),
  );
  return notes.length > 0 ? `${text}\n\n${notes.join("\n")}` : text;
}

export function heading(text: string): string {
  return colours.underline(text);
}
