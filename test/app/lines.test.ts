import { parseLine } from "../../src/archive/lines.js";

const timeOf = (createdAt) =>
  parseLine(JSON.stringify({ repo: "org/tool", number: 1, body: "", createdAt })).createdAt;

test.each(["2026-03-01T12:00:00Z", "2026-03-01 12:00:00+00:00", "2026-03-01 13:30:00 +0130"])(
  "a record's time may be written as %s",
  (text) => expect(timeOf(text)).toBe(Date.UTC(2026, 2, 1, 12)),
);

test("a time with no zone is refused, as it could be any", () => {
  expect(() => timeOf("2026-03-01 12:00:00")).toThrow("Expected a time with its zone");
});
