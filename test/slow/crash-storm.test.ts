import { surviveCrashStorm } from "../server/crash-storm.js";
import { useDeployment } from "../server/deployment.js";

const deployment = useDeployment({ ownProcess: true });

test("kill -9 during 500 deliveries loses no report and doubles no comment", async () => {
  await deployment.addReplica({ REDELIVERY_SECONDS: "2" });
  await surviveCrashStorm(deployment);
}, 240_000);
