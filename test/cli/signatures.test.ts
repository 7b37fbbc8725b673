import { loadCatalogue } from "../../src/app/load-catalogue.js";
import { useScratch } from "./scratch.js";

const { write, run } = useScratch();
const config = (example) => `signatures:
  - id: stale-cache
    title: The cache is stale
    match: { message: cache is stale }
    explanation: It is old.
    examples:
      match: ["a.c:1:1: error: ${example}"]
`;

test("list gives a line for each built-in signature", async () => {
  const { stdout } = await run("signatures list");
  expect(stdout.match(/^\S+/gm)).toEqual(loadCatalogue().map(({ id }) => id));
});

test.each([
  [config("the cache is stale"), 0, /own\.yml is valid\. Signatures: 1\. Examples passed: 1\./],
  [config("the cache is fresh"), 1, /own\.yml: line 7, signatures\[0\]\.examples\.match\[0\]: /],
  ["\nmode: loud", 1, /own\.yml: line 2, mode: /],
  ["disabledSignatures: [no-such-id]", 1, /No built-in signature is named no-such-id/],
])("check validates a config and runs its examples (%#)", async (text, expectedCode, message) => {
  write("own.yml", text);
  const { code, stdout, stderr } = await run("signatures check own.yml");
  expect(code).toBe(expectedCode);
  expect(code === 0 ? stdout : stderr).toMatch(message);
});
