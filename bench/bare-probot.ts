import { Probot, Server } from "probot";

// The baseline: Probot as it comes, with a handler that does nothing.
const { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET, PORT } = process.env;
const server = new Server({
  host: "127.0.0.1",
  port: Number(PORT),
  Probot: Probot.defaults({ appId: APP_ID, privateKey: PRIVATE_KEY, secret: WEBHOOK_SECRET }),
});
await server.load((app) => app.on("issue_comment", () => undefined));
await server.start();
process.send?.("listening");
