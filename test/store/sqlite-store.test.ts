import { useTemporaryPaths } from "../support/temporary-paths.js";
import { storeContract } from "./store-contract.js";

const newPath = useTemporaryPaths();

storeContract(() => newPath("triage.db"));
