import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fromMarkdown } from "mdast-util-from-markdown";
import { configSchema } from "../src/config/config.js";

const ROOT = new URL("../", import.meta.url);
const manual = readdirSync(new URL("docs", ROOT)).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CONTRIBUTING.md", ...manual.map((name) => `docs/${name}`)];

const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const nodesOf = (path) => flatten(fromMarkdown(read(path)));

/** As GitHub makes them from the headings. */
function anchorsOf(path) {
  return nodesOf(path)
    .filter(({ type }) => type === "heading")
    .map((heading) => flatten(heading).map(({ value = "" }) => value))
    .map((words) =>
      words
        .join("")
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

test.each(PAGES)("every link in %s leads to a file and a heading", (page) => {
  const links = nodesOf(page).flatMap(({ url }) => (url ? new URL(url, new URL(page, ROOT)) : []));
  const isBroken = (link) =>
    !existsSync(link) || (link.hash !== "" && !anchorsOf(link).includes(link.hash.slice(1)));
  const own = links.filter(({ protocol }) => protocol === "file:");
  expect(own.filter(isBroken).map(String)).toEqual([]);
});

test.each(PAGES)("every code block in %s holds code, and no heading", (page) => {
  const blocks = nodesOf(page).filter(({ type }) => type === "code");
  expect(blocks.filter(({ value }) => value.trim() === "" || /^## /m.test(value))).toEqual([]);
});

test("the README lists every page of the manual", () => {
  expect(manual.filter((name) => !read("README.md").includes(`(docs/${name})`))).toEqual([]);
});

test("every config key is in the manual", () => {
  const page = read("docs/configuration.md");
  expect(Object.keys(configSchema.shape).filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
});
