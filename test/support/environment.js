import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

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
}
