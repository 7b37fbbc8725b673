import { once } from "node:events";
import { createServer } from "node:http";
import { downloadLog } from "../../src/github/download-log.js";

const LIMITS = { keptBytes: 600_000, readBytes: 3_000_000, ms: 10_000 };
const FILLER = "[1/9] Building CXX object a.o\n".repeat(1000);

async function download(answer, limits = LIMITS) {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const log = await downloadLog(`http://127.0.0.1:${server.address().port}/`, limits);
  server.close().closeAllConnections();
  return log;
}

test("a log comes whole, as text that a database can store", async () => {
  const log = await download((response) => response.end("größe\0\n"));
  expect(log).toMatchObject({ state: "whole", text: "größe\uFFFD\n" });
});

test("of an oversized log, the start and the end are kept", async () => {
  const log = await download((response) => response.end(`first\n${FILLER.repeat(50)}last\n`));
  expect(log.state).toBe("oversized");
  expect(log.start).toMatch(/^first\n/);
  expect(log.text).toMatch(/^\[1\/9\] [^]*\nlast\n$/);
  expect(log.text.length).toBeLessThanOrEqual(LIMITS.keptBytes);
});

test("a log without an end is given up", async () => {
  const log = await download((response) => {
    const write = () => response.write(FILLER, (error) => error ?? setImmediate(write));
    write();
  });
  expect(log.state).toBe("oversized");
});

test.each([
  ["breaks off", (response) => response.write(FILLER, () => response.destroy())],
  ["stalls", (response) => response.write(FILLER)],
  ["is refused", (response) => response.writeHead(403).end("error: the link has expired")],
  ["is empty", (response) => response.end()],
])("a log that %s is missing", async (_, answer) => {
  const log = await download(answer, { ...LIMITS, ms: 200 });
  expect(log).toMatchObject({ state: "missing", text: "" });
});
