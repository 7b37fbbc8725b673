import { upgradeContract } from "../release/upgrade-contract.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();

upgradeContract("postgres", {
  createDatabase: () => postgres.createDatabase(),
  query: (url, text) => postgres.query(text, url),
});
