import { once } from "node:events";
import { createServer } from "node:net";
import { reservePort } from "./support/reserve-port.js";

test("a reserved port is not given again, although nothing listens on it yet", async () => {
  const port = await reservePort();
  expect(await reservePort(port)).not.toBe(port);
});

test("a port that some program listens on is passed over", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  expect(await reservePort(port)).not.toBe(port);
  server.close();
});
