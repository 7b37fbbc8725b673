import { checksContract } from "./contract/checks.js";
import { commitsContract } from "./contract/commits.js";
import { factsContract } from "./contract/facts.js";
import { migrationsContract } from "./contract/migrations.js";
import { preparedContract } from "./contract/prepared.js";
import { reportsContract } from "./contract/reports.js";
import { retentionContract } from "./contract/retention.js";
import { threadsContract } from "./contract/threads.js";
import { useStore } from "./sample-store.js";

/** What the store promises on every database. `newDatabase` gives the URL of an empty one. */
export function storeContract(newDatabase) {
  describe("migrations", () => migrationsContract(newDatabase));
  describe("prepared queries", () => preparedContract(useStore(newDatabase)));
  describe("threads", () => threadsContract(useStore(newDatabase)));
  describe("reports", () => reportsContract(useStore(newDatabase)));
  describe("checks", () => checksContract(useStore(newDatabase)));
  describe("commits", () => commitsContract(useStore(newDatabase)));
  describe("other facts", () => factsContract(useStore(newDatabase)));
  describe("retention", () => retentionContract(useStore(newDatabase)));
}
