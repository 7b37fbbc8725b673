import { expectSoundDay } from "./simulated-day.js";

test("on a simulated day no guilty change is ever cleared, while others are cleared and blamed", () =>
  expectSoundDay("comments"));
