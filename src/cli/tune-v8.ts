import { setFlagsFromString } from "node:v8";

/**
 * V8 sizes its heap by the machine, and on a large one lets a busy server hold four times its live
 * data. This halves the server's memory, for a little more CPU. Call it before loading the rest.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=20");
}

/**
 * An import keeps two cores busy. With inlining, V8's optimiser takes a third of their time and wins
 * less back.
 */
export function optimiseLightly(): void {
  setFlagsFromString("--no-turbo-inlining");
}
