import { AsyncLocalStorage } from "node:async_hooks";
import process from "node:process";
import { setFlagsFromString } from "node:v8";
import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

// Each test file has its own copy of the code, which is seldom worth optimising. Later V8s lack this flag.
if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=1000000");

// Jest makes one of these for each test file and never disables it. Each slows down every promise.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storages.add(this);
  return run.apply(this, args);
};

/**
 * Jest's Node.js environment, with an ordinary global object. Jest's own is a proxy, which makes
 * every use of `Math`, `Set` or `undefined` many times slower.
 */
export default class extends TestEnvironment {
  constructor(...args) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...args);
    vm.createContext = createContext;
  }

  async teardown() {
    for (const storage of storages) storage.disable();
    storages.clear();
    await super.teardown();
  }
}
